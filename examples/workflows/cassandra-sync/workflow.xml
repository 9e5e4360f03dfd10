<?xml version="1.0" encoding="UTF-8"?>
<!-- Brings new customers from MariaDB into Cassandra, and copies the Cassandra table to a reporting table. -->
<workflow-app xmlns="uri:oozie:workflow:1.0" name="cassandra-sync">
  <start to="import"/>

  <!-- The job is made once, from import.options. Its cursor moves when Cassandra has acknowledged every row. -->
  <action name="import" retry-max="2" retry-interval="1">
    <sqoop xmlns="uri:oozie:sqoop-action:1.0">
      <command>job --exec customers</command>
    </sqoop>
    <ok to="export"/>
    <error to="fail"/>
  </action>

  <action name="export">
    <sqoop xmlns="uri:oozie:sqoop-action:1.0">
      <arg>cql-export</arg>
      <arg>--connect</arg>
      <arg>${jdbcUrl}</arg>
      <arg>--username</arg>
      <arg>${dbUser}</arg>
      <arg>--password</arg>
      <arg>${dbPassword}</arg>
      <arg>--table</arg>
      <arg>customer_report</arg>
      <arg>--update-key</arg>
      <arg>customer_id</arg>
      <arg>--update-mode</arg>
      <arg>allowinsert</arg>
      <arg>--cassandra-host</arg>
      <arg>${cassandraHost}</arg>
      <arg>--cassandra-port</arg>
      <arg>${cassandraPort}</arg>
      <arg>--cassandra-keyspace</arg>
      <arg>${keyspace}</arg>
      <arg>--cassandra-table</arg>
      <arg>customers</arg>
      <arg>--cassandra-consistency-level</arg>
      <arg>LOCAL_QUORUM</arg>
      <arg>--cassandra-column-mapping</arg>
      <arg>id:customer_id,name,credit,joined,phones:[home:home_phone,work:work_phone]</arg>
    </sqoop>
    <ok to="end"/>
    <error to="fail"/>
  </action>

  <kill name="fail">
    <message>${wf:lastErrorNode()} failed: ${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="end"/>
</workflow-app>
