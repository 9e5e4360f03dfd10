package dev.ladle.transfer.format;

import java.util.Optional;

/**
 * How rows are spelled in a text file. All values are final: escapes in the flags have been interpreted.
 *
 * @param quote the enclosing character; it counts only for {@link Quoting#OPTIONAL} and {@link Quoting#REQUIRED}
 * @param nullString stands for NULL in text columns
 * @param nullNonString stands for NULL in all other columns
 * @param hiveReplacement written in place of each line feed, carriage return and {@code \001} in text; empty to drop them
 */
public record TextDialect(
        char fieldDelimiter,
        char lineDelimiter,
        Quoting quoting,
        char quote,
        Optional<Character> escape,
        String nullString,
        String nullNonString,
        Optional<String> hiveReplacement) {
    public static final String DEFAULT_NULL = "null";

    public static TextDialect defaults() {
        return new TextDialect(
                ',', '\n', Quoting.UNSTATED, '"', Optional.empty(), DEFAULT_NULL, DEFAULT_NULL, Optional.empty());
    }

    public TextDialect withDelimiters(char field, char line) {
        return new TextDialect(field, line, quoting, quote, escape, nullString, nullNonString, hiveReplacement);
    }

    /** The character {@code \000} turns enclosing off. */
    public TextDialect withQuote(char character, boolean required) {
        Quoting stated = required ? Quoting.REQUIRED : Quoting.OPTIONAL;
        return withQuoting(character == 0 ? Quoting.NONE : stated, character, escape);
    }

    /** The character {@code \000} turns escaping off. */
    public TextDialect withEscape(char character) {
        return withQuoting(quoting, quote, character == 0 ? Optional.empty() : Optional.of(character));
    }

    private TextDialect withQuoting(Quoting when, char encloser, Optional<Character> escaper) {
        return new TextDialect(
                fieldDelimiter, lineDelimiter, when, encloser, escaper, nullString, nullNonString, hiveReplacement);
    }

    public TextDialect withNulls(String string, String nonString) {
        return new TextDialect(
                fieldDelimiter, lineDelimiter, quoting, quote, escape, string, nonString, hiveReplacement);
    }

    public TextDialect withHiveReplacement(String replacement) {
        return new TextDialect(
                fieldDelimiter,
                lineDelimiter,
                quoting,
                quote,
                escape,
                nullString,
                nullNonString,
                Optional.of(replacement));
    }

    /** Whether values get RFC 4180 quotes where they would be misread without. */
    public boolean csv() {
        return quoting == Quoting.UNSTATED && escape.isEmpty() && fieldDelimiter == ',';
    }

    boolean sameDelimiters(TextDialect other) {
        return fieldDelimiter == other.fieldDelimiter && lineDelimiter == other.lineDelimiter;
    }

    /** Whether both enclose and escape alike. */
    boolean sameQuoting(TextDialect other) {
        return quoting == other.quoting && quote == other.quote && escape.equals(other.escape);
    }

    boolean sameNulls(TextDialect other) {
        return nullString.equals(other.nullString) && nullNonString.equals(other.nullNonString);
    }

    /** Which fields are enclosed. */
    public enum Quoting {
        /** No flag was given. See {@link TextDialect#csv()}. */
        UNSTATED,
        NONE,
        /** Those that hold a delimiter. */
        OPTIONAL,
        REQUIRED
    }
}
