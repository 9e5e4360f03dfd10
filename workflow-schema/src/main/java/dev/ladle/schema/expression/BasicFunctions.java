package dev.ladle.schema.expression;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ladle.schema.text.NamedValues;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Oozie's unprefixed functions and constants that depend on nothing but their arguments. */
public final class BasicFunctions {
    public static final Map<String, Object> SIZES =
            Map.of("KB", 1L << 10, "MB", 1L << 20, "GB", 1L << 30, "TB", 1L << 40, "PB", 1L << 50);

    /** In minutes, for SLAs and timeouts. */
    public static final Map<String, Object> DURATIONS = Map.of("MINUTES", 1, "HOURS", 60, "DAYS", 24 * 60);

    public static final FunctionRegistry ALL = FunctionRegistry.builder()
            .add("firstNotNull", 2, call -> call.value(0) != null ? call.value(0) : call.value(1))
            .add("concat", 2, call -> call.text(0) + call.text(1))
            .add("replaceAll", 3, call -> BoundedRegex.replaceAll(call.text(0), call.text(1), call.text(2)))
            .add("appendAll", 3, call -> appendAll(call.text(0), call.text(1), call.text(2)))
            .add("trim", 1, call -> call.text(0).trim())
            .add("urlEncode", 1, call -> URLEncoder.encode(call.text(0), StandardCharsets.UTF_8))
            .add(
                    "toJsonStr",
                    1,
                    call -> new ObjectMapper().valueToTree(call.map(0)).toString())
            .add("toPropertiesStr", 1, call -> NamedValues.asProperties(call.map(0)) + "\n")
            .add("toConfigurationStr", 1, call -> NamedValues.asConfiguration(call.map(0)))
            .build();

    private BasicFunctions() {}

    private static String appendAll(String list, String suffix, String delimiter) {
        String[] items = BoundedRegex.split(list, delimiter);
        ExpressionEvaluator.requireWithinLimit((long) items.length * (suffix.length() + delimiter.length()));
        return items.length == 0 ? "" : String.join(suffix + delimiter, items) + suffix;
    }
}
