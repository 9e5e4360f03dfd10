package dev.ladle.app.oozie;

import dev.ladle.metastore.sla.SlaSummaryQuery;
import dev.ladle.metastore.sla.SlaSummaryQuery.Field;
import dev.ladle.schema.time.OozieProcessingTimeZone;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the filter of {@code GET sla}. */
final class OozieSlaFilter {
    private static final Map<String, Field> PATTERNS = Map.of(
            "app_name", Field.APP_NAME,
            "app_type", Field.APP_TYPE,
            "user_name", Field.USER,
            "job_status", Field.JOB_STATUS);

    /** Each is followed by _after or _before. */
    private static final Map<String, Field> TIMES = Map.of(
            "nominal", Field.NOMINAL_TIME,
            "created", Field.CREATED,
            "expectedstart", Field.EXPECTED_START,
            "expectedend", Field.EXPECTED_END,
            "actualstart", Field.ACTUAL_START,
            "actualend", Field.ACTUAL_END);

    /** Each is followed by _min or _max. */
    private static final Map<String, Field> DURATIONS =
            Map.of("actual_duration", Field.ACTUAL_DURATION, "expected_duration", Field.EXPECTED_DURATION);

    private static final String ANY_EVENT = "ALL";

    private final NameValueList terms;
    private final Instant now;
    private final SlaSummaryQuery query = new SlaSummaryQuery();

    private OozieSlaFilter(String text, Instant now) {
        this.terms = new NameValueList(text, names(), OozieErrorCode.BAD_FILTER);
        this.now = now;
    }

    static SlaSummaryQuery parse(String text, Instant now) {
        return new OozieSlaFilter(text, now).query();
    }

    private SlaSummaryQuery query() {
        PATTERNS.forEach((name, field) -> terms.value(name).ifPresent(pattern -> query.like(field, List.of(pattern))));
        TIMES.forEach((name, field) -> between(field, name + "_after", name + "_before"));
        between(Field.NOMINAL_TIME, "nominal_start", "nominal_end");
        DURATIONS.forEach((name, field) -> {
            terms.number(name + "_min").ifPresent(least -> query.atLeast(field, least));
            terms.number(name + "_max").ifPresent(most -> query.atMost(field, most));
        });
        choices("sla_status", "NOT_STARTED|IN_PROCESS|MET|MISS")
                .ifPresent(statuses -> query.like(Field.SLA_STATUS, statuses));
        choices("event_status", "START_MET|START_MISS|END_MET|END_MISS|DURATION_MET|DURATION_MISS|" + ANY_EVENT)
                .filter(events -> !events.contains(ANY_EVENT))
                .ifPresent(events -> query.like(
                        Field.EVENTS,
                        events.stream().map(event -> "%" + event + "%").toList()));
        Optional<String> id = terms.value("id");
        Optional<String> parent = terms.value("parent_id");
        if (id.isPresent() || parent.isPresent()) {
            query.idOrParent(id.orElse(""), parent.orElse(""));
        }
        terms.value("bundle").ifPresent(query::inBundle);
        return query;
    }

    private void between(Field field, String from, String until) {
        OozieProcessingTimeZone utc = OozieProcessingTimeZone.UTC;
        terms.value(from).ifPresent(time -> query.atLeast(field, terms.time(time, utc, now)));
        terms.value(until).ifPresent(time -> query.atMost(field, terms.time(time, utc, now)));
    }

    private Optional<List<String>> choices(String name, String known) {
        return terms.value(name).map(list -> {
            List<String> chosen =
                    Arrays.stream(list.split(",", -1)).map(String::strip).toList();
            if (!chosen.stream().allMatch(choice -> choice.matches(known))) {
                throw terms.refusal(name + " must be among " + known.replace("|", ", ") + ", not '" + list + "'");
            }
            return chosen;
        });
    }

    private static List<String> names() {
        List<String> names = new ArrayList<>(
                List.of("id", "parent_id", "bundle", "sla_status", "event_status", "nominal_start", "nominal_end"));
        names.addAll(PATTERNS.keySet());
        TIMES.keySet().forEach(name -> names.addAll(List.of(name + "_after", name + "_before")));
        DURATIONS.keySet().forEach(name -> names.addAll(List.of(name + "_min", name + "_max")));
        return names.stream().sorted().toList();
    }
}
