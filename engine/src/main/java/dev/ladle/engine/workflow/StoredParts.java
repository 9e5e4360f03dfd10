package dev.ladle.engine.workflow;

import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.run.StoredJson;
import dev.ladle.metastore.runs.Attempt;
import dev.ladle.schema.workflow.Workflow;

/** Reads parts of what a workflow run has stored, without its settings or file systems. */
public final class StoredParts {

    private StoredParts() {}

    public static Workflow graph(String storedDefinition) {
        return StoredJson.read(storedDefinition, StoredWorkflow.class).parse();
    }

    public static ActionResult result(Attempt attempt) {
        return Steps.resultOf(attempt);
    }
}
