package dev.ladle.sqoop.arguments;

import dev.ladle.connector.Flag;
import dev.ladle.engine.error.LadleException;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The backslash notations of delimiter and NULL flags. */
public final class DelimiterEscapes {
    private static final Pattern NUMBERED = Pattern.compile("\\\\0(?:[xX](\\p{XDigit}{1,4})|(1?[0-7]{0,5}))");
    private static final Pattern JAVA_ESCAPE =
            Pattern.compile("\\\\(?:([btnfr\"'\\\\])|([0-3][0-7]{2}|[0-7]{1,2})|u+(\\p{XDigit}{4}))");

    private DelimiterEscapes() {}

    /** A delimiter. Of longer plain text the first character counts. Character 0 stands for none. */
    public static char character(Flag flag, String value) {
        if (value.isEmpty()) {
            throw new LadleException(flag + " needs a character. Write a tab as \\t and a blank as \\040");
        }
        if (Character.isSurrogate(value.charAt(0))) {
            throw new LadleException(flag + " takes a character up to U+FFFF, not '" + value + "'");
        }
        if (value.length() == 1 || value.charAt(0) != '\\') {
            return value.charAt(0);
        }
        Matcher numbered = NUMBERED.matcher(value);
        if (numbered.matches()) {
            return (char)
                    (numbered.group(1) != null
                            ? Integer.parseInt(numbered.group(1), 16)
                            : Integer.parseInt("0" + numbered.group(2), 8));
        }
        if (value.length() == 2 && "bnrt\"'\\".indexOf(value.charAt(1)) >= 0) {
            return value.translateEscapes().charAt(0);
        }
        throw new LadleException(flag + " takes one character, not '" + value + "'. The escapes are \\b, \\n, \\r, \\t,"
                + " \\\", \\', \\\\, octal \\0NNN and hexadecimal \\0xNN");
    }

    /** The spelling that {@link #character} reads back. */
    public static String spell(char character) {
        return character > ' ' && character < 127 && character != '\\'
                ? String.valueOf(character)
                : "\\0" + Integer.toOctalString(character);
    }

    /**
     * A NULL marker or replacement. Sqoop pasted these into Java source, so Java's escapes apply; a backslash that Java
     * would reject, as in {@code \N}, stands for itself.
     */
    public static String text(String value) {
        return JAVA_ESCAPE.matcher(value).replaceAll(escape -> Matcher.quoteReplacement(meaning(escape)));
    }

    private static String meaning(MatchResult escape) {
        return escape.group(3) != null
                ? Character.toString(Integer.parseInt(escape.group(3), 16))
                : escape.group().translateEscapes();
    }
}
