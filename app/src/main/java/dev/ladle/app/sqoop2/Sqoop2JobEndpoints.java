package dev.ladle.app.sqoop2;

import static dev.ladle.app.http.JsonReplies.listOf;
import static dev.ladle.app.http.JsonReplies.object;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.sqoop2.SavedJobByIdLookup.NumberedJob;
import dev.ladle.app.sqoop2.Sqoop2Api.CrudEndpoints;
import dev.ladle.app.sqoop2.forms.Sqoop2JobForm;
import dev.ladle.sqoop.connections.NamedConnectionStore;
import dev.ladle.sqoop.saved.Sqoop2IdAndHistory;

/** The calls below {@code v1/job}. */
record Sqoop2JobEndpoints(Sqoop2Request call, SavedJobByIdLookup jobs, Sqoop2SubmissionRuns submissions)
        implements CrudEndpoints {

    Sqoop2JobEndpoints(Sqoop2Request call) {
        this(call, new SavedJobByIdLookup(call.workplace()), new Sqoop2SubmissionRuns(call));
    }

    @Override
    public JsonNode read() {
        NamedConnectionStore connections = new NamedConnectionStore(call.workplace());
        return listOf("all", call.chosen(jobs::get, jobs::all).stream().map(job -> {
            ObjectNode json = Sqoop2MetadataEndpoints.registered(job.name().name(), job.registration());
            json.put("connection-id", connections.get(job.connection()).id());
            return Sqoop2JobForm.write(job.command(), job.remarks(), json);
        }));
    }

    @Override
    public JsonNode create() {
        JsonNode sent = call.sent();
        Sqoop2JobForm form = form(sent);
        ObjectNode reply = object();
        form.verdict().proceed(() -> {
            NumberedJob created = jobs.create(Sqoop2Request.nameOf(sent), form.command(), form.remarks(), call.stamp());
            reply.put("id", created.id());
            record("create", created);
        });
        return reply.setAll(form.verdict().json());
    }

    @Override
    public JsonNode update() {
        JsonNode sent = call.sent();
        NumberedJob before = jobs.get(call.id());
        Sqoop2JobForm form = form(sent);
        form.verdict().proceed(() -> {
            NumberedJob after = new NumberedJob(
                    Sqoop2Request.nameOf(sent).map(jobs::named).orElse(before.name()),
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
        NumberedJob job = jobs.get(call.id());
        Sqoop2IdAndHistory registration =
                job.registration().updated(call.stamp()).enabled(on);
        jobs.replace(job, new NumberedJob(job.name(), registration, job.command(), job.remarks()));
        record(on ? "enable" : "disable", job);
        return object();
    }

    @Override
    public JsonNode delete() {
        NumberedJob job = jobs.get(call.id());
        submissions.whileIdle(job, () -> jobs.delete(job));
        record("delete", job);
        return object();
    }

    private Sqoop2JobForm form(JsonNode sent) {
        long connection = sent.path("connection-id").asLong();
        return new Sqoop2JobForm(
                sent, new Sqoop2ConnectionEndpoints(call).get(connection).name());
    }

    private void record(String action, NumberedJob job) {
        call.record(action, "job " + job.name().name());
    }
}
