package dev.ladle.app.sqoop2;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.control.KillWaiter;
import dev.ladle.app.http.HttpException;
import dev.ladle.metastore.runs.Run;
import dev.ladle.sqoop.connections.ConnectionStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The calls below {@code v1/submission}. */
final class SubmissionEndpoints {
    private static final int LONGEST_HISTORY = 1000;

    private final Sqoop2Request call;
    private final NumberedJobLookup jobs;
    private final SubmissionRuns submissions;
    private final SubmissionJson json;

    SubmissionEndpoints(Sqoop2Request call) {
        this.call = call;
        this.jobs = new NumberedJobLookup(call.workplace());
        this.submissions = new SubmissionRuns(call);
        this.json = new SubmissionJson(call);
    }

    JsonNode status() {
        NumberedJob job = jobs.get(call.id());
        Optional<ObjectNode> latest = submissions.latest(job).map(run -> json.of(job, run));
        return Sqoop2Replies.all(latest.or(() -> Optional.of(SubmissionJson.neverExecuted(job))).stream());
    }

    JsonNode start() {
        NumberedJob job = jobs.get(call.id());
        if (!job.registration().enabled()) {
            throw new HttpException(409, "job " + job.id() + " is disabled");
        }
        new ConnectionStore(call.workplace()).get(job.connection()).requireEnabled();
        submissions.whileIdle(job, () -> submissions.start(job));
        return status();
    }

    JsonNode stop() {
        NumberedJob job = jobs.get(call.id());
        Run run = submissions
                .running(job)
                .orElseThrow(() -> new HttpException(409, "job " + job.id() + " is not running"));
        call.services().control().kill(call.caller(), run.id());
        KillWaiter.await(
                () -> call.services().ladle().runStore().get(run.id()).status().ended());
        return status();
    }

    JsonNode history() {
        List<NumberedJob> chosen = call.chosen(jobs::get, jobs::all);
        Map<Long, NumberedJob> byId = chosen.stream().collect(Collectors.toMap(NumberedJob::id, Function.identity()));
        List<Run> runs = chosen.size() == 1
                ? submissions.of(chosen.get(0), LONGEST_HISTORY)
                : submissions.ofAny(LONGEST_HISTORY);
        return Sqoop2Replies.all(runs.stream()
                .flatMap(run -> SubmissionRuns.jobOf(run).map(byId::get).map(job -> json.of(job, run)).stream()));
    }
}
