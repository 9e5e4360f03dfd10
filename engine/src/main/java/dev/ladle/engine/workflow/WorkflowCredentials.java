package dev.ladle.engine.workflow;

import dev.ladle.engine.action.ActionException;
import dev.ladle.engine.action.Finding;
import dev.ladle.engine.settings.Settings;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.workflow.Workflow;
import dev.ladle.schema.workflow.WorkflowNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A workflow's {@code <credentials>}. As in Oozie, their properties join the configuration of the actions that name
 * them. No token is fetched for them: Ladle talks to Hive itself, under its own Kerberos login.
 */
record WorkflowCredentials(Workflow graph, Map<String, String> properties) {
    private static final String SKIP = "oozie.credentials.skip";
    private static final Set<String> TYPES = Set.of("hive2", "hcat");

    /** The action's configuration, overridden by the properties of its credentials. */
    Map<String, String> over(
            Map<String, String> configuration, WorkflowNode.Action action, ExpressionEvaluator evaluator) {
        Map<String, String> merged = new HashMap<>(configuration);
        for (String name : names(action, configuration)) {
            Workflow.Credential credential =
                    find(name).orElseThrow(() -> new ActionException("JA021", action.place() + ": " + undefined(name)));
            evaluator
                    .resolve(credential.element())
                    .children("property")
                    .forEach(property -> merged.put(
                            property.requiredChild("name").text(),
                            property.requiredChild("value").text()));
        }
        return merged;
    }

    List<Finding> findings(WorkflowNode.Action action, Map<String, String> configuration) {
        return names(action, configuration).stream()
                .filter(name -> !name.contains("${"))
                .flatMap(name -> finding(action, name).stream())
                .toList();
    }

    private Optional<Finding> finding(WorkflowNode.Action action, String name) {
        Optional<Workflow.Credential> credential = find(name);
        if (credential.isEmpty()) {
            return Optional.of(Finding.error(action.place(), undefined(name)));
        }
        String type = credential.get().type();
        return TYPES.contains(type)
                ? Optional.empty()
                : Optional.of(Finding.unsupported(
                        action.place(),
                        "credential type " + type,
                        "Ladle gets no token for the credential " + name + ", which is of type " + type));
    }

    /** Oozie looks a name up only in a workflow that has credentials. */
    private List<String> names(WorkflowNode.Action action, Map<String, String> configuration) {
        return graph.credentials().isEmpty()
                        || new Settings(properties).with(configuration).flag(SKIP, false)
                ? List.of()
                : action.credentials();
    }

    private Optional<Workflow.Credential> find(String name) {
        return graph.credentials().values().stream()
                .filter(credential -> credential.name().equalsIgnoreCase(name))
                .findFirst();
    }

    private static String undefined(String name) {
        return "cred names " + name + ", which is not among the workflow's <credentials>";
    }

    @Override
    public String toString() {
        return graph.credentials().keySet().toString();
    }
}
