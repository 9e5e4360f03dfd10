package dev.ladle.app.sqoop2.forms;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.sqoop2.forms.Sqoop2FormCatalog.FormValues;
import dev.ladle.connector.Flag;
import dev.ladle.connector.HadoopGenericArguments;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.SqoopFlagRules;
import dev.ladle.transfer.format.codec.Codec;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A job's forms as a client has filled them in, and the command that they stand for. */
public final class Sqoop2JobForm {
    private static final String PLACEHOLDER = "${CONDITIONS}";
    private static final String CONDITIONS = "$CONDITIONS";

    /** The inputs whose value is their flag's. */
    private static final Map<Sqoop2FormInput, Flag> FLAGS = Map.ofEntries(
            Map.entry(Sqoop2FormInput.SCHEMA, Flag.SCHEMA),
            Map.entry(Sqoop2FormInput.TABLE, Flag.TABLE),
            Map.entry(Sqoop2FormInput.COLUMNS, Flag.COLUMNS),
            Map.entry(Sqoop2FormInput.PARTITION_COLUMN, Flag.SPLIT_BY),
            Map.entry(Sqoop2FormInput.BOUNDARY_QUERY, Flag.BOUNDARY_QUERY),
            Map.entry(Sqoop2FormInput.STAGE_TABLE, Flag.STAGING_TABLE),
            Map.entry(Sqoop2FormInput.COMPRESSION, Flag.COMPRESSION_CODEC),
            Map.entry(Sqoop2FormInput.OUTPUT_DIRECTORY, Flag.TARGET_DIR),
            Map.entry(Sqoop2FormInput.INPUT_DIRECTORY, Flag.EXPORT_DIR),
            Map.entry(Sqoop2FormInput.EXTRACTORS, Flag.MAX_READERS),
            Map.entry(Sqoop2FormInput.LOADERS, Flag.NUM_MAPPERS));

    /** The choices that a flag without a value stands for. */
    private static final List<Choice> CHOICES = List.of(
            new Choice(Sqoop2FormInput.OUTPUT_FORMAT, "TEXT_FILE", Flag.AS_TEXTFILE),
            new Choice(Sqoop2FormInput.OUTPUT_FORMAT, "SEQUENCE_FILE", Flag.AS_SEQUENCEFILE),
            new Choice(Sqoop2FormInput.CLEAR_STAGE_TABLE, "true", Flag.CLEAR_STAGING_TABLE));

    private final Sqoop2FormCatalog forms;
    private final Sqoop2FormValidation verdict;
    private final FormValues values;
    private final Map<Flag, String> flags = new LinkedHashMap<>(Map.of(Flag.SQOOP2_RECORDS, ""));
    private final Map<String, String> remarks = new HashMap<>();

    private record Choice(Sqoop2FormInput input, String value, Flag flag) {}

    /** Checks the forms, without a look at the database. */
    public Sqoop2JobForm(JsonNode job, String connection) {
        forms = switch (job.path("type").asText()) {
            case "IMPORT" -> Sqoop2FormCatalog.IMPORT;
            case "EXPORT" -> Sqoop2FormCatalog.EXPORT;
            default -> throw new LadleException("a job's type is IMPORT or EXPORT");
        };
        verdict = new Sqoop2FormValidation(forms);
        values = forms.read(job, verdict);
        flags.put(Flag.CONNECTION, connection);
        forms.inputs().forEach(input -> values.filled(input).ifPresent(value -> take(input, value)));
        verdict.refuseIf(
                !values.has(Sqoop2FormInput.TABLE) && !values.has(Sqoop2FormInput.SQL),
                Sqoop2FormInput.TABLE,
                "Name a table, or give SQL");
        verdict.refuseIf(
                values.has(Sqoop2FormInput.TABLE) && values.has(Sqoop2FormInput.SQL),
                Sqoop2FormInput.SQL,
                "Give a table or SQL, not both");
        for (Sqoop2FormInput input : List.of(Sqoop2FormInput.EXTRACTORS, Sqoop2FormInput.LOADERS)) {
            verdict.refuseIf(
                    values.filled(input).map(Integer::parseInt).orElse(1) > SqoopFlagRules.MOST_MAPPERS,
                    input,
                    "This takes a number up to " + SqoopFlagRules.MOST_MAPPERS);
        }
        if (forms == Sqoop2FormCatalog.IMPORT) {
            checkImport();
        } else {
            checkExport();
        }
        verdict.proceed(() -> SqoopFlagRules.check(command(), ConnectorRegistry.STANDARD));
    }

    /** Puts the type and forms into a job's JSON. */
    public static ObjectNode write(SqoopCommand command, Map<String, String> remarks, ObjectNode job) {
        Sqoop2FormCatalog forms = command.runs(Tool.IMPORT) ? Sqoop2FormCatalog.IMPORT : Sqoop2FormCatalog.EXPORT;
        Map<Sqoop2FormInput, String> texts = new EnumMap<>(Sqoop2FormInput.class);
        forms.inputs()
                .forEach(input ->
                        Optional.ofNullable(remarks.get(input.key())).ifPresent(value -> texts.put(input, value)));
        FLAGS.forEach((input, flag) -> command.text(flag).ifPresent(value -> texts.put(input, value)));
        CHOICES.stream()
                .filter(choice -> command.has(choice.flag()))
                .forEach(choice -> texts.put(choice.input(), choice.value()));
        command.text(Flag.QUERY).ifPresent(sql -> texts.put(Sqoop2FormInput.SQL, sql.replace(CONDITIONS, PLACEHOLDER)));
        return forms.write(new FormValues(texts, Map.of()), job.put("type", forms.name()));
    }

