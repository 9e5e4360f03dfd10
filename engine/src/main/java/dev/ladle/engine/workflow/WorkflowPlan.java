package dev.ladle.engine.workflow;

import dev.ladle.engine.action.ActionType;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.workplace.Installation;
import dev.ladle.engine.workplace.TaskRunnerFactory;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.workflow.Workflow;
import dev.ladle.schema.workflow.WorkflowExpressions;
import dev.ladle.schema.workflow.WorkflowGraphValidator;
import dev.ladle.schema.workflow.WorkflowNode;
import dev.ladle.schema.xml.Element;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Says what a workflow would do. Expressions whose value only a run knows stay as they are written. */
record WorkflowPlan(Installation installation, LoadedWorkflow workflow) {
    List<String> lines() {
        ExpressionEvaluator evaluator =
                WorkflowExpressions.beforeRun(workflow.properties()).lenient();
        Workflow graph = workflow.graph();
        List<String> lines = new ArrayList<>();
        lines.add("workflow " + evaluator.evaluate(graph.name(), graph.place()) + " ("
                + graph.place().file() + ")");
        for (String name : WorkflowGraphValidator.from(graph, WorkflowNode.Start.NAME)) {
            WorkflowNode node = graph.node(name);
            if (node instanceof WorkflowNode.Action action) {
                lines.addAll(describe(action, evaluator));
            } else if (node instanceof WorkflowNode.Decision decision) {
                lines.add("  decision " + name);
                decision.cases()
                        .forEach(branch -> lines.add("      if "
                                + evaluator.evaluate(branch.predicate(), branch.place()) + " -> " + branch.to()));
                lines.add("      else -> " + decision.otherwise());
            } else {
                String kind = AttemptSteps.typeOf(node).replace(":", "").toLowerCase(Locale.ROOT);
                String targets = node.targets().isEmpty() ? "" : " -> " + String.join(", ", node.targets());
                lines.add("  " + kind + (node instanceof WorkflowNode.Start ? "" : " " + name) + targets);
            }
        }
        return lines.stream().map(workflow.masker()::mask).toList();
    }

    private List<String> describe(WorkflowNode.Action action, ExpressionEvaluator evaluator) {
        Element body = evaluator.resolve(action.body());
        SharedActionElements shared = workflow.global(evaluator).under(SharedActionElements.in(body));
        ResolvedAction.conceal(body, shared, workflow.masker());
        List<String> details = new ArrayList<>();
        body.child("prepare")
                .map(Element::children)
                .orElse(List.of())
                .forEach(step -> details.add("prepare: " + step.name() + " " + step.requiredAttribute("path")));
        ActionType type = installation.actionTypes().get(action.type());
        String where = "";
        if (SubWorkflows.runs(action)) {
            details.add(body.requiredChild("app-path").text());
        } else if (type == null) {
            details.add("cannot run here");
        } else {
            details.addAll(type.describe(body, shared.configuration()));
            Settings settings = workflow.settings().with(shared.configuration()).with(shared.cluster());
            if (type.runsTasks() && TaskRunnerFactory.onYarn(settings, installation.cluster(), workflow.scope())) {
                where = ", on YARN";
            }
        }
        String heading = "  action %s (%s%s) -> %s, on error -> %s"
                .formatted(action.name(), action.type(), where, action.ok(), action.error());
        return Stream.concat(Stream.of(heading), details.stream().map("      "::concat))
                .toList();
    }
}
