package dev.ladle.app.oozie;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.access.RunRedactor;
import dev.ladle.app.control.ServerServices;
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
import java.util.List;

/** {@code GET job/ID?show=...} */
final class JobViewEndpoints {
    private static final int DEFAULT_INSTANCES = 1000;
    private static final int MOST_INSTANCES = 10_000;

    private final Engine ladle;
    private final OozieJobLookup jobs;
    private final JobLogStream logs;

    JobViewEndpoints(ServerServices services, OozieJobLookup jobs) {
        this.ladle = services.ladle();
        this.jobs = jobs;
        this.logs = new JobLogStream(services, jobs);
    }

    void show(OozieRequest call) {
        Target target = jobs.target(call);
        RunRedactor redactor = new RunRedactor(ladle, call.caller());
        switch (call.text("show").orElse("info")) {
            case "info" ->
                call.reply(target.part().isPresent() ? action(target, redactor) : job(call, target.run(), redactor));
            case "status" -> call.reply(OozieJson.object().put("status", status(target, redactor)));
            case "definition" -> call.reply(redactor.describe(target.run()).xml());
            case "log" ->
                logs.send(call, target, LogFilter.parse(call.text("logfilter").orElse(""), jobs.now()));
            case "errorlog" -> logs.send(call, target, LogFilter.ERRORS);
            case "auditlog" -> logs.sendAudit(call, target.run());
            case "allruns" -> call.reply(allRuns(target));
            case "retries" ->
                call.reply(OozieJson.listOf(
                        "retries", jobs.attempts(target).stream().map(WorkflowJson::retry)));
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
                () -> jobs.timetable(coordinator).processing(),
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
        return OozieJson.listOf(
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
        return OozieJson.listOf(
                "missingDependencies",
                chosen.stream()
                        .filter(instance -> instance.status() == InstanceStatus.WAITING)
                        .map(instance -> OozieJson.object()
                                .put("id", target.run().id() + "@" + instance.number())
                                .put(
                                        "blockedOn",
                                        instance.message()
                                                .map(text -> redactor.redact(
                                                        target.run().id(), text))
                                                .orElse(null))));
    }

    private static <T> T latest(List<T> attempts) {
        return attempts.get(attempts.size() - 1);
    }
}
