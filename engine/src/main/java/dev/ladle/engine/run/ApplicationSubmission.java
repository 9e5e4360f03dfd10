package dev.ladle.engine.run;

import dev.ladle.engine.files.PathResolutionContext;
import dev.ladle.engine.files.RunScopedFileSystems;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.schema.expression.EmptyPathSegmentDeleteGuard;
import dev.ladle.schema.properties.DeclaredParameter;
import dev.ladle.schema.properties.OozieJobPropertyRules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.fs.Path;

/**
 * An application to run.
 *
 * @param definition the resolved path of its XML file
 * @param properties as submitted, with references between them still unresolved
 * @param markedProperties see {@link EmptyPathSegmentDeleteGuard}. Those that match no property are dropped
 */
public record ApplicationSubmission(
        RunKind kind,
        String definition,
        Map<String, String> properties,
        PathResolutionContext scope,
        Map<String, String> markedProperties) {
    public ApplicationSubmission {
        properties = Map.copyOf(properties);
        // Version 0.1.0 stored none.
        markedProperties = EmptyPathSegmentDeleteGuard.markedAmong(
                Objects.requireNonNullElse(markedProperties, Map.of()), properties);
    }

    public ApplicationSubmission(
            RunKind kind, String definition, Map<String, String> properties, PathResolutionContext scope) {
        this(kind, definition, properties, scope, Map.of());
    }

    /** This submission with some properties overridden. */
    public ApplicationSubmission with(Map<String, String> stronger) {
        Map<String, String> merged = new HashMap<>(properties);
        merged.putAll(stronger);
        return new ApplicationSubmission(kind, definition, merged, scope, markedProperties);
    }

    public Path file() {
        return new Path(definition);
    }

    /** How messages name the definition. */
    public String shownFile() {
        return RunScopedFileSystems.shown(file());
    }

    /** The properties that a run has, with the references between them resolved. */
    public Map<String, String> resolve(
            List<DeclaredParameter> parameters, Map<String, String> defaults, Map<String, String> overrides) {
        return OozieJobPropertyRules.resolve(parameters, layers(defaults, overrides), shownFile());
    }

    /** As {@link #resolve}, with the marks of {@link EmptyPathSegmentDeleteGuard}. */
    public Map<String, String> marked(
            List<DeclaredParameter> parameters, Map<String, String> defaults, Map<String, String> overrides) {
        return OozieJobPropertyRules.marked(parameters, layers(defaults, overrides), markedProperties, shownFile());
    }

    /** Weakest first. */
    private List<Map<String, String>> layers(Map<String, String> defaults, Map<String, String> overrides) {
        String ownPath = switch (kind) {
            case WORKFLOW -> OozieJobPropertyRules.WORKFLOW_PATH;
            case COORDINATOR -> OozieJobPropertyRules.COORDINATOR_PATH;
            case BUNDLE -> OozieJobPropertyRules.BUNDLE_PATH;
        };
        return List.of(Map.of(ownPath, file().getParent().toString()), defaults, properties, overrides);
    }

    /** The properties for validation. Parameters without a value are left out, as they may still get one at the run. */
    public Map<String, String> knownProperties(
            List<DeclaredParameter> parameters, Map<String, String> defaults, String file) {
        List<DeclaredParameter> withValue = parameters.stream()
                .filter(parameter -> parameter.defaultValue().isPresent())
                .toList();
        return OozieJobPropertyRules.resolve(withValue, List.of(defaults, properties), file);
    }

    @Override
    public String toString() {
        return definition;
    }
}
