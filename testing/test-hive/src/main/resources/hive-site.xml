<?xml version="1.0" encoding="UTF-8"?>
<!-- Settings of the test server. Its data lies below the system property ladle.hive.data. -->
<configuration>
  <property><name>hive.server2.thrift.bind.host</name><value>127.0.0.1</value></property>
  <property><name>hive.server2.webui.port</name><value>0</value></property>
  <property><name>hive.server2.enable.doAs</name><value>false</value></property>

  <property><name>fs.defaultFS</name><value>file:///</value></property>
  <property><name>hadoop.tmp.dir</name><value>${ladle.hive.data}/tmp</value></property>
  <property><name>hive.metastore.warehouse.dir</name><value>file://${ladle.hive.data}/warehouse</value></property>
  <property><name>hive.exec.scratchdir</name><value>${ladle.hive.data}/scratch</value></property>
  <property><name>hive.exec.local.scratchdir</name><value>${ladle.hive.data}/local-scratch</value></property>
  <property><name>hive.downloaded.resources.dir</name><value>${ladle.hive.data}/resources/${hive.session.id}</value></property>
  <property><name>hive.server2.logging.operation.log.location</name><value>${ladle.hive.data}/operation-logs</value></property>
  <property><name>mapreduce.jobtracker.staging.root.dir</name><value>${ladle.hive.data}/staging</value></property>
  <property><name>dfs.replication</name><value>1</value></property>

  <property><name>javax.jdo.option.ConnectionURL</name><value>jdbc:derby:memory:metastore;create=true</value></property>
  <property><name>datanucleus.schema.autoCreateAll</name><value>true</value></property>
  <property><name>hive.metastore.schema.verification</name><value>false</value></property>
  <property><name>hive.metastore.try.direct.sql</name><value>false</value></property>

  <property><name>hive.execution.engine</name><value>mr</value></property>
  <property><name>mapreduce.framework.name</name><value>local</value></property>
  <property><name>hive.exec.submit.local.task.via.child</name><value>false</value></property>

  <!-- Small queries end soon: no statistics, no extra stages, small buffers, short polls. -->
  <property><name>hive.stats.autogather</name><value>false</value></property>
  <property><name>hive.stats.column.autogather</name><value>false</value></property>
  <property><name>hive.stats.fetch.column.stats</name><value>false</value></property>
  <property><name>hive.compute.query.using.stats</name><value>false</value></property>
  <property><name>hive.query.results.cache.enabled</name><value>false</value></property>
  <property><name>hive.materializedview.rewriting</name><value>false</value></property>
  <property><name>hive.auto.convert.join</name><value>false</value></property>
  <property><name>hive.merge.mapfiles</name><value>false</value></property>
  <property><name>hive.exec.counters.pull.interval</name><value>20</value></property>
  <property><name>mapreduce.task.io.sort.mb</name><value>4</value></property>
  <property><name>hive.server2.long.polling.timeout</name><value>500ms</value></property>

  <!-- Idle in between. -->
  <property><name>hive.notification.event.poll.interval</name><value>0</value></property>
  <property><name>hive.scheduled.queries.executor.enabled</name><value>false</value></property>
  <property><name>hive.server2.materializedviews.registry.impl</name><value>DUMMY</value></property>
  <property><name>hive.server2.tez.initialize.default.sessions</name><value>false</value></property>
</configuration>
