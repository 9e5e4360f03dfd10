package dev.ladle.connector;

import java.util.List;
import java.util.stream.IntStream;

/**
 * One argument and where it came from. It may be a password, so its text form is only the place.
 *
 * @param place such as {@code argument 3} or {@code options.txt:7}
 */
public record Argument(String text, String place) {
    public static List<Argument> numbered(List<String> arguments) {
        return IntStream.range(0, arguments.size())
                .mapToObj(index -> new Argument(arguments.get(index), "argument " + (index + 1)))
                .toList();
    }

    /** A value without the one pair of double quotes that may stand around it. */
    public static String unquoted(String value) {
        boolean quoted = value.length() > 1 && value.startsWith("\"") && value.endsWith("\"");
        return quoted ? value.substring(1, value.length() - 1) : value;
    }

    public boolean isSeparator() {
        return text.equals("--");
    }

    @Override
    public String toString() {
        return place;
    }
}
