package dev.ladle.schema.expression;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The values that a function was called with. As in Oozie, null reads as empty text or zero. */
public final class FunctionArguments {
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
            throw new ExpressionException("argument " + (index + 1) + " must be a whole number of up to nine digits");
        }
    }

    public SortedMap<String, String> map(int index) {
        if (!(values.get(index) instanceof Map<?, ?> map)) {
            throw new ExpressionException("argument " + (index + 1) + " must be a map, such as wf:actionData('node')");
        }
        var texts = new TreeMap<String, String>();
        map.forEach((key, value) -> texts.put(String.valueOf(key), String.valueOf(value)));
        return texts;
    }
}
