package dev.ladle.schema.expression;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The functions that expressions may call at one point of a definition. Immutable. */
public final class FunctionRegistry {
    public static final FunctionRegistry NONE = new FunctionRegistry(Map.of());

    private final Map<String, Entry> byName;

    private FunctionRegistry(Map<String, Entry> byName) {
        this.byName = Map.copyOf(byName);
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Where both have a name, the other's function wins. */
    public FunctionRegistry and(FunctionRegistry other) {
        var both = new HashMap<>(byName);
        both.putAll(other.byName);
        return new FunctionRegistry(both);
    }

    Optional<Entry> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    Set<String> names() {
        return byName.keySet();
    }

    /** What a function does. It reports bad arguments with {@link ExpressionException}. */
    @FunctionalInterface
    public interface Body {
        @Nullable
        Object apply(FunctionArguments arguments);
    }

    record Entry(int arity, Body body, Optional<String> refusal) {}

    /** Collects functions under their full names, such as {@code wf:id}. */
    public static final class Builder {
        private final Map<String, Entry> byName = new HashMap<>();

        private Builder() {}

        public Builder add(String name, int arity, Body body) {
            byName.put(name, new Entry(arity, body, Optional.empty()));
            return this;
        }

        /** A function that Oozie has and Ladle does not support: valid in a definition, and an error when called. */
        public Builder refuse(String name, int arity, String reason) {
            Body body = arguments -> {
                throw new ExpressionException(reason);
            };
            byName.put(name, new Entry(arity, body, Optional.of(reason)));
            return this;
        }

        public FunctionRegistry build() {
            return new FunctionRegistry(byName);
        }
    }
}
