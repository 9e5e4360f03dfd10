package dev.ladle.app.oozie;

import static dev.ladle.app.http.JsonReplies.listOf;
import static dev.ladle.app.http.JsonReplies.object;
import static dev.ladle.app.http.JsonReplies.with;
import static dev.ladle.app.oozie.OozieJsonFormats.time;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.access.RunDetailsRedactor;
import dev.ladle.engine.run.MaskedRunInputs;
import dev.ladle.engine.schedule.EffectiveSchedule;
import dev.ladle.metastore.runs.ResultPage;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.CoordinatorInstanceStatus;
import dev.ladle.schema.coordinator.Coordinator;
import java.util.List;
import java.util.Optional;

/** Coordinators, their instances and bundles, under the keys that the client reads. */
record OozieCoordinatorJson(OozieJobLookup jobs) {

    /** What lists show. */
    ObjectNode coordinator(Run run) {
        EffectiveSchedule times = jobs.timetable(run);
        Coordinator model = times.model();
        String status = jobs.status(run, times);
        ObjectNode json = common(run, status)
                .put("coordJobId", run.id())
                .put("coordJobName", run.name())
                .put("coordJobPath", times.file())
                .put("bundleId", run.parentId().orElse(null))
                .put("frequency", EffectiveSchedule.frequency(model.schedule()))
                .put("timeUnit", EffectiveSchedule.unit(model.schedule()))
                .put("timeZone", model.zone().getId())
                .put("concurrency", model.controls().writtenConcurrency())
                .put("mat_throttling", model.controls().throttle())
                .put("timeOut", model.controls().timeout().toMinutes())
                .put("executionPolicy", model.controls().execution().name())
                .put("startTime", time(model.start()))
                .put("endTime", time(model.end()))
                .put("pauseTime", time(times.pause()))
                .put("lastAction", time(times.last()))
                .put("nextMaterializedTime", time(times.next()))
                .put("toString", "Coordinator application id[" + run.id() + "] status[" + status + "]");
        json.putArray("actions");
        return json;
    }

    ObjectNode coordinator(
            Run run, MaskedRunInputs description, ResultPage<CoordinatorInstance> page, RunDetailsRedactor redactor) {
        ObjectNode json = coordinator(run)
                .put("conf", OozieJsonFormats.configuration(description.properties()))
                .put("total", page.total());
        return with(json, "actions", page.items().stream().map(instance -> instance(run, instance, redactor)));
    }

    /** For the reply to a change, which only an operator can make. */
    ObjectNode instances(Run coordinator, List<CoordinatorInstance> instances) {
        return listOf(
                "actions", instances.stream().map(instance -> instance(coordinator, instance, instance.message())));
    }

    ObjectNode instance(Run coordinator, CoordinatorInstance instance, RunDetailsRedactor redactor) {
        return instance(
                coordinator,
                instance,
                instance.message().map(text -> redactor.redact(coordinator.id(), instance, text)));
    }

    private ObjectNode instance(Run coordinator, CoordinatorInstance instance, Optional<String> message) {
        String id = coordinator.id() + "@" + instance.number();
        String status = jobs.status(instance);
        boolean waiting = instance.status() == CoordinatorInstanceStatus.WAITING;
        boolean lacksInput = waiting || instance.status() == CoordinatorInstanceStatus.TIMEDOUT;
        return object().put("id", id)
                .put("coordJobId", coordinator.id())
                .put("actionNumber", instance.number())
                .put("status", status)
                .put("nominalTime", time(instance.nominalTime()))
                .put("createdTime", time(instance.created()))
                .put(
                        "lastModifiedTime",
                        time(instance.ended().or(instance::started).orElse(instance.created())))
                .put("externalId", instance.workflowId().orElse(null))
                .put("missingDependencies", message.filter(any -> lacksInput).orElse(null))
                .put("errorMessage", message.filter(any -> !waiting).orElse(null))
                .put("toString", "CoordinatorAction name[" + id + "] status[" + status + "]");
    }

    /** What lists show. */
    ObjectNode bundle(Run run) {
        String status = jobs.status(run);
        ObjectNode json = common(run, status)
                .put("bundleJobId", run.id())
                .put("bundleJobName", run.name())
                .put("startTime", time(run.started()))
                .put("endTime", time(run.ended()))
                .put("toString", "Bundle id[" + run.id() + "] status[" + status + "]");
        json.putArray("bundleCoordJobs");
        return json;
    }

    ObjectNode bundle(Run run, MaskedRunInputs description) {
        ObjectNode json = bundle(run)
                .put("bundleJobPath", description.file())
                .put("kickoffTime", time(description.kickOff()))
                .put("conf", OozieJsonFormats.configuration(description.properties()));
        return with(json, "bundleCoordJobs", jobs.members(run).stream().map(this::coordinator));
    }

    private static ObjectNode common(Run run, String status) {
        return object().put("status", status).put("user", run.user()).put("createdTime", time(run.created()));
    }
}
