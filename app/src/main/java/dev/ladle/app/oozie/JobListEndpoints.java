package dev.ladle.app.oozie;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.control.KillWaiter;
import dev.ladle.app.control.RunControl;
import dev.ladle.app.control.ServerServices;
import dev.ladle.engine.Engine;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.runs.ResultPage;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunListing;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.schema.time.ProcessingZone;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@code GET jobs}, and {@code PUT jobs}, which kills, suspends or resumes what the same filter would list. */
final class JobListEndpoints {
    private static final int DEFAULT_LENGTH = 50;
    private static final int MOST = 10_000;

    private final Engine ladle;
    private final RunControl control;
    private final OozieJobLookup jobs;

    JobListEndpoints(ServerServices services, OozieJobLookup jobs) {
        this.ladle = services.ladle();
        this.control = services.control();
        this.jobs = jobs;
    }

    void list(OozieRequest call) {
        Stream.of("bulk", "external-id")
                .filter(name -> call.text(name).isPresent())
                .findFirst()
                .ifPresent(name -> {
                    throw OozieErrorCode.UNSUPPORTED.refusal("Ladle does not list jobs by " + name + "; use a filter");
                });
        reply(call, page(call, filter(call)));
    }

    /** Answers with the jobs that it changed. One that the action does not apply to is passed over, as in Oozie. */
    void change(OozieRequest call) {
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
            KillWaiter.await(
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

    private JobFilter filter(OozieRequest call) {
        return new JobFilter(kind(call), call.text("filter").orElse(""), jobs);
    }

    private ResultPage<Run> page(OozieRequest call, JobFilter filter) {
        ProcessingZone zone = ProcessingZone.of(
                ladle.installation().settings().text(ProcessingZone.SETTING).orElse("UTC"));
        return filter.page(new RunListing(ladle.metastore(), ladle.runStore()), zone, call.skip(), length(call));
    }

    private void reply(OozieRequest call, ResultPage<Run> page) {
        Stream<Run> runs = page.items().stream();
        ScheduleJson schedules = new ScheduleJson(jobs);
        ObjectNode json = switch (kind(call)) {
            case WORKFLOW -> OozieJson.listOf("workflows", runs.map(WorkflowJson::summary));
            case COORDINATOR -> OozieJson.listOf("coordinatorjobs", runs.map(schedules::coordinator));
            case BUNDLE -> OozieJson.listOf("bundlejobs", runs.map(schedules::bundle));
        };
        call.reply(
                json.put("total", page.total()).put("offset", call.skip() + 1).put("len", length(call)));
    }

    private static int length(OozieRequest call) {
        int length = call.number("len", 0);
        if (length > MOST) {
            throw call.invalid("len", "at most " + MOST);
        }
        return length < 1 ? DEFAULT_LENGTH : length;
    }

    private static RunKind kind(OozieRequest call) {
        return switch (call.text("jobtype").orElse("wf").toLowerCase(Locale.ROOT)) {
            case "wf", "workflow" -> RunKind.WORKFLOW;
            case "coord", "coordinator" -> RunKind.COORDINATOR;
            case "bundle" -> RunKind.BUNDLE;
            default -> throw call.invalid("jobtype", "wf, coordinator or bundle");
        };
    }
}
