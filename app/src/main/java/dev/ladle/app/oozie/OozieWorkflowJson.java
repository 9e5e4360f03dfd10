package dev.ladle.app.oozie;

import static dev.ladle.app.http.JsonReplies.object;
import static dev.ladle.app.http.JsonReplies.with;
import static dev.ladle.app.oozie.OozieJsonFormats.time;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.run.MaskedRunInputs;
import dev.ladle.engine.workflow.WorkflowReportSteps;
import dev.ladle.metastore.runs.AttemptOutcome;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.schema.properties.OozieJobPropertyRules;
import dev.ladle.schema.text.PropertiesAndXmlFormats;
import java.util.List;
import java.util.Optional;

/** Workflows and their nodes, under the keys that the client reads. */
final class OozieWorkflowJson {
    private OozieWorkflowJson() {}

    /** What lists show. */
    static ObjectNode summary(Run run) {
        ObjectNode json = object().put("id", run.id())
                .put("appName", run.name())
                .put("status", run.status().name())
                .put("user", run.user())
                .put("run", run.reruns())
                .put("parentId", run.parentId().orElse(null))
                .put("createdTime", time(run.created()))
                .put("startTime", run.status() == RunStatus.PREP ? null : time(run.started()))
                .put("endTime", time(run.ended()))
                .put("lastModTime", time(run.ended().orElse(run.started())))
                .put("toString", "Workflow id[" + run.id() + "] status[" + run.status() + "]");
        json.putArray("actions");
        return json;
    }

    static ObjectNode whole(Run run, MaskedRunInputs description, List<NodeAttempt> actions) {
        ObjectNode json = summary(run)
                .put(
                        "appPath",
                        description.properties().getOrDefault(OozieJobPropertyRules.WORKFLOW_PATH, description.file()))
                .put("conf", OozieJsonFormats.configuration(description.properties()));
        if (run.parentId().filter(parent -> parent.endsWith("-C")).isPresent()) {
            json.put("parentId", description.step().orElse(null));
        }
        return with(json, "actions", actions.stream().map(attempt -> action(run, description, attempt)));
    }

    static ObjectNode action(Run run, MaskedRunInputs description, NodeAttempt attempt) {
        ActionResult result = WorkflowReportSteps.resultOf(attempt);
        Optional<AttemptOutcome.Failure> failure = attempt.failure();
        Optional<String> message = failure.map(found -> description.masker().mask(found.message()));
        String data = PropertiesAndXmlFormats.asProperties(description.masker().mask(result.data())) + "\n";

        return object().put("id", run.id() + "@" + attempt.node())
                .put("name", attempt.node())
                .put("type", attempt.type())
                .put("status", attempt.status().name())
                .put("transition", attempt.transition().orElse(null))
                .put("startTime", time(attempt.started()))
                .put("endTime", time(attempt.outcome().map(AttemptOutcome::ended)))
                .put("errorCode", failure.map(AttemptOutcome.Failure::code).orElse(null))
                .put("errorMessage", message.orElse(null))
                .put("externalId", attempt.externalId().orElse(null))
                .put("externalStatus", externalStatus(attempt.status()))
                .put("data", result.data().isEmpty() ? null : data)
                .put("stats", result.counters().isEmpty() ? null : counters(result))
                .put("retries", 0)
                .put("userRetryCount", attempt.retries())
                .put("toString", "Action name[" + attempt.node() + "] status[" + attempt.status() + "]");
    }

    /** The client takes only text here. */
    static ObjectNode retry(NodeAttempt attempt) {
        return object().put("attempt", Integer.toString(attempt.number()))
                .put("startTime", time(attempt.started()))
                .put("endTime", time(attempt.outcome().map(AttemptOutcome::ended)))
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
        ObjectNode groups = object();
        result.counters().forEach((group, counters) -> counters.forEach(groups.putObject(group)::put));
        return groups.toString();
    }
}
