package dev.ladle.sqoop.options;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.Settings;
import dev.ladle.sqoop.arguments.DelimiterEscapes;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.format.TypeMode;
import dev.ladle.transfer.format.codec.Codec;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;

/** The flags and settings that choose a file format, its codec, its types and its delimiters. */
public final class FormatFlags {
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

    private FormatFlags() {}

    public static FormatOptions of(SqoopCommand command, TextDialect text, Settings settings, ZoneId zone) {
        boolean compress = command.has(Flag.COMPRESS)
                || command.has(Flag.COMPRESSION_CODEC)
                || settings.flag(
                        "mapreduce.output.fileoutputformat.compress", settings.flag("mapred.output.compress", false));
        return new FormatOptions(
                format(command, settings),
                compress,
                command.text(Flag.COMPRESSION_CODEC)
                        .or(() -> hadoopCodec(settings).filter(name -> compress))
                        .map(String::strip)
                        .map(Codec::named),
                text,
                types(command, settings),
                settings.flag("sqoop.avro.logical_types.decimal.enable", false),
                className(command),
                command.number(Flag.INLINE_LOB_LIMIT).orElse(FormatOptions.DEFAULT_INLINE_LOB_LIMIT),
                zone);
    }

    private static Optional<String> hadoopCodec(Settings settings) {
        return settings.text("mapreduce.output.fileoutputformat.compress.codec")
                .or(() -> settings.text("mapred.output.compression.codec"));
    }

    private static String format(SqoopCommand command, Settings settings) {
        if (command.has(Flag.SQOOP2_RECORDS)) {
            boolean sequence = command.has(Flag.AS_SEQUENCEFILE) && !command.has(Flag.AS_TEXTFILE);
            return sequence ? FormatOptions.SQOOP2_SEQUENCE : FormatOptions.SQOOP2_TEXT;
        }
        if (command.has(Flag.AS_PARQUETFILE)) {
            return FormatOptions.PARQUET;
        }
        if (command.has(Flag.AS_AVRODATAFILE)) {
            return FormatOptions.AVRO;
        }
        if (command.has(Flag.AS_TEXTFILE)) {
            return FormatOptions.TEXT;
        }
        return command.has(Flag.AS_SEQUENCEFILE)
                ? FormatOptions.SEQUENCE
                : settings.text("ladle.format").orElse(FormatOptions.TEXT);
    }

    public static TypeMode types(SqoopCommand command, Settings settings) {
        if (command.has(Flag.LOGICAL_TYPES)) {
            return TypeMode.LOGICAL;
        }
        if (command.has(Flag.SQOOP_TYPES)) {
            return TypeMode.SQOOP;
        }
        String mode = settings.text("ladle.types").orElse("default");
        return switch (mode.toLowerCase(Locale.ROOT)) {
            case "default" -> TypeMode.DEFAULT;
            case "logical" -> TypeMode.LOGICAL;
            case "sqoop" -> TypeMode.SQOOP;
            default -> throw new LadleException("ladle.types must be logical, sqoop or default, not '" + mode + "'");
        };
    }

    private static Optional<String> className(SqoopCommand command) {
        return command.text(Flag.CLASS_NAME)
                .or(() -> command.text(Flag.PACKAGE_NAME)
                        .map(name -> name + "." + command.text(Flag.TABLE).orElse("QueryResult")));
    }

    /** The dialect for writing. {@code base} supplies the defaults. */
    public static TextDialect outputDialect(SqoopCommand command, TextDialect base) {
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
    public static TextDialect inputDialect(SqoopCommand command, TextDialect base) {
        return READING.over(outputDialect(command, base), command);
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
