package dev.ladle.schema.text;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Splits text into words at white space outside quotes, as a shell does, but expands nothing. */
public final class ShellWordSplitter {
    /** As in a POSIX shell. */
    public static final Escaping POSIX = (quote, next) -> quote == 0 || "\"\\$`".indexOf(next) >= 0;

    private ShellWordSplitter() {}

    /** Says where a backslash makes the next character ordinary. Between single quotes it never does. */
    public interface Escaping {
        /** {@code quote} is the open quote, or 0. */
        boolean escapes(char quote, char next);
    }

    /** {@code unclosed} gives the failure for a quote that is left open. */
    public static List<String> split(String text, Escaping escaping, Function<Character, RuntimeException> unclosed) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean started = false;
        char quote = 0;
        int at = 0;
        while (at < text.length()) {
            char next = text.charAt(at++);
            if (quote == 0 && Character.isWhitespace(next)) {
                if (started) {
                    words.add(word.toString());
                }
                word.setLength(0);
                started = false;
                continue;
            }
            started = true;
            if (next == '\\' && quote != '\'' && at < text.length() && escaping.escapes(quote, text.charAt(at))) {
                word.append(text.charAt(at++));
            } else if (quote == 0 && (next == '"' || next == '\'')) {
                quote = next;
            } else if (quote != 0 && next == quote) {
                quote = 0;
            } else {
                word.append(next);
            }
        }
        if (quote != 0) {
            throw unclosed.apply(quote);
        }
        if (started) {
            words.add(word.toString());
        }
        return words;
    }
}
