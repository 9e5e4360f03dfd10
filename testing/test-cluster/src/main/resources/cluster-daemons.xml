<?xml version="1.0" encoding="UTF-8"?>
<!-- Settings of the test cluster's daemons. -->
<configuration>
  <property><name>yarn.resourcemanager.hostname</name><value>127.0.0.1</value></property>
  <property><name>yarn.resourcemanager.bind-host</name><value>127.0.0.1</value></property>
  <property><name>yarn.nodemanager.hostname</name><value>127.0.0.1</value></property>
  <property><name>yarn.nodemanager.bind-host</name><value>127.0.0.1</value></property>
  <property><name>mapreduce.jobhistory.bind-host</name><value>127.0.0.1</value></property>
  <property><name>mapreduce.jobhistory.address</name><value>127.0.0.1:0</value></property>
  <property><name>mapreduce.jobhistory.admin.address</name><value>127.0.0.1:0</value></property>
  <property><name>mapreduce.jobhistory.webapp.address</name><value>127.0.0.1:0</value></property>

  <property><name>yarn.nodemanager.aux-services</name><value>mapreduce_shuffle</value></property>
  <property><name>yarn.nodemanager.aux-services.mapreduce_shuffle.class</name><value>dev.ladle.cluster.NoShuffle</value></property>

  <property><name>yarn.scheduler.minimum-allocation-mb</name><value>256</value></property>
  <property><name>yarn.minicluster.yarn.nodemanager.resource.memory-mb</name><value>16384</value></property>

  <!-- By default a node whose disk is nine tenths full takes no work. -->
  <property><name>yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage</name><value>100</value></property>

  <!-- Quick to react, and idle in between. -->
  <property><name>yarn.resourcemanager.nodemanagers.heartbeat-interval-ms</name><value>200</value></property>
  <property><name>yarn.nodemanager.container-monitor.enabled</name><value>false</value></property>
  <property><name>yarn.nodemanager.resource-monitor.interval-ms</name><value>0</value></property>
  <property><name>dfs.datanode.scan.period.hours</name><value>-1</value></property>
  <property><name>dfs.namenode.block.deletion.unlock.interval.ms</name><value>200</value></property>
</configuration>
