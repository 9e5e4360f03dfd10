package dev.ladle.schema.expression;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The functions that expressions may call at one point of a definition. Immutable. */
public final class ElFunctionRegistry {
    public static final ElFunctionRegistry NONE = new ElFunctionRegistry(Map.of());

    private final Map<String, Entry> byName;

    private ElFunctionRegistry(Map<String, Entry> byName) {
        this.byName = Map.copyOf(byName);
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Where both have a name, the other's function wins. */
    public ElFunctionRegistry and(ElFunctionRegistry other) {
        var both = new HashMap<>(byName);
        both.putAll(other.byName);
        return new ElFunctionRegistry(both);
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

        public ElFunctionRegistry build() {
            return new ElFunctionRegistry(byName);
        }
    }

    /** The values that a function was called with. As in Oozie, null reads as empty text or zero. */
    public static final class FunctionArguments {
        private final List<@Nullable Object> values;

        FunctionArguments(List<@Nullable Object> values) {
            this.values = values;
        }

        public @Nullable Object value(int index) {
            return values.get(index);
        }

        public String text(int index) {
            Object value = values.get(index);
            return value == null ? "" : value.toString();
        }

        public int integer(int index) {
            try {
                if (values.get(index) instanceof Number number) {
                    return Math.toIntExact(number.longValue());
                }
                return text(index).isEmpty() ? 0 : Integer.parseInt(text(index));
            } catch (NumberFormatException | ArithmeticException e) {
                throw new ExpressionException(
                        "argument " + (index + 1) + " must be a whole number of up to nine digits");
            }
        }

        public SortedMap<String, String> map(int index) {
            if (!(values.get(index) instanceof Map<?, ?> map)) {
                throw new ExpressionException(
                        "argument " + (index + 1) + " must be a map, such as wf:actionData('node')");
            }
            var texts = new TreeMap<String, String>();
            map.forEach((key, value) -> texts.put(String.valueOf(key), String.valueOf(value)));
            return texts;
        }
    }
}
