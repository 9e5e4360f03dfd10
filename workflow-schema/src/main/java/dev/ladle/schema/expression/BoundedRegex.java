package dev.ladle.schema.expression;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Runs a definition's regular expressions with a limit on their work, since one can backtrack for years. */
final class BoundedRegex {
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
