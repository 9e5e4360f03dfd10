package dev.ladle.schema.workflow;

import dev.ladle.schema.properties.DeclaredParameter;
import dev.ladle.schema.sla.Sla;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Builds the model from a {@code <workflow-app>}. */
final class WorkflowParser {
    private WorkflowParser() {}

    static Workflow parse(Element root) {
        var nodes = new LinkedHashMap<String, WorkflowNode>();
        for (Element child : root.children()) {
            node(child).ifPresent(node -> add(node, nodes));
        }
        return new Workflow(
                root.requiredAttribute("name"),
                DeclaredParameter.allIn(root),
                root.child("global"),
                credentials(root),
                nodes,
                Sla.elementIn(root),
                root.place());
    }

    private static void add(WorkflowNode node, Map<String, WorkflowNode> nodes) {
        WorkflowNode earlier = nodes.putIfAbsent(node.name(), node);
        if (earlier != null) {
            throw new DefinitionException(
                    node.place(),
                    "the node name " + node.name() + " is already used on line "
                            + earlier.place().line());
        }
        if (nodes.size() > Workflow.MAX_NODES) {
            throw new DefinitionException(
                    node.place(), "the workflow has more than the limit of " + Workflow.MAX_NODES + " nodes");
        }
    }

    private static Optional<WorkflowNode> node(Element element) {
        String name = element.attribute("name").orElse("");
        return Optional.ofNullable(
                switch (element.name()) {
                    case "start" -> new WorkflowNode.Start(to(element), element.place());
                    case "action" -> action(name, element);
                    case "decision" -> decision(name, element);
                    case "fork" ->
                        new WorkflowNode.Fork(
                                name,
                                element.children("path").stream()
                                        .map(path -> path.requiredAttribute("start"))
                                        .toList(),
                                element.place());
                    case "join" -> new WorkflowNode.Join(name, to(element), element.place());
                    case "kill" ->
                        new WorkflowNode.Kill(
                                name, element.requiredChild("message").text(), element.place());
                    case "end" -> new WorkflowNode.End(name, element.place());
                    default -> null;
                });
    }

    private static WorkflowNode action(String name, Element action) {
        var retry = new RetryAttributes(
                action.attribute("retry-max").orElse(""),
                action.attribute("retry-interval").orElse(""),
                action.attribute("retry-policy").orElse(""),
                action.place());
        // Hue writes cred="" and cred="null" for none.
        var credentials = Arrays.stream(action.attribute("cred").orElse("").split(",", -1))
                .map(String::trim)
                .filter(credential -> !credential.isEmpty() && !credential.equals("null"))
                .toList();
        return new WorkflowNode.Action(
                name,
                action.children().get(0),
                to(action.requiredChild("ok")),
                to(action.requiredChild("error")),
                retry,
                credentials,
                Sla.elementIn(action),
                action.place());
    }

    private static WorkflowNode decision(String name, Element decision) {
        Element choices = decision.requiredChild("switch");
        return new WorkflowNode.Decision(
                name,
                choices.children("case").stream()
                        .map(choice -> new WorkflowNode.Case(choice.text(), to(choice), choice.place()))
                        .toList(),
                to(choices.requiredChild("default")),
                decision.place());
    }

    private static Map<String, Workflow.Credential> credentials(Element root) {
        var credentials = new HashMap<String, Workflow.Credential>();
        root.children("credentials").stream()
                .flatMap(all -> all.children("credential").stream())
                .map(element -> new Workflow.Credential(
                        element.requiredAttribute("name"), element.requiredAttribute("type"), element))
                .forEach(credential -> credentials.put(credential.name(), credential));
        return credentials;
    }

    private static String to(Element transition) {
        return transition.requiredAttribute("to");
    }
}
