<workflow-app xmlns="uri:oozie:workflow:0.5" name="one-day">
  <start to="import"/>
  <action name="import">
    <sqoop xmlns="uri:oozie:sqoop-action:0.4">
      <command>import --connection shop --table sales --where day='${day}' --append --target-dir ${data}/sales/${day} -m 2</command>
    </sqoop>
    <ok to="export"/>
    <error to="fail"/>
  </action>
  <action name="export">
    <sqoop xmlns="uri:oozie:sqoop-action:0.4">
      <command>export --connection shop --table sales_report --export-dir ${data}/sales/${day}</command>
    </sqoop>
    <ok to="end"/>
    <error to="fail"/>
  </action>
  <kill name="fail">
    <message>${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="end"/>
</workflow-app>
