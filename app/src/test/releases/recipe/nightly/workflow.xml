<workflow-app xmlns="uri:oozie:workflow:0.5" name="nightly">
  <start to="inline"/>
  <action name="inline">
    <sqoop xmlns="uri:oozie:sqoop-action:0.4">
      <command>import --connection shop --table orders --incremental append --check-column id --target-dir ${data}/inline -m 2</command>
    </sqoop>
    <ok to="import"/>
    <error to="fail"/>
  </action>
  <action name="import">
    <sqoop xmlns="uri:oozie:sqoop-action:0.4">
      <prepare>
        <delete path="${data}/landing"/>
      </prepare>
      <command>job --exec landing</command>
    </sqoop>
    <ok to="archive"/>
    <error to="fail"/>
  </action>
  <action name="archive">
    <sqoop xmlns="uri:oozie:sqoop-action:0.4">
      <command>export --connection shop --table order_archive --export-dir ${data}/landing</command>
    </sqoop>
    <ok to="report"/>
    <error to="fail"/>
  </action>
  <action name="report">
    <sqoop xmlns="uri:oozie:sqoop-action:0.4">
      <command>export --connect ${url} --username ${user} --password ${password} --table order_report --export-dir ${data}/landing</command>
    </sqoop>
    <ok to="end"/>
    <error to="fail"/>
  </action>
  <kill name="fail">
    <message>${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="end"/>
</workflow-app>
