package dev.ladle.app.oozie;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.access.Redactor;
import dev.ladle.engine.run.Description;
import dev.ladle.engine.schedule.Timetable;
import dev.ladle.metastore.runs.Page;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.schedules.Instance;
import dev.ladle.metastore.schedules.InstanceStatus;
import java.util.List;
import java.util.Optional;

/** Coordinators, their instances and bundles, under the keys that the client reads. */
final class ScheduleJson {
    private final Jobs jobs;

    ScheduleJson(Jobs jobs) {
        this.jobs = jobs;
    }

    /** What lists show. */
    ObjectNode coordinator(Run run) {
        Timetable times = jobs.timetable(run);
        String status = jobs.status(run, times);
        int concurrency = times.controls().concurrency();
        ObjectNode json = common(run, status)
                .put("coordJobId", run.id())
                .put("coordJobName", run.name())
                .put("coordJobPath", times.file())
                .put("bundleId", run.parentId().orElse(null))
                .put("frequency", Timetable.frequency(times.schedule()))
                .put("timeUnit", Timetable.unit(times.schedule()))
                .put("timeZone", times.zone().getId())
                .put("concurrency", concurrency == Integer.MAX_VALUE ? -1 : concurrency)
                .put("mat_throttling", times.controls().throttle())
                .put("timeOut", times.controls().timeout().toMinutes())
                .put("executionPolicy", times.controls().execution().name())
                .put("startTime", Json.time(times.start()))
                .put("endTime", Json.time(times.end()))
                .put("pauseTime", Json.time(times.pause()))
                .put("lastAction", Json.time(times.last()))
                .put("nextMaterializedTime", Json.time(times.next()))
                .put("toString", "Coordinator application id[" + run.id() + "] status[" + status + "]");
        json.putArray("actions");
        return json;
    }

    ObjectNode coordinator(Run run, Description description, Page<Instance> page, Redactor redactor) {
        ObjectNode json = coordinator(run)
                .put("conf", Json.configuration(description.properties()))
                .put("total", page.total());
        return Json.with(json, "actions", page.items().stream().map(instance -> instance(run, instance, redactor)));
    }

    /** For the reply to a change, which only an operator can make. */
    static ObjectNode instances(Run coordinator, List<Instance> instances) {
        return Json.listOf(
                "actions", instances.stream().map(instance -> instance(coordinator, instance, instance.message())));
    }

    static ObjectNode instance(Run coordinator, Instance instance, Redactor redactor) {
        return instance(
                coordinator,
                instance,
                instance.message().map(text -> redactor.redact(coordinator.id(), instance, text)));
    }

    private static ObjectNode instance(Run coordinator, Instance instance, Optional<String> message) {
        boolean waiting = instance.status() == InstanceStatus.WAITING;
        boolean lacksInput = waiting || instance.status() == InstanceStatus.TIMEDOUT;
        return Json.object()
                .put("id", coordinator.id() + "@" + instance.number())
                .put("coordJobId", coordinator.id())
                .put("actionNumber", instance.number())
                .put("status", instance.status().name())
                .put("nominalTime", Json.time(instance.nominalTime()))
                .put("createdTime", Json.time(instance.created()))
                .put(
                        "lastModifiedTime",
                        Json.time(instance.ended().or(instance::started).orElse(instance.created())))
                .put("externalId", instance.workflowId().orElse(null))
                .put("missingDependencies", message.filter(any -> lacksInput).orElse(null))
                .put("errorMessage", message.filter(any -> !waiting).orElse(null))
                .put(
                        "toString",
                        "CoordinatorAction name[" + coordinator.id() + "@" + instance.number() + "] status["
                                + instance.status() + "]");
    }

    /** What lists show. */
    ObjectNode bundle(Run run) {
        String status = jobs.status(run);
        ObjectNode json = common(run, status)
                .put("bundleJobId", run.id())
                .put("bundleJobName", run.name())
                .put("startTime", Json.time(run.started()))
                .put("endTime", Json.time(run.ended()))
                .put("toString", "Bundle id[" + run.id() + "] status[" + status + "]");
        json.putArray("bundleCoordJobs");
        return json;
    }

    ObjectNode bundle(Run run, Description description) {
        ObjectNode json = bundle(run)
                .put("bundleJobPath", description.file())
                .put("kickoffTime", Json.time(description.kickOff()))
                .put("conf", Json.configuration(description.properties()));
        return Json.with(json, "bundleCoordJobs", jobs.members(run).stream().map(this::coordinator));
    }

    private static ObjectNode common(Run run, String status) {
        return Json.object().put("status", status).put("user", run.user()).put("createdTime", Json.time(run.created()));
    }
}
