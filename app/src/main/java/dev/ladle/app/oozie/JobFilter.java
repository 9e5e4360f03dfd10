package dev.ladle.app.oozie;

import dev.ladle.engine.schedule.EffectiveSchedule;
import dev.ladle.metastore.runs.ResultPage;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunListing;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.schema.time.FixedIntervalSchedule;
import dev.ladle.schema.time.ProcessingZone;
import dev.ladle.schema.time.Schedule;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A filter on the list of jobs. Values of one name are alternatives; different names must all hold. */
final class JobFilter {
    private static final List<String> NAMES = List.of(
            "user",
            "name",
            "status",
            "id",
            "text",
            "startcreatedtime",
            "endcreatedtime",
            "sortby",
            "frequency",
            "unit");
    private static final String PAUSED = "PAUSED";
    /** Oozie's jobs pass through these. Scripts name them, and here they match nothing. */
    private static final String NEVER_HELD = "PREMATER|PREP(SUSPENDED|PAUSED)|(RUNNING|SUSPENDED|PAUSED)WITHERROR";

    private final RunKind kind;
    private final NameValueList terms;
    private final Set<String> statuses;
    private final OozieJobLookup jobs;

    JobFilter(RunKind kind, String filter, OozieJobLookup jobs) {
        this.kind = kind;
        this.terms = new NameValueList(filter, NAMES, OozieErrorCode.BAD_FILTER);
        this.statuses = terms.values("status").stream()
                .map(status -> status.toUpperCase(Locale.ROOT))
                .collect(Collectors.toSet());
        this.jobs = jobs;
        List<String> known = Stream.concat(Arrays.stream(RunStatus.values()).map(Enum::name), Stream.of(PAUSED))
                .toList();
        statuses.stream()
                .filter(status -> !known.contains(status) && !status.matches(NEVER_HELD))
                .findFirst()
                .ifPresent(status -> {
                    throw terms.refusal("the status " + status + " is none of " + String.join(", ", known));
                });
        // A blank comes from an empty variable. As text it would match every job, and a bulk kill would take them all.
        NAMES.stream()
                .filter(name -> terms.values(name).contains(""))
                .findFirst()
                .ifPresent(name -> {
                    throw terms.refusal(name + " has no value");
                });
        if (terms.value("unit").isPresent() && terms.values("frequency").isEmpty()) {
            throw terms.refusal("unit needs a frequency");
        }
        if (kind != RunKind.COORDINATOR && !terms.values("frequency").isEmpty()) {
            throw terms.refusal("only coordinators have a frequency");
        }
    }

    boolean isEmpty() {
        return NAMES.stream()
                .filter(name -> !name.equals("sortby"))
                .allMatch(name -> terms.named(name).isEmpty());
    }

    ResultPage<Run> page(RunListing listing, ProcessingZone zone, int skip, int most) {
        boolean tellsPaused =
                kind != RunKind.WORKFLOW && statuses.contains(PAUSED) != statuses.contains(RunStatus.RUNNING.name());
        if (!tellsPaused && terms.values("frequency").isEmpty()) {
            return listing.page(criteria(zone), skip, most);
        }
        // Pauses and frequencies are in the encrypted definitions, of which there are few beside the workflows.
        List<Run> matching = listing.page(criteria(zone), 0, Integer.MAX_VALUE).items().stream()
                .filter(run -> statuses.isEmpty() || statuses.contains(jobs.status(run)))
                .filter(run -> terms.values("frequency").isEmpty()
                        || hasFrequency(jobs.timetable(run).schedule()))
                .toList();
        return ResultPage.of(matching, skip, most);
    }

    private RunListing.Criteria criteria(ProcessingZone zone) {
        String order = terms.value("sortby").orElse("createdTime");
        if (!order.matches("(?i)createdTime|lastModifiedTime")) {
            throw terms.refusal("sortby must be createdTime or lastModifiedTime, not '" + order + "'");
        }
        Set<String> stored = new HashSet<>(statuses);
        if (kind != RunKind.WORKFLOW && statuses.contains(PAUSED)) {
            stored.add(RunStatus.RUNNING.name());
        }
        return new RunListing.Criteria(
                kind,
                stored,
                terms.values("name"),
                terms.values("user"),
                terms.values("id"),
                terms.value("text"),
                terms.value("startcreatedtime").map(time -> terms.time(time, zone, jobs.now())),
                terms.value("endcreatedtime").map(time -> terms.time(time, zone, jobs.now())),
                order.equalsIgnoreCase("lastModifiedTime"));
    }

    private boolean hasFrequency(Schedule schedule) {
        String unit = terms.value("unit").orElse("minutes").toLowerCase(Locale.ROOT);
        if (!unit.matches("minutes|hours|days|months")) {
            throw terms.refusal("unit must be minutes, hours, days or months, not '" + unit + "'");
        }
        if (!(schedule instanceof FixedIntervalSchedule series)) {
            return terms.values("frequency").contains(EffectiveSchedule.frequency(schedule));
        }
        // Hours are kept as minutes.
        int scale = unit.equals("hours") ? 60 : 1;
        String kept = scale == 1 ? unit : "minutes";
        return kept.equalsIgnoreCase(series.unit() + "s")
                && series.step() % scale == 0
                && terms.values("frequency").contains(Integer.toString(series.step() / scale));
    }
}
