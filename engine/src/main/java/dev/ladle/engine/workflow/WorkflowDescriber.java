package dev.ladle.engine.workflow;

import dev.ladle.engine.run.RunDescription;
import dev.ladle.engine.secrets.DefinitionMasker;
import dev.ladle.metastore.runs.AttemptStore;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStore;
import java.util.List;
import java.util.Optional;

/** Says what workflow runs were given, without their passwords. */
record WorkflowDescriber(WorkflowLoader loader, RunStore runs, AttemptStore attempts) {
    RunDescription of(Run run) {
        StoredWorkflow stored = StoredWorkflow.of(run.id(), runs);
        DefinitionMasker masker = new DefinitionMasker();
        // Callers and sub-workflows hand values to each other, so any of them may be the one that uses a password.
        teachTree(masker, outermost(run).id());
        return RunDescription.of(
                        stored.shownFile(), stored.xml(), loader.load(stored).properties(), masker)
                .with(run.parentId().map(any -> stored.lineage().step()), Optional.empty());
    }

    /** Knows the passwords of a workflow, but not those that its actions produce. */
    static DefinitionMasker maskerOf(LoadedWorkflow workflow) {
        return teach(new DefinitionMasker(), workflow);
    }

    private static DefinitionMasker teach(DefinitionMasker masker, LoadedWorkflow workflow) {
        return masker.conceal(workflow.stored().lineage().secrets())
                .restrict(workflow.stored().earlierValues())
                .learn(workflow.stored().xml(), workflow.properties());
    }

    private Run outermost(Run run) {
        return run.parentId()
                .map(runs::get)
                .filter(parent -> parent.kind() == RunKind.WORKFLOW)
                .map(this::outermost)
                .orElse(run);
    }

    private void teachTree(DefinitionMasker masker, String id) {
        teach(masker, loader.load(StoredWorkflow.of(id, runs)));

        List<NodeAttempt> made = attempts.of(id);
        made.forEach(attempt -> masker.learn(AttemptSteps.resultOf(attempt).data()));
        made.stream()
                .filter(SubWorkflows::ran)
                .flatMap(attempt -> attempt.externalId().stream())
                .distinct()
                .forEach(child -> teachTree(masker, child));
    }
}
