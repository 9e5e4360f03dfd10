<?xml version="1.0" encoding="UTF-8"?>
<!-- What the secured cluster adds to core-site.xml, for its daemons and its clients. -->
<configuration>
  <property><name>hadoop.security.authentication</name><value>kerberos</value></property>
  <property><name>dfs.namenode.kerberos.principal</name><value>cluster/localhost@EXAMPLE.COM</value></property>
  <property><name>dfs.datanode.kerberos.principal</name><value>cluster/localhost@EXAMPLE.COM</value></property>
  <property><name>yarn.resourcemanager.principal</name><value>cluster/localhost@EXAMPLE.COM</value></property>
  <property><name>yarn.nodemanager.principal</name><value>cluster/localhost@EXAMPLE.COM</value></property>
  <property><name>mapreduce.jobhistory.principal</name><value>cluster/localhost@EXAMPLE.COM</value></property>
</configuration>
