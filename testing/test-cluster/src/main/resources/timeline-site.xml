<?xml version="1.0" encoding="UTF-8"?>
<!-- Secured clusters usually tell their clients to fetch a token from the timeline service. This one runs none. -->
<configuration>
  <property><name>yarn.timeline-service.enabled</name><value>true</value></property>
  <property><name>yarn.timeline-service.version</name><value>1.5</value></property>
  <property><name>yarn.timeline-service.http-authentication.type</name><value>kerberos</value></property>
  <property><name>yarn.timeline-service.address</name><value>${yarn.resourcemanager.address}</value></property>
  <property><name>yarn.timeline-service.webapp.address</name><value>${yarn.resourcemanager.webapp.address}</value></property>
</configuration>
