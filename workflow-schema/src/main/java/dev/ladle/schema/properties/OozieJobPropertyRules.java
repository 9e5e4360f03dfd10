package dev.ladle.schema.properties;

import dev.ladle.schema.expression.BasicElFunctions;
import dev.ladle.schema.expression.EmptyPathSegmentDeleteGuard;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.OozieXmlDocumentKind;
import dev.ladle.schema.xml.Place;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Oozie's rules for the properties that a job is submitted with. */
public final class OozieJobPropertyRules {
    public static final String WORKFLOW_PATH = "oozie.wf.application.path";
    public static final String COORDINATOR_PATH = "oozie.coord.application.path";
    public static final String BUNDLE_PATH = "oozie.bundle.application.path";
    public static final String USER = "user.name";

    /** One value may take one fewer replacement than this. */
    public static final int MAX_SUBSTITUTIONS = 20;

    private static final int MAX_CHARACTERS = 16 * 1024 * 1024;
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^}$ ]++)}");

    private OozieJobPropertyRules() {}

    /** Where the properties say that the application is. */
    public record ApplicationPath(OozieXmlDocumentKind kind, String path) {}

    /**
     * The properties that a job runs with: the layers laid over the parameters' defaults, with references replaced
     * and values trimmed.
     *
     * @param layers weakest first, such as config-default.xml, job.properties, {@code -D}
     * @param source how messages name where the properties came from
     */
    public static Map<String, String> resolve(
            List<DeclaredParameter> parameters, List<Map<String, String>> layers, String source) {
        return substitute(unresolved(parameters, layers, source), source);
    }

    /**
     * The marked properties, as {@link EmptyPathSegmentDeleteGuard} describes them, of a job that {@link #resolve} accepts.
     *
     * @param received the marked properties that the job was started with
     */
    public static Map<String, String> marked(
            List<DeclaredParameter> parameters,
            List<Map<String, String>> layers,
            Map<String, String> received,
            String source) {
        Map<String, String> plain = unresolved(parameters, layers, source);
        var marked = new TreeMap<>(plain);
        marked.replaceAll((name, value) -> EmptyPathSegmentDeleteGuard.markIfBlank(value));
        marked.putAll(EmptyPathSegmentDeleteGuard.markedAmong(received, plain));
        return marked.equals(plain)
                ? Map.of()
                : EmptyPathSegmentDeleteGuard.markedAmong(substitute(marked, source), substitute(plain, source));
    }

    private static Map<String, String> unresolved(
            List<DeclaredParameter> parameters, List<Map<String, String>> layers, String source) {
        var values = new TreeMap<>(merge(layers));
        List<DeclaredParameter> missing = parameters.stream()
                .filter(parameter -> parameter.defaultValue().isEmpty() && !values.containsKey(parameter.name()))
                .toList();
        if (!missing.isEmpty()) {
            String names = missing.stream().map(DeclaredParameter::name).collect(Collectors.joining(", "));
            throw new DefinitionException(
                    missing.get(0).place(),
                    "no value for the " + (missing.size() == 1 ? "parameter " : "parameters ")
                            + names
                            + "; give one in job.properties or with -D NAME=VALUE");
        }
        parameters.forEach(
                parameter -> parameter.defaultValue().ifPresent(value -> values.putIfAbsent(parameter.name(), value)));
        for (String name : values.keySet()) {
            if (BasicElFunctions.isConstant(name)) {
                throw new DefinitionException(
                        Place.of(source), "the property " + name + " has the name of a built-in constant; rename it");
            }
        }
        return values;
    }

    /** Lays properties over each other, weakest first. As in Oozie, an empty value counts as not given. */
    public static Map<String, String> merge(List<Map<String, String>> layers) {
        var values = new TreeMap<String, String>();
        layers.forEach(layer -> layer.forEach((name, value) -> {
            if (!value.isEmpty()) {
                values.put(name.trim(), value);
            }
        }));
        return Collections.unmodifiableMap(values);
    }

    /**
     * Replaces {@code ${a}} in each value by the property a, then trims it. A reference to a property that is not set
     * stays as text, and so does the rest of that value.
     */
    public static Map<String, String> substitute(Map<String, String> properties, String source) {
        var values = new TreeMap<String, String>();
        long characters = 0;
        for (var property : new TreeMap<>(properties).entrySet()) {
            String value = substitute(property.getKey(), property.getValue(), properties, source);
            characters += value.length();
            requireWithinLimit(characters, source);
            values.put(property.getKey(), value.trim());
        }
        return Collections.unmodifiableMap(values);
    }

    /** The one application path among the properties, if there is any. */
    public static Optional<ApplicationPath> applicationPath(Map<String, String> properties, String source) {
        var kinds = Map.of(
                WORKFLOW_PATH, OozieXmlDocumentKind.WORKFLOW,
                COORDINATOR_PATH, OozieXmlDocumentKind.COORDINATOR,
                BUNDLE_PATH, OozieXmlDocumentKind.BUNDLE);
        var given = new TreeMap<String, ApplicationPath>();
        kinds.forEach((key, kind) -> {
            String path = properties.getOrDefault(key, "").trim();
            if (!path.isEmpty()) {
                given.put(key, new ApplicationPath(kind, path));
            }
        });
        if (given.size() > 1) {
            throw new DefinitionException(
                    Place.of(source),
                    "only one application path may be set, but found " + String.join(" and ", given.keySet()));
        }
        return given.values().stream().findFirst();
    }

    /** Reads a switch, which Hue writes as {@code True}. */
    public static boolean isTrue(Map<String, String> properties, String name, boolean otherwise) {
        String value = properties.getOrDefault(name, "").trim();
        if (!value.isEmpty() && !value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new DefinitionException(Place.of(name), "expected true or false, but found '" + value + "'");
        }
        return value.isEmpty() ? otherwise : Boolean.parseBoolean(value);
    }

    private static String substitute(String name, String written, Map<String, String> properties, String source) {
        String value = written;
        for (int count = 0; count < MAX_SUBSTITUTIONS; count++) {
            var reference = REFERENCE.matcher(value);
            String replacement = reference.find() ? properties.get(reference.group(1)) : null;
            if (replacement == null) {
                return value;
            }
            requireWithinLimit((long) value.length() + replacement.length(), source);
            value = value.substring(0, reference.start()) + replacement + value.substring(reference.end());
        }
        throw new DefinitionException(
                Place.of(source),
                "the property " + name + " refers to itself, or reaches the limit of " + MAX_SUBSTITUTIONS
                        + " replacements");
    }

    private static void requireWithinLimit(long characters, String source) {
        if (characters > MAX_CHARACTERS) {
            throw new DefinitionException(
                    Place.of(source),
                    "the properties expand to more than the limit of " + MAX_CHARACTERS + " characters");
        }
    }
}
