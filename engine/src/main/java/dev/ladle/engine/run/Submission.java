package dev.ladle.engine.run;

import dev.ladle.engine.files.PathScope;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.schema.expression.EmptyPathSegmentCheck;
import dev.ladle.schema.properties.DeclaredParameter;
import dev.ladle.schema.properties.JobProperties;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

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
