package dev.ladle.app.oozie;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.run.Description;
import dev.ladle.engine.workflow.Steps;
import dev.ladle.metastore.runs.Attempt;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.Outcome;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.schema.properties.JobProperties;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Workflows and their nodes, under the keys that the client reads. */
final class WorkflowJson {
    private WorkflowJson() {}

    /** What lists show. */
    static ObjectNode summary(Run run) {
        ObjectNode json = Json.object()
                .put("id", run.id())
                .put("appName", run.name())
                .put("status", run.status().name())
                .put("user", run.user())
                .put("run", run.reruns())
                .put("parentId", run.parentId().orElse(null))
                .put("createdTime", Json.time(run.created()))
                .put("startTime", run.status() == RunStatus.PREP ? null : Json.time(run.started()))
                .put("endTime", Json.time(run.ended()))
                .put("lastModTime", Json.time(run.ended().orElse(run.started())))
                .put("toString", "Workflow id[" + run.id() + "] status[" + run.status() + "]");
        json.putArray("actions");
        return json;
    }

    static ObjectNode whole(Run run, Description description, List<Attempt> actions) {
        ObjectNode json = summary(run)
                .put("appPath", description.properties().getOrDefault(JobProperties.WORKFLOW_PATH, description.file()))
                .put("conf", Json.configuration(description.properties()));
        if (run.parentId().filter(parent -> parent.endsWith("-C")).isPresent()) {
            json.put("parentId", description.step().orElse(null));
        }
        return Json.with(json, "actions", actions.stream().map(attempt -> action(run, description, attempt)));
    }

    static ObjectNode action(Run run, Description description, Attempt attempt) {
        ActionResult result = Steps.resultOf(attempt);

        return Json.object()
                .put("id", run.id() + "@" + attempt.node())
                .put("name", attempt.node())
                .put("type", attempt.type())
                .put("status", attempt.status().name())
                .put("transition", attempt.transition().orElse(null))
                .put("startTime", Json.time(attempt.started()))
                .put("endTime", Json.time(attempt.outcome().map(Outcome::ended)))
                .put("errorCode", attempt.failure().map(Outcome.Failure::code).orElse(null))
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
                                : propertiesText(description.masker().mask(result.data())))
                .put("stats", result.counters().isEmpty() ? null : counters(result))
                .put("retries", 0)
                .put("userRetryCount", attempt.retries())
                .put("toString", "Action name[" + attempt.node() + "] status[" + attempt.status() + "]");
    }

    /** The client takes only text here. */
    static ObjectNode retry(Attempt attempt) {
        return Json.object()
                .put("attempt", Integer.toString(attempt.number()))
                .put("startTime", Json.time(attempt.started()))
                .put("endTime", Json.time(attempt.outcome().map(Outcome::ended)))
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
        ObjectNode groups = Json.object();
        result.counters().forEach((group, counters) -> counters.forEach(groups.putObject(group)::put));
        return groups.toString();
    }

    private static String propertiesText(Map<String, String> data) {
        Properties properties = new Properties();
        properties.putAll(data);
        StringWriter text = new StringWriter();
        try {
            properties.store(text, null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // The first line is the time of writing.
        return text.toString().replaceFirst("#.*\\R", "");
    }
}
