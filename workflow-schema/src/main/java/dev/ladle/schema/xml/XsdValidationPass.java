package dev.ladle.schema.xml;

import dev.ladle.schema.text.InvisibleCharacters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.xml.validation.Schema;
import javax.xml.validation.ValidatorHandler;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.AttributesImpl;
import org.xml.sax.helpers.DefaultHandler;

/** One pass of an element tree through the JDK's validator, whose errors are reworded for users. */
final class XsdValidationPass extends DefaultHandler {
    private static final int MAX_PROBLEMS = 100;
    private static final Pattern EXPECTED = Pattern.compile("One of '\\{(.*)}' is expected");
    private static final Pattern ATTRIBUTE = Pattern.compile("[Aa]ttribute '([^']*)'");

    private final List<Problem> problems = new ArrayList<>();
    private Element current;
    private Element parent;

    private XsdValidationPass(Element root) {
        current = root;
        parent = root;
    }

    static List<Problem> run(Schema schema, Element root) {
        var validation = new XsdValidationPass(root);
        try {
            ValidatorHandler validator = schema.newValidatorHandler();
            validator.setProperty(XmlReader.LOCALE_PROPERTY, Locale.ROOT);
            validator.setErrorHandler(validation);
            validator.startDocument();
            validation.feed(validator, root, root);
            validator.endDocument();
        } catch (SAXException e) {
            throw new IllegalStateException("The JDK's validator failed on " + root.place(), e);
        }
        return List.copyOf(validation.problems);
    }

    private void feed(ValidatorHandler validator, Element element, Element holder) throws SAXException {
        var attributes = new AttributesImpl();
        element.attributes().keySet().stream()
                .sorted()
                .forEach(name -> attributes.addAttribute("", name, name, "CDATA", element.requiredAttribute(name)));
        current = element;
        parent = holder;
        validator.startElement(element.namespace(), element.name(), element.name(), attributes);
        if (!element.text().isEmpty()) {
            validator.characters(element.text().toCharArray(), 0, element.text().length());
        }
        for (Element child : element.children()) {
            feed(validator, child, element);
        }
        current = element;
        parent = holder;
        validator.endElement(element.namespace(), element.name(), element.name());
    }

    @Override
    public void error(SAXParseException finding) {
        if (problems.size() < MAX_PROBLEMS) {
            plainWords(String.valueOf(finding.getMessage()))
                    .ifPresent(message -> problems.add(Problem.error(current.place(), message)));
        }
    }

    /** Empty for a finding that the validator reports a second time with its context. */
    private Optional<String> plainWords(String message) {
        String code = message.substring(0, Math.max(0, message.indexOf(':')));
        if (code.endsWith("-valid") || code.startsWith("cvc-datatype-valid")) {
            return Optional.empty();
        }
        String tag = "<" + current.name() + ">";
        return Optional.of(
                switch (code) {
                    case "cvc-complex-type.2.4.a" -> misplaced() + hint(message);
                    case "cvc-complex-type.2.4.b" -> tag + " is incomplete; it needs " + expected(message);
                    case "cvc-complex-type.2.4.c" -> tag + " is not an element of the schema " + current.namespace();
                    case "cvc-complex-type.2.4.d", "cvc-complex-type.2.4.e", "cvc-complex-type.2.4.f" ->
                        misplaced() + "; check its spelling and the order of the elements";
                    case "cvc-complex-type.2.1" -> tag + " must be empty";
                    case "cvc-complex-type.2.2", "cvc-type.3.1.2" -> tag + " holds text only, not elements";
                    case "cvc-complex-type.2.3" ->
                        tag + " holds elements only, but has text between them"
                                + InvisibleCharacters.in(current.text())
                                        .map(". It holds "::concat)
                                        .orElse("");
                    case "cvc-complex-type.3.2.2" ->
                        tag + " has no attribute " + attribute(message) + " in " + current.namespace();
                    case "cvc-type.3.1.1" -> tag + " takes no attributes";
                    case "cvc-complex-type.4" -> tag + " needs the attribute " + attribute(message);
                    case "cvc-attribute.3" -> badAttribute(message);
                    case "cvc-type.3.1.3" -> tag + " has a value that its schema does not allow";
                    default -> message.substring(message.indexOf(':') + 1).trim();
                });
    }

    private String misplaced() {
        return "<" + current.name() + "> is not allowed at this point of <" + parent.name() + ">";
    }

    private String hint(String message) {
        List<String> own = OozieXsdCatalog.namespaces(current.name() + "-action");
        if (parent.name().equals("action") && !own.isEmpty() && !own.contains(current.namespace())) {
            return "; it needs its own namespace, such as xmlns=\"" + own.get(own.size() - 1) + "\"";
        }
        if (message.contains("\":" + current.name() + ",") || message.contains("\":" + current.name() + "}' is")) {
            return "; it is in the wrong namespace";
        }
        return "; expected " + expected(message);
    }

    private String badAttribute(String message) {
        var matcher = Pattern.compile("' of attribute '([^']*)' on element").matcher(message);
        String name = matcher.find() ? matcher.group(1) : "";
        String start = name + "=\"" + current.attribute(name).orElse("") + "\" of <" + current.name() + ">";
        return message.contains("IDENTIFIER")
                ? start + " is not a name; a name starts with a letter and holds only letters, digits, - and _"
                : start + " is not allowed by its schema";
    }

    private static String attribute(String message) {
        var matcher = ATTRIBUTE.matcher(message);
        return matcher.find() ? matcher.group(1) : "";
    }

    private static String expected(String message) {
        var matcher = EXPECTED.matcher(message);
        if (!matcher.find()) {
            return "other elements";
        }
        List<String> names = Arrays.stream(matcher.group(1).split(", ", -1))
                .map(XsdValidationPass::particle)
                .distinct()
                .toList();
        return names.size() == 1 ? names.get(0) : "one of " + String.join(", ", names);
    }

    private static String particle(String particle) {
        if (particle.contains("uri:oozie:sla")) {
            return "<sla:info>";
        }
        return particle.startsWith("WC[")
                ? "an action in its own namespace"
                : "<" + particle.substring(particle.lastIndexOf(':') + 1) + ">";
    }
}
