package dev.ladle.app.oozie;

import static dev.ladle.app.http.JsonReplies.listOf;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.http.RunControlService;
import dev.ladle.engine.Engine;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.schedule.EffectiveSchedule;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.runs.PagedRunListing;
import dev.ladle.metastore.runs.ResultPage;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.schema.time.FixedIntervalSchedule;
import dev.ladle.schema.time.NominalTimeSchedule;
import dev.ladle.schema.time.OozieProcessingTimeZone;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code GET jobs}, and {@code PUT jobs}, which kills, suspends or resumes what the same filter would list. */
record OozieJobListEndpoints(Engine ladle, RunControlService control, OozieJobLookup jobs) {
    private static final int DEFAULT_LENGTH = 50;
    private static final int MOST = 10_000;

    void list(OozieHttpRequest call) {
        for (String name : List.of("bulk", "external-id")) {
            if (call.text(name).isPresent()) {
                throw OozieErrorCode.UNSUPPORTED.refusal("Ladle does not list jobs by " + name + "; use a filter");
            }
        }
        reply(call, page(call, filter(call)));
    }

    /** Answers with the jobs that it changed. One that the action does not apply to is skipped, as in Oozie. */
    void change(OozieHttpRequest call) {
        control.requireChangesAllowed(call.caller());
        JobFilter filter = filter(call);
        if (filter.isEmpty()) {
            throw OozieErrorCode.BAD_FILTER.refusal("give a filter that says which jobs to change");
        }
        Function<Run, Optional<Run>> change = switch (call.required("action")) {
            case "kill" -> run -> changed(run, now -> !now.status().ended(), id -> control.kill(call.caller(), id));
            case "suspend" ->
                run -> changed(run, now -> now.status() == RunStatus.RUNNING, id -> control.suspend(call.caller(), id));
            case "resume" ->
                run -> changed(
                        run, now -> now.status() == RunStatus.SUSPENDED, id -> control.resume(call.caller(), id));
            default -> throw call.invalid("action", "kill, suspend or resume");
        };
        List<Run> changed = page(call, filter).items().stream()
                .flatMap(run -> change.apply(run).stream())
                .toList();
        if (call.required("action").equals("kill")) {
            RunControlService.awaitKill(
                    () -> readAgain(changed).allMatch(run -> run.status().ended()));
        }
        reply(call, new ResultPage<>(readAgain(changed).toList(), changed.size()));
    }

    private Stream<Run> readAgain(List<Run> runs) {
        return runs.stream().map(Run::id).map(ladle.runStore()::get);
    }

    /** A job that ends by itself in the meantime must not keep the others from being changed. */
    private Optional<Run> changed(Run run, Predicate<Run> applies, Function<String, Run> change) {
        try {
            return Optional.of(run).filter(applies).map(Run::id).map(change);
        } catch (LadleException | MetastoreException e) {
            if (applies.test(ladle.runStore().get(run.id()))) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private JobFilter filter(OozieHttpRequest call) {
        return new JobFilter(kind(call), call.text("filter").orElse(""), jobs);
    }

    private ResultPage<Run> page(OozieHttpRequest call, JobFilter filter) {
        OozieProcessingTimeZone zone = OozieProcessingTimeZone.of(ladle.installation()
                .settings()
                .text(OozieProcessingTimeZone.SETTING)
                .orElse("UTC"));
        return filter.page(new PagedRunListing(ladle.metastore(), ladle.runStore()), zone, call.skip(), length(call));
    }

    private void reply(OozieHttpRequest call, ResultPage<Run> page) {
        Stream<Run> runs = page.items().stream();
        OozieCoordinatorJson schedules = new OozieCoordinatorJson(jobs);
        ObjectNode json = switch (kind(call)) {
            case WORKFLOW -> listOf("workflows", runs.map(OozieWorkflowJson::summary));
            case COORDINATOR -> listOf("coordinatorjobs", runs.map(schedules::coordinator));
            case BUNDLE -> listOf("bundlejobs", runs.map(schedules::bundle));
        };
        call.reply(
                json.put("total", page.total()).put("offset", call.skip() + 1).put("len", length(call)));
    }

    private static int length(OozieHttpRequest call) {
        int length = call.number("len", 0);
        if (length > MOST) {
            throw call.invalid("len", "at most " + MOST);
        }
        return length < 1 ? DEFAULT_LENGTH : length;
    }

    private static RunKind kind(OozieHttpRequest call) {
        return switch (call.text("jobtype").orElse("wf").toLowerCase(Locale.ROOT)) {
            case "wf", "workflow" -> RunKind.WORKFLOW;
            case "coord", "coordinator" -> RunKind.COORDINATOR;
            case "bundle" -> RunKind.BUNDLE;
            default -> throw call.invalid("jobtype", "wf, coordinator or bundle");
        };
    }

    /** A filter on the list of jobs. Values of one name are alternatives; different names must all hold. */
    private static final class JobFilter {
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
            for (String status : statuses) {
                if (!known.contains(status) && !status.matches(NEVER_HELD)) {
                    throw terms.refusal("the status " + status + " is none of " + String.join(", ", known));
                }
            }
            // A blank comes from an empty variable. As text it would let a bulk kill match every job.
            for (String name : NAMES) {
                if (terms.values(name).contains("")) {
                    throw terms.refusal(name + " has no value");
                }
            }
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

        ResultPage<Run> page(PagedRunListing listing, OozieProcessingTimeZone zone, int skip, int most) {
            boolean tellsPaused = kind != RunKind.WORKFLOW
                    && statuses.contains(PAUSED) != statuses.contains(RunStatus.RUNNING.name());
            if (!tellsPaused && terms.values("frequency").isEmpty()) {
                return listing.page(criteria(zone), skip, most);
            }
            // Pauses and frequencies are in the encrypted definitions, of which there are few beside the workflows.
            List<Run> matching = listing.page(criteria(zone), 0, Integer.MAX_VALUE).items().stream()
                    .filter(run -> statuses.isEmpty() || statuses.contains(jobs.status(run)))
                    .filter(run -> terms.values("frequency").isEmpty()
                            || hasFrequency(jobs.timetable(run).model().schedule()))
                    .toList();
            return ResultPage.of(matching, skip, most);
        }

        private PagedRunListing.Criteria criteria(OozieProcessingTimeZone zone) {
            String order = terms.value("sortby").orElse("createdTime");
            if (!order.matches("(?i)createdTime|lastModifiedTime")) {
                throw terms.refusal("sortby must be createdTime or lastModifiedTime, not '" + order + "'");
            }
            Set<String> stored = new HashSet<>(statuses);
            if (kind != RunKind.WORKFLOW && statuses.contains(PAUSED)) {
                stored.add(RunStatus.RUNNING.name());
            }
            return new PagedRunListing.Criteria(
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

        private boolean hasFrequency(NominalTimeSchedule schedule) {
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
}
