<?xml version="1.0" encoding="UTF-8"?>
<!-- The test cluster's queues. Either may use the whole node. -->
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,etl</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.default.user-limit-factor</name><value>2</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.user-limit-factor</name><value>2</value></property>
  <property><name>yarn.scheduler.capacity.maximum-am-resource-percent</name><value>0.5</value></property>
  <property><name>yarn.scheduler.capacity.per-node-heartbeat.maximum-offswitch-assignments</name><value>16</value></property>
  <!-- By default the scheduler looks for work every 5 ms, even on an idle cluster. -->
  <property><name>yarn.scheduler.capacity.schedule-asynchronously.scheduling-interval-ms</name><value>100</value></property>
</configuration>
