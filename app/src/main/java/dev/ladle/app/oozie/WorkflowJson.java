package dev.ladle.app.oozie;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.run.RunDescription;
import dev.ladle.engine.workflow.AttemptSteps;
import dev.ladle.metastore.runs.AttemptOutcome;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.schema.properties.JobProperties;
import dev.ladle.schema.text.NamedValues;
import java.util.List;

/** Workflows and their nodes, under the keys that the client reads. */
final class WorkflowJson {
    private WorkflowJson() {}

    /** What lists show. */
    static ObjectNode summary(Run run) {
        ObjectNode json = OozieJson.object()
                .put("id", run.id())
                .put("appName", run.name())
                .put("status", run.status().name())
                .put("user", run.user())
                .put("run", run.reruns())
                .put("parentId", run.parentId().orElse(null))
                .put("createdTime", OozieJson.time(run.created()))
                .put("startTime", run.status() == RunStatus.PREP ? null : OozieJson.time(run.started()))
                .put("endTime", OozieJson.time(run.ended()))
                .put("lastModTime", OozieJson.time(run.ended().orElse(run.started())))
                .put("toString", "Workflow id[" + run.id() + "] status[" + run.status() + "]");
        json.putArray("actions");
        return json;
    }

    static ObjectNode whole(Run run, RunDescription description, List<NodeAttempt> actions) {
        ObjectNode json = summary(run)
                .put("appPath", description.properties().getOrDefault(JobProperties.WORKFLOW_PATH, description.file()))
                .put("conf", OozieJson.configuration(description.properties()));
        if (run.parentId().filter(parent -> parent.endsWith("-C")).isPresent()) {
            json.put("parentId", description.step().orElse(null));
        }
        return OozieJson.with(json, "actions", actions.stream().map(attempt -> action(run, description, attempt)));
    }

    static ObjectNode action(Run run, RunDescription description, NodeAttempt attempt) {
        ActionResult result = AttemptSteps.resultOf(attempt);

        return OozieJson.object()
                .put("id", run.id() + "@" + attempt.node())
                .put("name", attempt.node())
                .put("type", attempt.type())
                .put("status", attempt.status().name())
                .put("transition", attempt.transition().orElse(null))
                .put("startTime", OozieJson.time(attempt.started()))
                .put("endTime", OozieJson.time(attempt.outcome().map(AttemptOutcome::ended)))
                .put(
                        "errorCode",
                        attempt.failure().map(AttemptOutcome.Failure::code).orElse(null))
                .put(
                        "errorMessage",
                        attempt.failure()
                                .map(failure -> description.masker().mask(failure.message()))
                                .orElse(null))
                .put("externalId", attempt.externalId().orElse(null))
                .put("externalStatus", externalStatus(attempt.status()))
                .put(
                        "data",
                        result.data().isEmpty()
                                ? null
                                : NamedValues.asProperties(description.masker().mask(result.data())) + "\n")
                .put("stats", result.counters().isEmpty() ? null : counters(result))
                .put("retries", 0)
                .put("userRetryCount", attempt.retries())
                .put("toString", "Action name[" + attempt.node() + "] status[" + attempt.status() + "]");
    }

    /** The client takes only text here. */
    static ObjectNode retry(NodeAttempt attempt) {
        return OozieJson.object()
                .put("attempt", Integer.toString(attempt.number()))
                .put("startTime", OozieJson.time(attempt.started()))
                .put("endTime", OozieJson.time(attempt.outcome().map(AttemptOutcome::ended)))
                .put("externalChildIDs", attempt.externalId().orElse(null));
    }

    private static String externalStatus(AttemptStatus status) {
        return switch (status) {
            case OK -> "SUCCEEDED";
            case ERROR, USER_RETRY -> "FAILED/KILLED";
            case RUNNING, KILLED, FAILED -> status.name();
        };
    }

    private static String counters(ActionResult result) {
        ObjectNode groups = OozieJson.object();
        result.counters().forEach((group, counters) -> counters.forEach(groups.putObject(group)::put));
        return groups.toString();
    }
}
