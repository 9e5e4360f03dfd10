package dev.ladle.app.sqoop2;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.sqoop2.forms.JobForm;
import dev.ladle.sqoop.connections.Connections;
import dev.ladle.sqoop.saved.Registration;

/** The calls below {@code v1/job}. */
final class JobCalls implements Resource {
    private final Call call;
    private final Jobs jobs;
    private final Submissions submissions;

    JobCalls(Call call) {
        this.call = call;
        this.jobs = new Jobs(call.workplace());
        this.submissions = new Submissions(call);
    }

    @Override
    public JsonNode read() {
        Connections connections = new Connections(call.workplace());
        return Replies.all(call.chosen(jobs::get, jobs::all).stream()
                .map(job -> JobForm.write(
                        job.command(),
                        job.remarks(),
                        Replies.registered(job.name().name(), job.registration())
                                .put(
                                        "connection-id",
                                        connections.get(job.connection()).id()))));
    }

    @Override
    public JsonNode create() {
        JsonNode sent = call.sent();
        JobForm form = form(sent);
        ObjectNode reply = Replies.object();
        form.verdict().proceed(() -> {
            Job created = jobs.create(Call.nameOf(sent), form.command(), form.remarks(), call.stamp());
            reply.put("id", created.id());
            record("create", created);
        });
        return reply.setAll(form.verdict().json());
    }

    @Override
    public JsonNode update() {
        JsonNode sent = call.sent();
        Job before = jobs.get(call.id());
        JobForm form = form(sent);
        form.verdict().proceed(() -> {
            Job after = new Job(
                    Call.nameOf(sent).map(jobs::named).orElse(before.name()),
                    before.registration().updated(call.stamp()),
                    form.command(),
                    form.remarks());
            if (after.name().equals(before.name())) {
                jobs.replace(before, after);
            } else {
                submissions.whileIdle(before, () -> jobs.replace(before, after));
            }
            record("update", after);
        });
        return form.verdict().json();
    }

    @Override
    public JsonNode enable(boolean on) {
        Job job = jobs.get(call.id());
        Registration registration = job.registration().updated(call.stamp()).enabled(on);
        jobs.replace(job, new Job(job.name(), registration, job.command(), job.remarks()));
        record(on ? "enable" : "disable", job);
        return Replies.object();
    }

    @Override
    public JsonNode delete() {
        Job job = jobs.get(call.id());
        submissions.whileIdle(job, () -> jobs.delete(job));
        record("delete", job);
        return Replies.object();
    }

    private JobForm form(JsonNode sent) {
        return new JobForm(
                sent,
                new ConnectionCalls(call)
                        .get(sent.path("connection-id").asLong())
                        .name());
    }

    private void record(String action, Job job) {
        call.record(action, "job " + job.name().name());
    }
}
