package dev.ladle.app.oozie;

import static dev.ladle.app.http.JsonReplies.listOf;
import static dev.ladle.app.http.JsonReplies.object;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.access.RunRedactor;
import dev.ladle.app.oozie.JobLogStream.LogFilter;
import dev.ladle.app.oozie.NameValueList.Term;
import dev.ladle.app.oozie.OozieJobLookup.Target;
import dev.ladle.engine.Engine;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.workflow.AttemptSteps;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.ResultPage;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.InstanceStatus;
import dev.ladle.metastore.schedules.InstanceStore;
import dev.ladle.schema.time.ProcessingZone;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code GET job/ID?show=...} */
record JobViewEndpoints(Engine ladle, OozieJobLookup jobs, JobLogStream logs) {
    private static final int DEFAULT_INSTANCES = 1000;
    private static final int MOST_INSTANCES = 10_000;

    void show(OozieRequest call) {
        Target target = jobs.target(call);
        RunRedactor redactor = new RunRedactor(ladle, call.caller());
        switch (call.text("show").orElse("info")) {
            case "info" ->
                call.reply(target.part().isPresent() ? action(target, redactor) : job(call, target.run(), redactor));
            case "status" -> call.reply(object().put("status", status(target, redactor)));
            case "definition" -> call.reply(redactor.describe(target.run()).xml());
            case "log" ->
                logs.send(call, target, LogFilter.parse(call.text("logfilter").orElse(""), jobs.now()));
            case "errorlog" -> logs.send(call, target, LogFilter.ERRORS);
            case "auditlog" -> logs.sendAudit(call, target.run());
            case "allruns" -> call.reply(allRuns(target));
            case "retries" ->
                call.reply(listOf("retries", jobs.attempts(target).stream().map(WorkflowJson::retry)));
            case "missing-dependencies" -> call.reply(missingInputs(call, target, redactor));
            default ->
                throw call.invalid(
                        "show",
                        "info, status, definition, log, errorlog, auditlog, allruns, retries or missing-dependencies");
        }
    }

    private ObjectNode job(OozieRequest call, Run run, RunRedactor redactor) {
        return switch (run.kind()) {
            case WORKFLOW -> {
                int length = call.number("len", 0);
                List<NodeAttempt> actions =
                        List.copyOf(AttemptSteps.current(jobs.attempts(run)).values());
                yield WorkflowJson.whole(
                        run,
                        redactor.describe(run),
                        ResultPage.of(actions, call.skip(), length > 0 ? length : actions.size())
                                .items());
            }
            case COORDINATOR ->
                new ScheduleJson(jobs).coordinator(run, redactor.describe(run), instances(call, run), redactor);
            case BUNDLE -> new ScheduleJson(jobs).bundle(run, redactor.describe(run));
        };
    }

    private ResultPage<CoordinatorInstance> instances(OozieRequest call, Run coordinator) {
        int length = call.number("len", -1);
        if (length > MOST_INSTANCES) {
            throw call.invalid("len", "at most " + MOST_INSTANCES);
        }
        String order = call.text("order").orElse("asc");
        if (!order.matches("(?i)asc|desc")) {
            throw call.invalid("order", "asc or desc");
        }
        InstanceStore.Criteria criteria = InstanceFilter.parse(
                call.text("filter").orElse(""),
                () -> jobs.timetable(coordinator).model().processing(),
                jobs.now());
        return jobs.instances(coordinator)
                .page(criteria, order.equalsIgnoreCase("desc"), call.skip(), length < 0 ? DEFAULT_INSTANCES : length);
    }

    private ObjectNode action(Target target, RunRedactor redactor) {
        return target.run().kind() == RunKind.WORKFLOW
                ? WorkflowJson.action(target.run(), redactor.describe(target.run()), latest(jobs.attempts(target)))
                : ScheduleJson.instance(target.run(), latest(jobs.instances(target)), redactor);
    }

    private String status(Target target, RunRedactor redactor) {
        return target.part().isPresent()
                ? action(target, redactor).get("status").asText()
                : jobs.status(target.run());
    }

    private ObjectNode allRuns(Target target) {
        return listOf(
                "workflows",
                jobs.instances(target).stream()
                        .flatMap(instance -> instance.workflowId().stream())
                        .distinct()
                        .map(id ->
                                WorkflowJson.summary(ladle.runStore().get(id)).put("parentId", target.id())));
    }

    private ObjectNode missingInputs(OozieRequest call, Target target, RunRedactor redactor) {
        List<CoordinatorInstance> chosen = target.part().isPresent()
                ? List.of(latest(jobs.instances(target)))
                : ladle.scheduleChanges()
                        .chosen(
                                target.run(),
                                new Rerun.Instances(call.text("action-list"), call.text("date"), false, false));
        String id = target.run().id();
        Stream<ObjectNode> waiting = chosen.stream()
                .filter(instance -> instance.status() == InstanceStatus.WAITING)
                .map(instance -> {
                    Optional<String> reason = instance.message().map(text -> redactor.redact(id, text));
                    return object().put("id", id + "@" + instance.number()).put("blockedOn", reason.orElse(null));
                });
        return listOf("missingDependencies", waiting);
    }

    private static <T> T latest(List<T> attempts) {
        return attempts.get(attempts.size() - 1);
    }

    /** Reads the filter on a coordinator's instances: {@code status=}, {@code status!=} and comparisons of {@code nominaltime}. */
    private static final class InstanceFilter {
        /** Oozie's instances pass through these. Scripts name them, and here they match nothing. */
        private static final Set<String> NEVER_HELD = Set.of("SUBMITTED", "SUSPENDED");

        private InstanceFilter() {}

        static InstanceStore.Criteria parse(String filter, Supplier<ProcessingZone> zone, Instant now) {
            NameValueList terms =
                    new NameValueList(filter, List.of("status", "nominaltime"), OozieErrorCode.BAD_FILTER);
            Instant from = Instant.EPOCH.minus(Duration.ofDays(100_000));
            Instant until = Instant.parse("9999-12-31T23:59:59Z");
            for (Term term : terms.named("nominaltime")) {
                Instant time = terms.time(term.value(), zone.get(), now);
                String comparison = term.comparison();
                if (comparison.equals("!=")) {
                    throw terms.refusal("nominaltime cannot be compared with !=");
                }
                if (!comparison.startsWith("<")) {
                    from = Collections.max(List.of(from, comparison.equals(">") ? time.plusMillis(1) : time));
                }
                if (!comparison.startsWith(">")) {
                    until = Collections.min(List.of(until, comparison.equals("<") ? time.minusMillis(1) : time));
                }
            }
            return new InstanceStore.Criteria(statuses(terms), from, until);
        }

        private static Set<InstanceStatus> statuses(NameValueList terms) {
            Set<String> known =
                    Arrays.stream(InstanceStatus.values()).map(Enum::name).collect(Collectors.toSet());
            Set<String> wanted = new HashSet<>();
            Set<String> unwanted = new HashSet<>();
            for (Term term : terms.named("status")) {
                String status = term.value().toUpperCase(Locale.ROOT);
                if (!term.comparison().matches("!?=") || !(known.contains(status) || NEVER_HELD.contains(status))) {
                    throw terms.refusal("status takes = or != and one of " + String.join(", ", new TreeSet<>(known)));
                }
                (term.comparison().equals("=") ? wanted : unwanted).add(status);
            }
            return Arrays.stream(InstanceStatus.values())
                    .filter(status ->
                            (wanted.isEmpty() || wanted.contains(status.name())) && !unwanted.contains(status.name()))
                    .collect(Collectors.toSet());
        }
    }
}
