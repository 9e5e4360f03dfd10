<?xml version="1.0" encoding="UTF-8"?>
<!-- Ladle writes this file anew for each submission of a Sqoop 2 client. -->
<workflow-app xmlns="uri:oozie:workflow:1.0" name="${title}">
    <start to="transfer"/>
    <action name="transfer">
        <sqoop xmlns="uri:oozie:sqoop-action:1.0">
            <arg>job</arg>
            <arg>--exec="${job}"</arg>
        </sqoop>
        <ok to="end"/>
        <error to="failed"/>
    </action>
    <kill name="failed">
        <message>${wf:errorMessage('transfer')}</message>
    </kill>
    <end name="end"/>
</workflow-app>
