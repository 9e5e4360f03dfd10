package dev.ladle.schema.expression;

import java.util.ArrayList;
import java.util.List;

/** Splits text into literals and expressions. */
final class ExpressionTemplate {
    private ExpressionTemplate() {}

    enum Kind {
        LITERAL,
        /** {@code ${...}} */
        EXPRESSION,
        /** {@code #{...}}, which is an expression to Oozie 5 and text to Oozie 4. */
        DEFERRED,
        /** The rest of the text after an opening that is never closed. */
        UNCLOSED
    }

    /** An expression's text includes its delimiters. */
    record Part(Kind kind, String text) {}

    static boolean isPlain(String text) {
        return !text.contains("${") && !text.contains("#{");
    }

    static List<Part> parts(String text) {
        var parts = new ArrayList<Part>();
        var literal = new StringBuilder();
        boolean deferredCanClose = true;
        int at = 0;
        while (at < text.length()) {
            boolean deferred = text.startsWith("#{", at);
            if (text.startsWith("\\${", at) || text.startsWith("\\#{", at)) {
                literal.append(text, at + 1, at + 3);
                at += 3;
            } else if (text.startsWith("${", at) || (deferred && deferredCanClose)) {
                int end = end(text, at + 2, deferred);
                if (deferred && end < 0) {
                    // Looking again from each later opening would take quadratic time.
                    deferredCanClose = false;
                    continue;
                }
                parts.add(new Part(Kind.LITERAL, literal.toString()));
                literal.setLength(0);
                Kind kind = end < 0 ? Kind.UNCLOSED : deferred ? Kind.DEFERRED : Kind.EXPRESSION;
                int next = end < 0 ? text.length() : end;
                parts.add(new Part(kind, text.substring(at, next)));
                at = next;
            } else {
                literal.append(text.charAt(at++));
            }
        }
        parts.add(new Part(Kind.LITERAL, literal.toString()));
        return parts;
    }

    /** The index after the closing brace, or -1. */
    private static int end(String text, int from, boolean deferred) {
        char quote = 0;
        int depth = 1;
        for (int at = from; at < text.length(); at++) {
            char c = text.charAt(at);
            if (deferred && text.startsWith("${", at)) {
                return -1;
            } else if (quote != 0 && c == '\\') {
                at++;
            } else if (quote != 0) {
                quote = c == quote ? 0 : quote;
            } else if (c == '\'' || c == '"') {
                quote = c;
            } else if (c == '{') {
                depth++;
            } else if (c == '}' && --depth == 0) {
                return at + 1;
            }
        }
        return -1;
    }
}
