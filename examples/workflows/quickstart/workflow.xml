<?xml version="1.0" encoding="UTF-8"?>
<!-- Takes three new orders, imports the orders that it has not seen yet, and exports them to a second table. -->
<workflow-app xmlns="uri:oozie:workflow:1.0" name="quickstart">
  <parameters>
    <property>
      <name>table</name>
      <value>orders</value>
    </property>
  </parameters>

  <global>
    <resource-manager>local</resource-manager>
    <name-node>file:///</name-node>
  </global>

  <start to="take-orders"/>

  <action name="take-orders">
    <sqoop xmlns="uri:oozie:sqoop-action:1.0">
      <arg>eval</arg>
      <arg>--connect</arg>
      <arg>${jdbcUrl}</arg>
      <arg>--query</arg>
      <arg>
        CREATE TABLE IF NOT EXISTS orders (id INT AUTO_INCREMENT PRIMARY KEY, item VARCHAR(40), price DECIMAL(8, 2));
        CREATE TABLE IF NOT EXISTS report (id INT, item VARCHAR(40), price DECIMAL(8, 2));
        INSERT INTO orders (item, price) VALUES ('ladle', 7.50), ('pot, large', 32.00), ('lid', NULL)
      </arg>
    </sqoop>
    <ok to="import"/>
    <error to="fail"/>
  </action>

  <!-- Ladle keeps the cursor: each run starts where the last one that succeeded stopped. -->
  <action name="import">
    <sqoop xmlns="uri:oozie:sqoop-action:1.0">
      <arg>import</arg>
      <arg>--connect</arg>
      <arg>${jdbcUrl}</arg>
      <arg>--table</arg>
      <arg>${table}</arg>
      <arg>--incremental</arg>
      <arg>append</arg>
      <arg>--check-column</arg>
      <arg>id</arg>
      <arg>--target-dir</arg>
      <arg>${data}/orders</arg>
      <arg>--num-mappers</arg>
      <arg>1</arg>
    </sqoop>
    <ok to="export"/>
    <error to="fail"/>
  </action>

  <!-- The directory holds the orders of all runs, so rows are matched on their key. -->
  <action name="export">
    <sqoop xmlns="uri:oozie:sqoop-action:1.0">
      <arg>export</arg>
      <arg>--connect</arg>
      <arg>${jdbcUrl}</arg>
      <arg>--table</arg>
      <arg>report</arg>
      <arg>--export-dir</arg>
      <arg>${data}/orders</arg>
      <arg>--update-key</arg>
      <arg>id</arg>
      <arg>--update-mode</arg>
      <arg>allowinsert</arg>
    </sqoop>
    <ok to="end"/>
    <error to="fail"/>
  </action>

  <kill name="fail">
    <message>${wf:lastErrorNode()} failed: ${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="end"/>
</workflow-app>
