package dev.ladle.schema.workflow;

import dev.ladle.schema.properties.DeclaredParameter;
import dev.ladle.schema.time.Sla;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.OozieXmlDocumentKind;
import dev.ladle.schema.xml.OozieXsdValidator;
import dev.ladle.schema.xml.Place;
import dev.ladle.schema.xml.Problem;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A workflow of any schema version. Its name and elements are as written, expressions included.
 *
 * @param nodes by name, in document order, the start included
 */
public record Workflow(
        String name,
        List<DeclaredParameter> parameters,
        Optional<Element> global,
        Map<String, Credential> credentials,
        Map<String, WorkflowNode> nodes,
        Optional<Element> sla,
        Place place) {
    public static final int MAX_NODES = 10_000;

    public Workflow {
        parameters = List.copyOf(parameters);
        credentials = Map.copyOf(credentials);
        nodes = Collections.unmodifiableMap(new LinkedHashMap<>(nodes));
    }

    /** A {@code <credential>}, whose element holds its properties. */
    public record Credential(String name, String type, Element element) {}

    /** Reads a workflow that passes its XSDs and {@link WorkflowGraphValidator}. {@link ForkJoinValidator} is left to the caller. */
    public static Workflow read(byte[] bytes, String file, OozieXsdValidator schemas) {
        Workflow workflow = of(schemas.read(bytes, file, OozieXmlDocumentKind.WORKFLOW));
        Problem.requireNoErrors(WorkflowGraphValidator.check(workflow));
        return workflow;
    }

    /** Builds the model of an element that passed {@link OozieXsdValidator#check}. A name used twice is an error. */
    public static Workflow of(Element root) {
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

    public WorkflowNode.Start start() {
        return (WorkflowNode.Start) node(WorkflowNode.Start.NAME);
    }

    public WorkflowNode node(String node) {
        WorkflowNode found = nodes.get(node);
        if (found == null) {
            throw new IllegalArgumentException("The workflow has no node " + node);
        }
        return found;
    }

    public List<WorkflowNode.Action> actions() {
        return nodes.values().stream()
                .filter(WorkflowNode.Action.class::isInstance)
                .map(WorkflowNode.Action.class::cast)
                .toList();
    }

    @Override
    public String toString() {
        return "workflow " + name;
    }

    private static void add(WorkflowNode node, Map<String, WorkflowNode> nodes) {
        WorkflowNode earlier = nodes.putIfAbsent(node.name(), node);
        if (earlier != null) {
            throw new DefinitionException(
                    node.place(),
                    "the node name " + node.name() + " is already used on line "
                            + earlier.place().line());
        }
        if (nodes.size() > MAX_NODES) {
            throw new DefinitionException(
                    node.place(), "the workflow has more than the limit of " + MAX_NODES + " nodes");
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

    private static Map<String, Credential> credentials(Element root) {
        var credentials = new HashMap<String, Credential>();
        root.children("credentials").stream()
                .flatMap(all -> all.children("credential").stream())
                .map(element ->
                        new Credential(element.requiredAttribute("name"), element.requiredAttribute("type"), element))
                .forEach(credential -> credentials.put(credential.name(), credential));
        return credentials;
    }

    private static String to(Element transition) {
        return transition.requiredAttribute("to");
    }
}
