package dev.ladle.schema.text;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The characters that look like a blank, or like nothing, and that neither XML nor Java properties treat as white space. */
public final class InvisibleCharacters {
    /** Matches one of them, as a regular expression. */
    public static final String ONE = "[\\u00A0\\u2007\\u202F\\u200B\\uFEFF]";

    private static final Pattern PATTERN = Pattern.compile(ONE);

    private InvisibleCharacters() {}

    /** Drops the byte-order mark with which some editors start a file. Java's decoders keep it. */
    public static String withoutByteOrderMark(String text) {
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** Describes the first one in a text, for a message. */
    public static Optional<String> in(String text) {
        return PATTERN.matcher(text)
                .results()
                .findFirst()
                .map(found -> String.format(
                        Locale.ROOT,
                        "a no-break or invisible space (U+%04X), as text pasted from a web page does",
                        found.group().codePointAt(0)));
    }
}
