package dev.ladle.app.sqoop2.forms;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.arguments.Command;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.arguments.GenericArguments;
import dev.ladle.sqoop.arguments.Rules;
import dev.ladle.sqoop.arguments.Tool;
import dev.ladle.transfer.format.codec.Codec;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A job's forms as a client has filled them in, and the command that they stand for. */
public final class JobForm {
    private static final String PLACEHOLDER = "${CONDITIONS}";
    private static final String CONDITIONS = "$CONDITIONS";

    /** The inputs whose value is their flag's. */
    private static final Map<Input, Flag> FLAGS = Map.ofEntries(
            Map.entry(Input.SCHEMA, Flag.SCHEMA),
            Map.entry(Input.TABLE, Flag.TABLE),
            Map.entry(Input.COLUMNS, Flag.COLUMNS),
            Map.entry(Input.PARTITION_COLUMN, Flag.SPLIT_BY),
            Map.entry(Input.BOUNDARY_QUERY, Flag.BOUNDARY_QUERY),
            Map.entry(Input.STAGE_TABLE, Flag.STAGING_TABLE),
            Map.entry(Input.COMPRESSION, Flag.COMPRESSION_CODEC),
            Map.entry(Input.OUTPUT_DIRECTORY, Flag.TARGET_DIR),
            Map.entry(Input.INPUT_DIRECTORY, Flag.EXPORT_DIR),
            Map.entry(Input.EXTRACTORS, Flag.MAX_READERS),
            Map.entry(Input.LOADERS, Flag.NUM_MAPPERS));

    /** The choices that a flag without a value stands for. */
    private static final List<Choice> CHOICES = List.of(
            new Choice(Input.OUTPUT_FORMAT, "TEXT_FILE", Flag.AS_TEXTFILE),
            new Choice(Input.OUTPUT_FORMAT, "SEQUENCE_FILE", Flag.AS_SEQUENCEFILE),
            new Choice(Input.CLEAR_STAGE_TABLE, "true", Flag.CLEAR_STAGING_TABLE));

    private final Forms forms;
    private final Verdict verdict;
    private final Values values;
    private final Map<Flag, String> flags = new EnumMap<>(Map.of(Flag.SQOOP2_RECORDS, ""));
    private final Map<String, String> remarks = new HashMap<>();

    private record Choice(Input input, String value, Flag flag) {}

    /** Checks the forms, without a look at the database. */
    public JobForm(JsonNode job, String connection) {
        forms = switch (job.path("type").asText()) {
            case "IMPORT" -> Forms.IMPORT;
            case "EXPORT" -> Forms.EXPORT;
            default -> throw new LadleException("a job's type is IMPORT or EXPORT");
        };
        verdict = new Verdict(forms);
        values = forms.read(job, verdict);
        flags.put(Flag.CONNECTION, connection);
        forms.inputs().forEach(input -> values.filled(input).ifPresent(value -> take(input, value)));
        verdict.refuseIf(!values.has(Input.TABLE) && !values.has(Input.SQL), Input.TABLE, "Name a table, or give SQL");
        verdict.refuseIf(values.has(Input.TABLE) && values.has(Input.SQL), Input.SQL, "Give a table or SQL, not both");
        for (Input input : List.of(Input.EXTRACTORS, Input.LOADERS)) {
            verdict.refuseIf(
                    values.filled(input).map(Integer::parseInt).orElse(1) > Rules.MOST_MAPPERS,
                    input,
                    "This takes a number up to " + Rules.MOST_MAPPERS);
        }
        if (forms == Forms.IMPORT) {
            checkImport();
        } else {
            checkExport();
        }
        verdict.proceed(() -> Rules.check(command()));
    }

    /** Puts the type and forms into a job's JSON. */
    public static ObjectNode write(Command command, Map<String, String> remarks, ObjectNode job) {
        Forms forms = command.tool() == Tool.IMPORT ? Forms.IMPORT : Forms.EXPORT;
        Map<Input, String> texts = new EnumMap<>(Input.class);
        forms.inputs()
                .forEach(input ->
                        Optional.ofNullable(remarks.get(input.key())).ifPresent(value -> texts.put(input, value)));
        FLAGS.forEach((input, flag) -> command.text(flag).ifPresent(value -> texts.put(input, value)));
        CHOICES.stream()
                .filter(choice -> command.has(choice.flag()))
                .forEach(choice -> texts.put(choice.input(), choice.value()));
        command.text(Flag.QUERY).ifPresent(sql -> texts.put(Input.SQL, sql.replace(CONDITIONS, PLACEHOLDER)));
        return forms.write(new Values(texts, Map.of()), job.put("type", forms.name()));
    }

    public Verdict verdict() {
        return verdict;
    }

    /** Only for forms that are acceptable. */
    public Command command() {
        return new Command(forms == Forms.IMPORT ? Tool.IMPORT : Tool.EXPORT, GenericArguments.NONE, flags, List.of());
    }

    /** What was filled in and needs no flag, by input. It is kept only to be shown again. */
    public Map<String, String> remarks() {
        return Map.copyOf(remarks);
    }

    private void take(Input input, String value) {
        Flag flag = FLAGS.get(input);
        Optional<Choice> chosen = CHOICES.stream()
                .filter(choice -> choice.input() == input && choice.value().equals(value))
                .findFirst();
        if (flag != null) {
            flags.put(flag, value);
        } else if (chosen.isPresent()) {
            flags.put(chosen.get().flag(), "");
        } else if (input != Input.SQL) {
            remarks.put(input.key(), value);
        }
    }

    private void checkImport() {
        verdict.refuseIf(!values.has(Input.OUTPUT_DIRECTORY), Input.OUTPUT_DIRECTORY, "Name the directory to write");
        values.filled(Input.COMPRESSION).ifPresent(codec -> verdict.check(Input.COMPRESSION, () -> Codec.named(codec)));
        values.filled(Input.SQL).ifPresent(sql -> {
            flags.put(Flag.QUERY, sql.replace(PLACEHOLDER, CONDITIONS));
            verdict.refuseIf(
                    !sql.contains(PLACEHOLDER), Input.SQL, "The query's WHERE clause must hold " + PLACEHOLDER);
            verdict.refuseIf(values.has(Input.SCHEMA), Input.SCHEMA, "With SQL, name the schema in the query");
            verdict.refuseIf(
                    !values.has(Input.PARTITION_COLUMN) && Rules.mappers(command()) > 1,
                    Input.PARTITION_COLUMN,
                    "A query needs a column to divide its rows by, unless it has one extractor and one loader");
        });
    }

    private void checkExport() {
        verdict.refuseIf(!values.has(Input.INPUT_DIRECTORY), Input.INPUT_DIRECTORY, "Name the directory to load");
        verdict.refuseIf(
                flags.containsKey(Flag.CLEAR_STAGING_TABLE) && !values.has(Input.STAGE_TABLE),
                Input.CLEAR_STAGE_TABLE,
                "There is no stage table to clear");
        values.filled(Input.SQL)
                .ifPresent(sql -> verdict.check(Input.SQL, () -> {
                    PlainInsert insert = PlainInsert.of(sql);
                    verdict.refuseIf(
                            values.has(Input.COLUMNS), Input.COLUMNS, "With SQL, name the columns in the statement");
                    verdict.warn(Input.SQL, "The statement is kept as its table and columns");
                    flags.put(Flag.TABLE, insert.table());
                    insert.columns().ifPresent(columns -> flags.put(Flag.COLUMNS, columns));
                }));
    }
}