    public Sqoop2FormValidation verdict() {
        return verdict;
    }

    /** Only for forms that are acceptable. */
    public SqoopCommand command() {
        return new SqoopCommand(
                forms == Sqoop2FormCatalog.IMPORT ? Tool.IMPORT : Tool.EXPORT,
                HadoopGenericArguments.NONE,
                flags,
                List.of());
    }

    /** What was filled in and needs no flag, by input. It is kept only to be shown again. */
    public Map<String, String> remarks() {
        return Map.copyOf(remarks);
    }

    private void take(Sqoop2FormInput input, String value) {
        Flag flag = FLAGS.get(input);
        Optional<Choice> chosen = CHOICES.stream()
                .filter(choice -> choice.input() == input && choice.value().equals(value))
                .findFirst();
        if (flag != null) {
            flags.put(flag, value);
        } else if (chosen.isPresent()) {
            flags.put(chosen.get().flag(), "");
        } else if (input != Sqoop2FormInput.SQL) {
            remarks.put(input.key(), value);
        }
    }

    private void checkImport() {
        verdict.refuseIf(
                !values.has(Sqoop2FormInput.OUTPUT_DIRECTORY),
                Sqoop2FormInput.OUTPUT_DIRECTORY,
                "Name the directory to write");
        values.filled(Sqoop2FormInput.COMPRESSION)
                .ifPresent(codec -> verdict.check(Sqoop2FormInput.COMPRESSION, () -> Codec.named(codec)));
        values.filled(Sqoop2FormInput.SQL).ifPresent(sql -> {
            flags.put(Flag.QUERY, sql.replace(PLACEHOLDER, CONDITIONS));
            verdict.refuseIf(
                    !sql.contains(PLACEHOLDER),
                    Sqoop2FormInput.SQL,
                    "The query's WHERE clause must hold " + PLACEHOLDER);
            verdict.refuseIf(
                    values.has(Sqoop2FormInput.SCHEMA),
                    Sqoop2FormInput.SCHEMA,
                    "With SQL, name the schema in the query");
            verdict.refuseIf(
                    !values.has(Sqoop2FormInput.PARTITION_COLUMN) && command().mappers() > 1,
                    Sqoop2FormInput.PARTITION_COLUMN,
                    "A query needs a column to divide its rows by, unless it has one extractor and one loader");
        });
    }

    private void checkExport() {
        verdict.refuseIf(
                !values.has(Sqoop2FormInput.INPUT_DIRECTORY),
                Sqoop2FormInput.INPUT_DIRECTORY,
                "Name the directory to load");
        verdict.refuseIf(
                flags.containsKey(Flag.CLEAR_STAGING_TABLE) && !values.has(Sqoop2FormInput.STAGE_TABLE),
                Sqoop2FormInput.CLEAR_STAGE_TABLE,
                "There is no stage table to clear");
        values.filled(Sqoop2FormInput.SQL)
                .ifPresent(sql -> verdict.check(Sqoop2FormInput.SQL, () -> {
                    PlainInsert insert = PlainInsert.of(sql);
                    verdict.refuseIf(
                            values.has(Sqoop2FormInput.COLUMNS),
                            Sqoop2FormInput.COLUMNS,
                            "With SQL, name the columns in the statement");
                    verdict.warn(Sqoop2FormInput.SQL, "The statement is kept as its table and columns");
                    flags.put(Flag.TABLE, insert.table());
                    insert.columns().ifPresent(columns -> flags.put(Flag.COLUMNS, columns));
                }));
    }

    /** An export's statement, if all that it does is to put each field into a column. */
    private record PlainInsert(String table, Optional<String> columns) {
        private static final Pattern INSERT = Pattern.compile(
                "(?i)INSERT\\s++INTO\\s++((?:[^\\s(\"`]++|\"[^\"]++\"|`[^`]++`){1,9}+)\\s*+(?:\\(([^()]++)\\)\\s*+)?"
                        + "VALUES\\s*+\\(([?,\\s]++)\\)\\s*+;?");

        static PlainInsert of(String sql) {
            Matcher insert = INSERT.matcher(sql);
            if (!insert.matches()) {
                throw new LadleException("An export's SQL must have the form INSERT INTO table (columns) VALUES (?, ?)."
                        + " For other statements, save a job with 'sqoop export --update-key' or '--call'");
            }
            Optional<String> columns = Optional.ofNullable(insert.group(2)).map(String::strip);
            long marks = insert.group(3).chars().filter(mark -> mark == '?').count();
            if (columns.filter(list -> list.split(",", -1).length != marks).isPresent()) {
                throw new LadleException("The statement needs one ? for each of its columns");
            }
            return new PlainInsert(insert.group(1), columns);
        }
    }
}
