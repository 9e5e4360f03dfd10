package dev.ladle.schema.workflow;

import dev.ladle.schema.properties.DeclaredParameter;
import dev.ladle.schema.xml.DocumentKind;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Place;
import dev.ladle.schema.xml.Problem;
import dev.ladle.schema.xml.SchemaValidator;
import java.util.Collections;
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
    public static Workflow read(byte[] bytes, String file, SchemaValidator schemas) {
        Workflow workflow = of(schemas.read(bytes, file, DocumentKind.WORKFLOW));
        Problem.requireNoErrors(WorkflowGraphValidator.check(workflow));
        return workflow;
    }

    /** Builds the model of an element that passed {@link SchemaValidator#check}. A name used twice is an error. */
    public static Workflow of(Element root) {
        return WorkflowParser.parse(root);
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
}
