<?xml version="1.0" encoding="UTF-8"?>
<!-- Touches what most commands use. See ClassArchiveWarmUp. -->
<workflow-app xmlns="uri:oozie:workflow:0.5" name="warm-up">
  <start to="pull"/>
  <action name="pull">
    <sqoop xmlns="uri:oozie:sqoop-action:0.4">
      <prepare>
        <delete path="${wf:appPath()}/pulled"/>
      </prepare>
      <command>job --exec pull</command>
    </sqoop>
    <ok to="end"/>
    <error to="fail"/>
  </action>
  <kill name="fail">
    <message>${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="end"/>
</workflow-app>
