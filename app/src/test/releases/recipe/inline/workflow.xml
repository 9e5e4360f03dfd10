<workflow-app xmlns="uri:oozie:workflow:0.5" name="inline">
  <start to="import"/>
  <action name="import">
    <sqoop xmlns="uri:oozie:sqoop-action:0.4">
      <command>import --connect ${url} --username ${user} --password ${password} --table orders --incremental append --check-column id --target-dir ${target} -m 2</command>
    </sqoop>
    <ok to="end"/>
    <error to="fail"/>
  </action>
  <kill name="fail">
    <message>${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="end"/>
</workflow-app>
