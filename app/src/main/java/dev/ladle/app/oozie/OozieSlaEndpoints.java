package dev.ladle.app.oozie;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.http.RunControlService;
import dev.ladle.engine.Engine;
import dev.ladle.engine.schedule.SlaChangeService;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.sla.SlaSummary;
import dev.ladle.metastore.sla.SlaSummaryQuery.Field;
import dev.ladle.metastore.sla.SlaSummaryStore;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code GET sla}, and {@code PUT job/ID} with the actions sla-enable, sla-disable and sla-change. */
record OozieSlaEndpoints(Engine ladle, RunControlService control) {
    private static final int DEFAULT_LENGTH = 1000;
    private static final int MOST = 10_000;
    private static final String PREFIX = "sla-";
    private static final List<String> CHANGEABLE =
            List.of("sla-nominal-time", "sla-should-start", "sla-should-end", "sla-max-duration");

    /** Oozie sorts by the names of its own columns. */
    private static final Map<String, Field> ORDERS = Map.ofEntries(
            Map.entry("jobId", Field.ID),
            Map.entry("parentId", Field.PARENT_ID),
            Map.entry("appName", Field.APP_NAME),
            Map.entry("appType", Field.APP_TYPE),
            Map.entry("user", Field.USER),
            Map.entry("jobStatus", Field.JOB_STATUS),
            Map.entry("slaStatus", Field.SLA_STATUS),
            Map.entry("eventStatus", Field.EVENTS),
            Map.entry("createdTimeTS", Field.CREATED),
            Map.entry("lastModifiedTS", Field.MODIFIED),
            Map.entry("nominalTimeTS", Field.NOMINAL_TIME),
            Map.entry("expectedStartTS", Field.EXPECTED_START),
            Map.entry("expectedEndTS", Field.EXPECTED_END),
            Map.entry("expectedDuration", Field.EXPECTED_DURATION),
            Map.entry("actualStartTS", Field.ACTUAL_START),
            Map.entry("actualEndTS", Field.ACTUAL_END),
            Map.entry("actualDuration", Field.ACTUAL_DURATION));

    void list(OozieHttpRequest call) {
        Instant now = ladle.installation().clock().instant();
        Field order = Optional.ofNullable(ORDERS.get(call.text("sortby").orElse("nominalTimeTS")))
                .orElseThrow(() ->
                        call.invalid("sortby", "one of " + String.join(", ", new TreeSet<>(ORDERS.keySet()))));
        String direction = call.text("order").orElse("asc");
        if (!direction.matches("asc|desc")) {
            throw call.invalid("order", "asc or desc");
        }
        int length = call.number("len", DEFAULT_LENGTH);
        if (length < 1 || length > MOST) {
            throw call.invalid("len", "from 1 to " + MOST);
        }
        SummaryJson format = new SummaryJson(call.text("timezone").map(TimeZone::getTimeZone), now);
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        ArrayNode summaries = json.putArray("slaSummaryList");
        new SlaSummaryStore(ladle.metastore())
                .find(OozieSlaFilter.parse(call.required("filter"), now), order, direction.equals("desc"), length)
                .forEach(found -> format.write(found, summaries.addObject()));
        call.reply(json);
    }

    void change(OozieHttpRequest call, Run run) {
        String action = call.required("action");
        String instances = Stream.of("action-list", "date")
                .flatMap(name -> call.selection(name).stream())
                .collect(Collectors.joining(","));
        Set<String> coordinators = call.selectedNames("coordinators");
        SlaChangeService.Target target = new SlaChangeService.Target(run, coordinators, instances);
        String chosen = (instances.isEmpty() ? "all instances" : "instances " + instances)
                + (coordinators.isEmpty() ? "" : " of " + String.join(",", coordinators));
        if (action.equals("sla-change")) {
            String value = call.required("value");
            ladle.slaChanges()
                    .change(target, elements(value), control.admit(call.caller(), action, chosen + "; " + value));
        } else {
            ladle.slaChanges()
                    .setAlerts(target, action.equals("sla-enable"), control.admit(call.caller(), action, chosen));
        }
    }

    private static Map<String, String> elements(String value) {
        NameValueList terms = new NameValueList(value, CHANGEABLE, OozieErrorCode.BAD_PARAMETER);
        Map<String, String> elements = new HashMap<>();
        CHANGEABLE.forEach(name ->
                terms.value(name).ifPresent(text -> elements.put(name.substring(PREFIX.length()), text)));
        if (elements.isEmpty()) {
            throw terms.refusal("the value names none of " + String.join(", ", CHANGEABLE));
        }
        return elements;
    }

    /** Without a zone, times are milliseconds since 1970. Durations are always milliseconds, and delays minutes. */
    private record SummaryJson(Optional<TimeZone> zone, Instant now) {
        private static final DateTimeFormatter TIME =
                DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss zzz", Locale.US);

        void write(SlaSummaryStore.Found found, ObjectNode json) {
            SlaSummary summary = found.summary();
            SlaSummary.Expected expected = summary.expected();
            SlaSummary.Actual actual = summary.actual();
            json.put("id", summary.id());
            summary.parentId().ifPresent(parent -> json.put("parentId", parent));
            json.put("appName", found.appName())
                    .put("appType", summary.type().name())
                    .put("user", found.user())
                    .put("jobStatus", actual.status())
                    .put("slaStatus", summary.status().name())
                    .put("eventStatus", String.join(",", summary.events()))
                    .put("slaAlertStatus", summary.alertsEnabled() ? "Enabled" : "Disabled");
            time(json, "nominalTime", Optional.of(expected.nominalTime()));
            time(json, "expectedStart", expected.start());
            time(json, "actualStart", actual.start());
            time(json, "expectedEnd", Optional.of(expected.end()));
            time(json, "actualEnd", actual.end());
            time(json, "lastModified", Optional.of(found.modified()));

            Instant until = actual.end().orElse(now);
            Optional<Duration> lasted = actual.start().map(start -> Duration.between(start, until));
            Optional<Duration> shown = expected.duration().isPresent() ? lasted : actual.duration();
            json.put(
                            "expectedDuration",
                            expected.duration().map(Duration::toMillis).orElse(SlaSummaryStore.NO_DURATION))
                    .put("actualDuration", shown.map(Duration::toMillis).orElse(SlaSummaryStore.NO_DURATION));
            delay(
                    json,
                    summary,
                    "start",
                    expected.start()
                            .map(due -> Duration.between(due, actual.start().orElse(until))));
            delay(json, summary, "end", Optional.of(Duration.between(expected.end(), until)));
            delay(json, summary, "duration", expected.duration().flatMap(most -> lasted.map(time -> time.minus(most))));
        }

        /** A deadline has a delay, which may be negative, once it is met or missed. */
        private static void delay(ObjectNode json, SlaSummary summary, String deadline, Optional<Duration> late) {
            String prefix = deadline.toUpperCase(Locale.ROOT);
            late.filter(any -> summary.events().stream().anyMatch(event -> event.startsWith(prefix)))
                    .ifPresent(delay -> json.put(deadline + "Delay", delay.toMinutes()));
        }

        private void time(ObjectNode json, String name, Optional<Instant> time) {
            if (zone.isPresent()) {
                json.put(
                        name,
                        time.map(TIME.withZone(zone.get().toZoneId())::format).orElse(null));
            } else {
                json.put(name, time.map(Instant::toEpochMilli).orElse(null));
            }
        }
    }
}
