package dev.ladle.schema.expression;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ladle.schema.text.PropertiesAndXmlFormats;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Oozie's unprefixed functions and constants that depend on nothing but their arguments. */
public final class BasicElFunctions {
    public static final Map<String, Object> SIZES =
            Map.of("KB", 1L << 10, "MB", 1L << 20, "GB", 1L << 30, "TB", 1L << 40, "PB", 1L << 50);

    /** In minutes, for SLAs and timeouts. */
    public static final Map<String, Object> DURATIONS = Map.of("MINUTES", 1, "HOURS", 60, "DAYS", 24 * 60);

    public static final String OLD_TASK_COUNTERS = "org.apache.hadoop.mapred.Task$Counter";
    public static final Map<String, Object> COUNTER_NAMES = Map.of(
            "RECORDS", OLD_TASK_COUNTERS,
            "MAP_IN", "MAP_INPUT_RECORDS",
            "MAP_OUT", "MAP_OUTPUT_RECORDS",
            "REDUCE_IN", "REDUCE_INPUT_RECORDS",
            "REDUCE_OUT", "REDUCE_OUTPUT_RECORDS",
            "GROUPS", "REDUCE_INPUT_GROUPS");

    public static final ElFunctionRegistry ALL = ElFunctionRegistry.builder()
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
            .add("toPropertiesStr", 1, call -> PropertiesAndXmlFormats.asProperties(call.map(0)) + "\n")
            .add("toConfigurationStr", 1, call -> PropertiesAndXmlFormats.asConfiguration(call.map(0)))
            .build();

    private BasicElFunctions() {}

    public static boolean isConstant(String name) {
        return SIZES.containsKey(name) || DURATIONS.containsKey(name) || COUNTER_NAMES.containsKey(name);
    }

    /** The body of {@code wf:conf} and its namesakes. */
    public static ElFunctionRegistry.Body property(Map<String, String> properties) {
        return call -> PropertyXmlInterpretation.in(properties, call.text(0)).orElse(null);
    }

    public static ElFunctionRegistry.Body user(Map<String, String> properties) {
        return call -> PropertyXmlInterpretation.in(properties, "user.name")
                .orElseThrow(() -> new ExpressionException("the property user.name is not set"));
    }

    private static String appendAll(String list, String suffix, String delimiter) {
        String[] items = BoundedRegex.split(list, delimiter);
        ExpressionEvaluator.requireWithinLimit((long) items.length * (suffix.length() + delimiter.length()));
        return items.length == 0 ? "" : String.join(suffix + delimiter, items) + suffix;
    }

    /** Runs a definition's regular expressions with a limit on their work, since one can backtrack for years. */
    private static final class BoundedRegex {
        private static final long MAX_STEPS = 50_000_000;

        private BoundedRegex() {}

        static String replaceAll(String text, String regex, String replacement) {
            var matcher = compile(regex).matcher(new Metered(text));
            var result = new StringBuilder();
            // Each $n in the replacement can copy the whole text.
            ExpressionEvaluator.requireWithinLimit(
                    replacement.chars().filter(c -> c == '$').count() * text.length());
            try {
                while (matcher.find()) {
                    matcher.appendReplacement(result, replacement);
                    ExpressionEvaluator.requireWithinLimit(result.length());
                }
                return matcher.appendTail(result).toString();
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw new ExpressionException("the replacement is wrong: " + e.getMessage());
            } catch (StackOverflowError e) {
                throw tooCostly();
            }
        }

        static String[] split(String text, String regex) {
            try {
                return compile(regex).split(new Metered(text), 0);
            } catch (StackOverflowError e) {
                throw tooCostly();
            }
        }

        private static Pattern compile(String regex) {
            try {
                return Pattern.compile(regex);
            } catch (PatternSyntaxException e) {
                throw new ExpressionException("the regular expression is wrong: " + e.getDescription());
            }
        }

        private static ExpressionException tooCostly() {
            return new ExpressionException("the regular expression takes too many steps on this text; simplify it");
        }

        private static final class Metered implements CharSequence {
            private final String text;
            private long steps;

            Metered(String text) {
                this.text = text;
            }

            @Override
            public char charAt(int index) {
                if (++steps > MAX_STEPS) {
                    throw tooCostly();
                }
                return text.charAt(index);
            }

            @Override
            public int length() {
                return text.length();
            }

            @Override
            public CharSequence subSequence(int start, int end) {
                return text.substring(start, end);
            }

            @Override
            public String toString() {
                return text;
            }
        }
    }
}
