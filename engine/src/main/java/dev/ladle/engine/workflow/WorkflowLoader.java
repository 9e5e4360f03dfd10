package dev.ladle.engine.workflow;

import dev.ladle.engine.files.DefinitionFiles;
import dev.ladle.engine.run.Submission;
import dev.ladle.engine.workplace.Installation;
import dev.ladle.schema.workflow.ForkJoinValidator;
import dev.ladle.schema.workflow.WorkflowGraphValidator;
import dev.ladle.schema.workflow.WorkflowNode;
import dev.ladle.schema.xml.Problem;
import dev.ladle.schema.xml.SchemaValidator;
import java.util.List;
import java.util.Map;

/** Loads workflows: from their files for a run that is to start, and from the metastore for one that exists. */
final class WorkflowLoader {
    private final Installation installation;
    private final WorkflowGraphCache graphs;

    WorkflowLoader(Installation installation, SchemaValidator schemas) {
        this.installation = installation;
        this.graphs = new WorkflowGraphCache(schemas);
    }

    LoadedWorkflow load(StoredWorkflow stored) {
        return LoadedWorkflow.of(stored, graphs.of(stored), installation);
    }

    /** Throws the first fault in the definition. */
    LoadedWorkflow read(Submission submission, ParentContext lineage) {
        StoredWorkflow stored =
                StoredWorkflow.read(submission, lineage, new DefinitionFiles(installation.files(submission.scope())));
        LoadedWorkflow workflow = LoadedWorkflow.of(stored, graphs.check(stored), installation);
        if (ForkJoinValidator.enabled(workflow.properties())) {
            Problem.requireNoErrors(ForkJoinValidator.check(workflow.graph()));
        }
        return workflow;
    }

    /**
     * Also refuses what cannot run here, before the actions ahead of it have changed anything. The result knows the
     * passwords of its sub-workflows.
     */
    LoadedWorkflow readRunnable(Submission submission, ParentContext lineage) {
        LoadedWorkflow workflow = read(submission, lineage);
        for (WorkflowNode node : WorkflowGraphValidator.reachable(workflow.graph())) {
            if (node instanceof WorkflowNode.Action action && !SubWorkflows.runs(action)) {
                installation.actionType(action.body());
            }
        }
        workflow.mostAtOnce();
        workflow.mostLogMegabytes();
        List<String> secrets = SubWorkflowSecrets.secrets(workflow, this::read, installation.clock());
        return secrets.isEmpty() ? workflow : load(workflow.stored().with("", lineage.knowing(secrets), Map.of()));
    }
}
