<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="daily" frequency="${coord:days(1)}"
                 start="2024-01-01T00:00Z" end="2024-01-06T00:00Z" timezone="UTC">
  <controls>
    <throttle>1</throttle>
  </controls>
  <datasets>
    <dataset name="closed" frequency="${coord:days(1)}" initial-instance="2024-01-01T00:00Z" timezone="UTC">
      <uri-template>${data}/closed/${YEAR}-${MONTH}-${DAY}</uri-template>
      <done-flag/>
    </dataset>
  </datasets>
  <input-events>
    <data-in name="closed" dataset="closed">
      <instance>${coord:current(0)}</instance>
    </data-in>
  </input-events>
  <action>
    <workflow>
      <app-path>workflow.xml</app-path>
      <configuration>
        <property>
          <name>day</name>
          <value>${coord:formatTime(coord:nominalTime(), 'yyyy-MM-dd')}</value>
        </property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
