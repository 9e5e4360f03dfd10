package dev.ladle.schema.xml;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import javax.xml.XMLConstants;
import javax.xml.transform.Source;
import javax.xml.transform.stream.StreamSource;
import javax.xml.validation.Schema;
import javax.xml.validation.SchemaFactory;
import org.xml.sax.SAXException;

/**
 * Checks definitions against Oozie's XSDs. It compiles only those that a document uses and keeps them, so share one
 * instance. Thread-safe.
 */
public final class OozieXsdValidator {
    /** Stands in for a site's own action while the rest of its workflow is checked. */
    private static final String FOREIGN = "urn:ladle:foreign";

    private static final String FOREIGN_XSD = "<schema xmlns='" + XMLConstants.W3C_XML_SCHEMA_NS_URI
            + "' targetNamespace='" + FOREIGN + "'><element name='action'/></schema>";

    private final Map<Set<String>, Schema> compiled = new ConcurrentHashMap<>();

    /** Whether an action's body is in a namespace that Oozie does not define, so that no XSD describes it. */
    public static boolean isForeign(Element body) {
        return !body.namespace().isEmpty()
                && OozieXsdCatalog.namespaces(OozieXsdCatalog.family(body.namespace()))
                        .isEmpty();
    }

    /** Reads a definition of the given kind, or throws its first error. */
    public Element read(byte[] bytes, String file, OozieXmlDocumentKind kind) {
        Element root = XmlReader.read(bytes, file);
        if (OozieXmlDocumentKind.of(root) != kind) {
            throw new DefinitionException(
                    root.place(), "expected a " + family(kind) + " here, but found <" + root.name() + ">");
        }
        Problem.requireNoErrors(check(root));
        return root;
    }

    /**
     * The errors in a workflow, coordinator, bundle or datasets file, in document order. The inside of a
     * {@linkplain #isForeign foreign} action is not checked.
     */
    public List<Problem> check(Element root) {
        OozieXmlDocumentKind kind = OozieXmlDocumentKind.of(root);
        if (kind == OozieXmlDocumentKind.CONFIGURATION || kind == OozieXmlDocumentKind.OTHER) {
            return List.of(Problem.error(
                    root.place(),
                    "expected <workflow-app>, <coordinator-app> or <bundle-app>, but found <" + root.name() + ">"));
        }
        List<String> allowed = OozieXsdCatalog.namespaces(family(kind));
        Element document =
                kind == OozieXmlDocumentKind.DATASETS && root.namespace().isEmpty()
                        ? inNamespace(root, allowed.get(allowed.size() - 1))
                        : root;
        if (!allowed.contains(document.namespace())) {
            return List.of(wrongNamespace(root, allowed));
        }
        var namespaces = new TreeSet<String>();
        var problems = new ArrayList<Problem>();
        Element checkable = survey(document, false, namespaces, problems);
        if (!problems.isEmpty()) {
            return problems;
        }
        return XsdValidationPass.run(compiled.computeIfAbsent(namespaces, OozieXsdValidator::compile), checkable);
    }

    private static String family(OozieXmlDocumentKind kind) {
        return switch (kind) {
            case WORKFLOW -> "workflow";
            case BUNDLE -> "bundle";
            default -> "coordinator";
        };
    }

    /** Collects the namespaces in use and swaps foreign actions for their stand-in. */
    private static Element survey(Element element, boolean inAction, Set<String> namespaces, List<Problem> problems) {
        String namespace = element.namespace();
        if (inAction && isForeign(element) && !element.name().equals("info")) {
            namespaces.add(FOREIGN);
            return new Element(FOREIGN, "action", Map.of(), "", List.of(), element.place());
        }
        if (!namespaces.contains(namespace)) {
            List<String> siblings = OozieXsdCatalog.namespaces(OozieXsdCatalog.family(namespace));
            if (siblings.contains(namespace)) {
                namespaces.add(namespace);
            } else if (!siblings.isEmpty()) {
                problems.add(wrongNamespace(element, siblings));
                return element;
            }
        }
        boolean action = element.name().equals("action")
                && OozieXsdCatalog.family(namespace).equals("workflow");
        return element.withChildren(element.children().stream()
                .map(child -> survey(child, action, namespaces, problems))
                .toList());
    }

    private static Problem wrongNamespace(Element element, List<String> allowed) {
        String found = element.namespace().isEmpty() ? "has no xmlns" : "has the unknown xmlns " + element.namespace();
        return Problem.error(
                element.place(), "<" + element.name() + "> " + found + "; use one of " + String.join(", ", allowed));
    }

    private static Element inNamespace(Element element, String namespace) {
        List<Element> children = element.children().stream()
                .map(child -> inNamespace(child, namespace))
                .toList();
        return new Element(namespace, element.name(), element.attributes(), element.text(), children, element.place());
    }

    private static Schema compile(Set<String> namespaces) {
        try {
            var factory = SchemaFactory.newDefaultInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            // The 1.0 schemas include a neighbour in their jar, which counts as a file.
            factory.setProperty(XMLConstants.ACCESS_EXTERNAL_SCHEMA, "file");
            return factory.newSchema(namespaces.stream()
                    .map(namespace -> namespace.equals(FOREIGN)
                            ? new StreamSource(new StringReader(FOREIGN_XSD))
                            : OozieXsdCatalog.source(namespace))
                    .toArray(Source[]::new));
        } catch (SAXException e) {
            throw new IllegalStateException("Oozie's schemas do not compile: " + namespaces, e);
        }
    }
}
