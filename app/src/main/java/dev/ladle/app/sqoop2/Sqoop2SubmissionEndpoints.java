package dev.ladle.app.sqoop2;

import static dev.ladle.app.http.JsonReplies.listOf;
import static dev.ladle.app.http.JsonReplies.object;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.access.RunDetailsRedactor;
import dev.ladle.app.http.HttpException;
import dev.ladle.app.sqoop2.SavedJobByIdLookup.NumberedJob;
import dev.ladle.engine.RunInspector;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.workflow.WorkflowReportSteps;
import dev.ladle.metastore.runs.AttemptOutcome;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.sqoop.connections.NamedConnectionStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The calls below {@code v1/submission}. */
record Sqoop2SubmissionEndpoints(Sqoop2Request call, SavedJobByIdLookup jobs, Sqoop2SubmissionRuns submissions) {
    private static final int LONGEST_HISTORY = 1000;
    private static final String COUNTERS = "org.apache.sqoop.submission.counter.SqoopCounters";
    private static final int EXECUTIONS_SEARCHED = 20;
    private static final double ALMOST_DONE = 0.99;

    Sqoop2SubmissionEndpoints(Sqoop2Request call) {
        this(call, new SavedJobByIdLookup(call.workplace()), new Sqoop2SubmissionRuns(call));
    }

    JsonNode status() {
        NumberedJob job = jobs.get(call.id());
        ObjectNode latest = submissions
                .latest(job)
                .map(run -> json(job, run))
                .orElseGet(() -> submission(job, "NEVER_EXECUTED", -1));
        return listOf("all", Stream.of(latest));
    }

    JsonNode start() {
        NumberedJob job = jobs.get(call.id());
        if (!job.registration().enabled()) {
            throw new HttpException(409, "job " + job.id() + " is disabled");
        }
        new NamedConnectionStore(call.workplace()).get(job.connection()).requireEnabled();
        submissions.whileIdle(job, () -> submissions.start(job));
        return status();
    }

    JsonNode stop() {
        NumberedJob job = jobs.get(call.id());
        Run run = submissions
                .running(job)
                .orElseThrow(() -> new HttpException(409, "job " + job.id() + " is not running"));
        call.services().control().killAndWait(call.caller(), run.id());
        return status();
    }

    JsonNode history() {
        List<NumberedJob> chosen = call.chosen(jobs::get, jobs::all);
        Map<Long, NumberedJob> byId = chosen.stream().collect(Collectors.toMap(NumberedJob::id, Function.identity()));
        List<Run> runs = chosen.size() == 1
                ? submissions.of(chosen.get(0), LONGEST_HISTORY)
                : submissions.ofAny(LONGEST_HISTORY);
        return listOf(
                "all",
                runs.stream()
                        .flatMap(run ->
                                Sqoop2SubmissionRuns.jobOf(run).map(byId::get).map(job -> json(job, run)).stream()));
    }

    /** Shows a run as a submission. */
    private ObjectNode json(NumberedJob job, Run run) {
        RunInspector inspector = call.ladle().inspector();
        Optional<NodeAttempt> attempt = inspector.attempts(run.id()).stream()
                .filter(found -> found.type().equals("sqoop"))
                .reduce((earlier, later) -> later);
        ObjectNode json;
        // A stop that comes after the transfer kills the run, but the rows have moved.
        if (run.status().ended()
                && attempt.filter(found -> found.status() == AttemptStatus.OK).isPresent()) {
            json = succeeded(job, WorkflowReportSteps.resultOf(attempt.get()));
        } else if (run.status().ended()) {
            String reason = new RunDetailsRedactor(call.ladle(), call.caller()).redact(run.id(), reason(run, attempt));
            json = submission(job, "FAILED", -1).put("exception", reason);
        } else {
            json = attempt.map(found -> running(job, run, found)).orElseGet(() -> submission(job, "BOOTING", 0));
        }
        Instant updated = run.ended().orElseGet(call.workplace().clock()::instant);
        String link = call.context().scheme() + "://" + call.context().host() + "/runs/" + run.id();
        return json.put("creation-user", run.user())
                .put("creation-date", run.created().toEpochMilli())
                .put("last-update-date", updated.toEpochMilli())
                .put("external-id", run.id())
                .put("external-link", link);
    }

    private static ObjectNode succeeded(NumberedJob job, ActionResult result) {
        ObjectNode json = submission(job, "SUCCEEDED", 1);
        ObjectNode groups = counters(json, result.rows().orElse(0));
        result.counters().forEach((group, counters) -> counters.forEach(groups.putObject(group)::put));
        return json;
    }

    /** Rows are not counted beforehand, so progress is measured against the job's last success. */
    private ObjectNode running(NumberedJob job, Run run, NodeAttempt attempt) {
        long rows = call.services().background().rows(run.id(), attempt.node()).orElse(0);
        long expected = call.workplace().jobs().executions().of(job.name(), EXECUTIONS_SEARCHED).stream()
                .flatMapToLong(execution -> execution.rows().stream())
                .findFirst()
                .orElse(0);
        ObjectNode json =
                submission(job, "RUNNING", expected == 0 ? 0 : Math.min(ALMOST_DONE, (double) rows / expected));
        counters(json, rows);
        return json;
    }

    private static String reason(Run run, Optional<NodeAttempt> attempt) {
        return attempt.filter(found -> found.transition().isPresent())
                .flatMap(NodeAttempt::failure)
                .map(AttemptOutcome.Failure::message)
                .or(() -> run.error().filter(error -> run.status() == RunStatus.FAILED))
                .orElse("The submission was stopped");
    }

    private static ObjectNode counters(ObjectNode submission, long rows) {
        ObjectNode groups = submission.putObject("counters");
        groups.putObject(COUNTERS).put("ROWS_READ", rows);
        return groups;
    }

    /** The client takes a progress of -1 for unknown. */
    private static ObjectNode submission(NumberedJob job, String status, double progress) {
        return object().put("job", job.id()).put("status", status).put("progress", progress);
    }
}
