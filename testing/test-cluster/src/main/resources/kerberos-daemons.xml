<?xml version="1.0" encoding="UTF-8"?>
<!-- Settings of the secured cluster's daemons. They share one process, and so one principal. -->
<configuration>
  <property><name>dfs.namenode.keytab.file</name><value>${ladle.cluster.keys}/cluster.keytab</value></property>
  <property><name>dfs.datanode.keytab.file</name><value>${ladle.cluster.keys}/cluster.keytab</value></property>
  <property><name>yarn.resourcemanager.keytab</name><value>${ladle.cluster.keys}/cluster.keytab</value></property>
  <property><name>yarn.nodemanager.keytab</name><value>${ladle.cluster.keys}/cluster.keytab</value></property>
  <property><name>mapreduce.jobhistory.keytab</name><value>${ladle.cluster.keys}/cluster.keytab</value></property>
  <property><name>dfs.web.authentication.kerberos.principal</name><value>HTTP/localhost@EXAMPLE.COM</value></property>
  <property><name>dfs.block.access.token.enable</name><value>true</value></property>

  <!-- A secured data node otherwise wants a port below 1024, or TLS. -->
  <property><name>ignore.secure.ports.for.testing</name><value>true</value></property>
</configuration>
