package dev.ladle.app.sqoop2;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.control.Kills;
import dev.ladle.app.http.Refusal;
import dev.ladle.metastore.runs.Run;
import dev.ladle.sqoop.connections.Connections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The calls below {@code v1/submission}. */
final class SubmissionCalls {
    private static final int LONGEST_HISTORY = 1000;

    private final Call call;
    private final Jobs jobs;
    private final Submissions submissions;
    private final SubmissionJson json;

    SubmissionCalls(Call call) {
        this.call = call;
        this.jobs = new Jobs(call.workplace());
        this.submissions = new Submissions(call);
        this.json = new SubmissionJson(call);
    }

    JsonNode status() {
        Job job = jobs.get(call.id());
        Optional<ObjectNode> latest = submissions.latest(job).map(run -> json.of(job, run));
        return Replies.all(latest.or(() -> Optional.of(SubmissionJson.neverExecuted(job))).stream());
    }

    JsonNode start() {
        Job job = jobs.get(call.id());
        if (!job.registration().enabled()) {
            throw new Refusal(409, "job " + job.id() + " is disabled");
        }
        new Connections(call.workplace()).get(job.connection()).requireEnabled();
        submissions.whileIdle(job, () -> submissions.start(job));
        return status();
    }

    JsonNode stop() {
        Job job = jobs.get(call.id());
        Run run = submissions.running(job).orElseThrow(() -> new Refusal(409, "job " + job.id() + " is not running"));
        call.services().control().kill(call.caller(), run.id());
        Kills.await(
                () -> call.services().ladle().runStore().get(run.id()).status().ended());
        return status();
    }

    JsonNode history() {
        List<Job> chosen = call.chosen(jobs::get, jobs::all);
        Map<Long, Job> byId = chosen.stream().collect(Collectors.toMap(Job::id, Function.identity()));
        List<Run> runs = chosen.size() == 1
                ? submissions.of(chosen.get(0), LONGEST_HISTORY)
                : submissions.ofAny(LONGEST_HISTORY);
        return Replies.all(runs.stream()
                .flatMap(run -> Submissions.jobOf(run).map(byId::get).map(job -> json.of(job, run)).stream()));
    }
}
