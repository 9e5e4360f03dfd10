package dev.ladle.sqoop.options;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.sqoop.arguments.DelimiterEscapes;
import dev.ladle.transfer.format.TextDialect;
import java.util.Optional;

/** The delimiter, enclosing, escaping and NULL flags. */
public final class TextFlags {
    private static final Side WRITING = new Side(
            Flag.FIELDS_TERMINATED_BY,
            Flag.LINES_TERMINATED_BY,
            Flag.ENCLOSED_BY,
            Flag.OPTIONALLY_ENCLOSED_BY,
            Flag.ESCAPED_BY,
            Flag.NULL_STRING,
            Flag.NULL_NON_STRING);
    private static final Side READING = new Side(
            Flag.INPUT_FIELDS_TERMINATED_BY,
            Flag.INPUT_LINES_TERMINATED_BY,
            Flag.INPUT_ENCLOSED_BY,
            Flag.INPUT_OPTIONALLY_ENCLOSED_BY,
            Flag.INPUT_ESCAPED_BY,
            Flag.INPUT_NULL_STRING,
            Flag.INPUT_NULL_NON_STRING);

    private TextFlags() {}

    /** The dialect for writing. {@code base} supplies the defaults. */
    public static TextDialect output(SqoopCommand command, TextDialect base) {
        TextDialect dialect = WRITING.over(base, command);
        if (command.has(Flag.MYSQL_DELIMITERS)) {
            dialect = dialect.withDelimiters(',', '\n').withQuote('\'', false).withEscape('\\');
        }
        if (command.has(Flag.HIVE_DROP_IMPORT_DELIMS)) {
            return dialect.withHiveReplacement("");
        }
        return command.text(Flag.HIVE_DELIMS_REPLACEMENT)
                .map(DelimiterEscapes::text)
                .map(dialect::withHiveReplacement)
                .orElse(dialect);
    }

    /**
     * The dialect for reading. Each input flag defaults to the matching output flag, so an import's flags also serve
     * its export.
     */
    public static TextDialect input(SqoopCommand command, TextDialect base) {
        return READING.over(output(command, base), command);
    }

    private record Side(
            Flag fields, Flag lines, Flag enclosed, Flag optionally, Flag escaped, Flag nullText, Flag nullOther) {
        TextDialect over(TextDialect base, SqoopCommand command) {
            TextDialect delimited = base.withDelimiters(
                            character(command, fields).orElse(base.fieldDelimiter()),
                            character(command, lines).orElse(base.lineDelimiter()))
                    .withNulls(
                            command.text(nullText).map(DelimiterEscapes::text).orElse(base.nullString()),
                            command.text(nullOther).map(DelimiterEscapes::text).orElse(base.nullNonString()));
            TextDialect quoted = character(command, enclosed)
                    .map(quote -> delimited.withQuote(quote, true))
                    .or(() -> character(command, optionally).map(quote -> delimited.withQuote(quote, false)))
                    .orElse(delimited);
            return character(command, escaped).map(quoted::withEscape).orElse(quoted);
        }

        private static Optional<Character> character(SqoopCommand command, Flag flag) {
            return command.text(flag).map(value -> DelimiterEscapes.character(flag, value));
        }
    }
}
