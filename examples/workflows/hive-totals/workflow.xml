<?xml version="1.0" encoding="UTF-8"?>
<!-- Adds a shop's new orders to a Hive table, sums them by region there, and gives the sums back to the shop. -->
<workflow-app xmlns="uri:oozie:workflow:1.0" name="hive-totals">
  <global>
    <resource-manager>local</resource-manager>
    <name-node>file:///</name-node>
  </global>

  <start to="make-orders"/>

  <!-- These two stand in for the shop. They leave tables that exist alone. -->
  <action name="make-orders">
    <sqoop xmlns="uri:oozie:sqoop-action:1.0">
      <command>
        eval --connect ${jdbcUrl} --username ${dbUser} --password ${dbPassword} --query
        "CREATE TABLE IF NOT EXISTS orders (id INT PRIMARY KEY, region VARCHAR(40), amount DECIMAL(17,2)) AS
         SELECT 1 AS id, 'north' AS region, 19.99 AS amount UNION SELECT 2, 'south', 5.00 UNION SELECT 3, 'north', 0.01"
      </command>
    </sqoop>
    <ok to="make-totals"/>
    <error to="fail"/>
  </action>

  <action name="make-totals">
    <sqoop xmlns="uri:oozie:sqoop-action:1.0">
      <command>
        eval --connect ${jdbcUrl} --username ${dbUser} --password ${dbPassword} --query
        "CREATE TABLE IF NOT EXISTS totals (region VARCHAR(40) PRIMARY KEY, orders BIGINT, amount DECIMAL(19,2))"
      </command>
    </sqoop>
    <ok to="import"/>
    <error to="fail"/>
  </action>

  <!-- The first run creates the Hive table. Ladle keeps the cursor for as long as that table lives. -->
  <action name="import">
    <sqoop xmlns="uri:oozie:sqoop-action:1.0">
      <command>
        import --connect ${jdbcUrl} --username ${dbUser} --password ${dbPassword}
        --table orders --incremental append --check-column id --num-mappers 2
        --hive-import --hive-table shop_orders --hs2-url ${hiveUrl}
      </command>
    </sqoop>
    <ok to="sum"/>
    <error to="fail"/>
  </action>

  <action name="sum">
    <hive2 xmlns="uri:oozie:hive2-action:1.0">
      <jdbc-url>${hiveUrl}</jdbc-url>
      <script>totals.hql</script>
      <param>source=shop_orders</param>
    </hive2>
    <ok to="export"/>
    <error to="fail"/>
  </action>

  <action name="export">
    <sqoop xmlns="uri:oozie:sqoop-action:1.0">
      <command>
        export --connect ${jdbcUrl} --username ${dbUser} --password ${dbPassword}
        --table totals --update-key region --update-mode allowinsert
        --hcatalog-table region_totals --hs2-url ${hiveUrl}
      </command>
    </sqoop>
    <ok to="end"/>
    <error to="fail"/>
  </action>

  <kill name="fail">
    <message>${wf:lastErrorNode()} failed: ${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="end"/>
</workflow-app>
