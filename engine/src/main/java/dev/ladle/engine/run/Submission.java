package dev.ladle.engine.run;

import dev.ladle.engine.files.PathScope;
import dev.ladle.engine.files.ScopedFiles;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.schema.expression.EmptyPathSegmentCheck;
import dev.ladle.schema.properties.DeclaredParameter;
import dev.ladle.schema.properties.JobProperties;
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
 * @param markedProperties see {@link EmptyPathSegmentCheck}. Those that match no property are dropped
 */
public record Submission(
        RunKind kind,
        String definition,
        Map<String, String> properties,
        PathScope scope,
        Map<String, String> markedProperties) {
    public Submission {
        properties = Map.copyOf(properties);
        // Version 0.1.0 stored none.
        markedProperties =
                EmptyPathSegmentCheck.markedAmong(Objects.requireNonNullElse(markedProperties, Map.of()), properties);
    }

    public Submission(RunKind kind, String definition, Map<String, String> properties, PathScope scope) {
        this(kind, definition, properties, scope, Map.of());
    }

    /** This submission with some properties overridden. */
    public Submission with(Map<String, String> stronger) {
        Map<String, String> merged = new HashMap<>(properties);
        merged.putAll(stronger);
        return new Submission(kind, definition, merged, scope, markedProperties);
    }

    public Path file() {
        return new Path(definition);
    }

    /** How messages name the definition. */
    public String shownFile() {
        return ScopedFiles.shown(file());
    }

    /** The properties that a run has, with the references between them resolved. */
    public Map<String, String> resolve(
            List<DeclaredParameter> parameters, Map<String, String> defaults, Map<String, String> overrides) {
        return JobProperties.resolve(parameters, layers(defaults, overrides), shownFile());
    }

    /** As {@link #resolve}, with the marks of {@link EmptyPathSegmentCheck}. */
    public Map<String, String> marked(
            List<DeclaredParameter> parameters, Map<String, String> defaults, Map<String, String> overrides) {
        return JobProperties.marked(parameters, layers(defaults, overrides), markedProperties, shownFile());
    }

    /** Weakest first. */
    private List<Map<String, String>> layers(Map<String, String> defaults, Map<String, String> overrides) {
        String ownPath = switch (kind) {
            case WORKFLOW -> JobProperties.WORKFLOW_PATH;
            case COORDINATOR -> JobProperties.COORDINATOR_PATH;
            case BUNDLE -> JobProperties.BUNDLE_PATH;
        };
        return List.of(Map.of(ownPath, file().getParent().toString()), defaults, properties, overrides);
    }

    /** The properties for validation. Parameters without a value are left out, as they may still get one at the run. */
    public Map<String, String> knownProperties(
            List<DeclaredParameter> parameters, Map<String, String> defaults, String file) {
        List<DeclaredParameter> withValue = parameters.stream()
                .filter(parameter -> parameter.defaultValue().isPresent())
                .toList();
        return JobProperties.resolve(withValue, List.of(defaults, properties), file);
    }

    @Override
    public String toString() {
        return definition;
    }
}
