package dev.ladle.engine.workflow;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.Submission;
import dev.ladle.engine.secrets.DefinitionMasker;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.workflow.WorkflowNode;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Finds the values that a workflow's sub-workflows use as passwords, before any of them runs. Nothing in the caller's
 * own definition need mark them as such.
 */
final class SubWorkflowSecrets {
    /** Past this many definitions, as with a path that only the run knows, a password is learnt when its user starts. */
    private static final int MOST = 200;

    private final BiFunction<Submission, ParentContext, LoadedWorkflow> reader;
    private final Clock clock;
    private final DefinitionMasker masker = new DefinitionMasker();
    private final Set<String> values = new HashSet<>();
    private int visits;

    private SubWorkflowSecrets(BiFunction<Submission, ParentContext, LoadedWorkflow> reader, Clock clock) {
        this.reader = reader;
        this.clock = clock;
    }

    static List<String> secrets(
            LoadedWorkflow caller, BiFunction<Submission, ParentContext, LoadedWorkflow> reader, Clock clock) {
        SubWorkflowSecrets callees = new SubWorkflowSecrets(reader, clock);
        callees.visitCallsOf(caller);
        return callees.masker.secretsAmong(callees.values);
    }

    private void visitCallsOf(LoadedWorkflow caller) {
        for (WorkflowNode.Action action : caller.graph().actions()) {
            if (SubWorkflows.runs(action) && visits++ < MOST) {
                try {
                    visit(caller, action);
                } catch (DefinitionException | LadleException e) {
                    // The run may never come to it. If it does, the action fails and says why.
                }
            }
        }
    }

    private void visit(LoadedWorkflow caller, WorkflowNode.Action action) {
        ExpressionEvaluator evaluator = new WorkflowFacts("", "", 0, caller, AttemptHistory.EMPTY, clock)
                .evaluator()
                .lenient();
        Element body = evaluator.resolve(action.body());
        Submission submission = SubWorkflows.submission(caller, body, body);
        ParentContext lineage = caller.stored().below("", SharedActionElements.NONE, List.of());
        LoadedWorkflow callee = reader.apply(submission, lineage);
        masker.learn(callee.stored().xml(), callee.properties());
        values.addAll(callee.properties().values());
        if (!lineage.callers().contains(submission.definition())) {
            visitCallsOf(callee);
        }
    }
}
