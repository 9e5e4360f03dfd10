package dev.ladle.sqoop.saved;

import static java.util.Map.entry;

import dev.ladle.connector.Argument;
import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagGroup;
import dev.ladle.connector.FlagValueType;
import dev.ladle.connector.HadoopGenericArguments;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.DelimiterEscapes;
import dev.ladle.sqoop.arguments.SqoopCommandParser;
import dev.ladle.sqoop.options.ArgumentSecrets;
import dev.ladle.sqoop.options.JdbcDriverProperties;
import dev.ladle.sqoop.options.TableFlags;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The names under which Sqoop stores a job's options. Its metastore holds them, and scripts look for them in {@code job
 * --show}.
 */
public final class SqoopJobProperties {
    private static final String PARAMETERS = "db.connect.params.";
    private static final String JAVA_TYPES = "map.column.java.";

    private static final String FILE_FORMAT = "hdfs.file.format";

    private static final Map<Flag, String> NAMES = Map.ofEntries(
            entry(Flag.CONNECT, "db.connect.string"),
            entry(Flag.USERNAME, "db.username"),
            entry(Flag.PASSWORD, "db.password"),
            entry(Flag.P, "db.require.password"),
            entry(Flag.PASSWORD_FILE, "db.password.file"),
            entry(Flag.PASSWORD_ALIAS, "db.password.alias"),
            entry(Flag.DRIVER, "jdbc.driver.class"),
            entry(Flag.CONNECTION_MANAGER, "connection.manager"),
            entry(Flag.RELAXED_ISOLATION, "relaxed.isolation"),
            entry(Flag.TABLE, "db.table"),
            entry(Flag.QUERY, "db.query"),
            entry(Flag.COLUMNS, "db.column.list"),
            entry(Flag.WHERE, "db.where.clause"),
            entry(Flag.SPLIT_BY, "db.split.column"),
            entry(Flag.SPLIT_LIMIT, "split.limit"),
            entry(Flag.BOUNDARY_QUERY, "db.query.boundary"),
            entry(Flag.FETCH_SIZE, "import.fetch.size"),
            entry(Flag.EXCLUDE_TABLES, "import.all_tables.exclude"),
            entry(Flag.INCREMENTAL, "incremental.mode"),
            entry(Flag.CHECK_COLUMN, "incremental.col"),
            entry(Flag.LAST_VALUE, "incremental.last.value"),
            entry(Flag.MERGE_KEY, "merge.key.col"),
            entry(Flag.TARGET_DIR, "hdfs.target.dir"),
            entry(Flag.WAREHOUSE_DIR, "hdfs.warehouse.dir"),
            entry(Flag.APPEND, "hdfs.append.dir"),
            entry(Flag.DELETE_TARGET_DIR, "hdfs.delete-target.dir"),
            entry(Flag.EXPORT_DIR, "export.source.dir"),
            entry(Flag.UPDATE_KEY, "export.update.col"),
            entry(Flag.UPDATE_MODE, "export.new.update"),
            entry(Flag.STAGING_TABLE, "db.export.staging.table"),
            entry(Flag.CLEAR_STAGING_TABLE, "db.clear.staging.table"),
            entry(Flag.CALL, "db.export.call"),
            entry(Flag.COMPRESS, "enable.compression"),
            entry(Flag.COMPRESSION_CODEC, "compression.codec"),
            entry(Flag.INLINE_LOB_LIMIT, "import.max.inline.lob.size"),
            entry(Flag.FIELDS_TERMINATED_BY, "codegen.output.delimiters.field"),
            entry(Flag.LINES_TERMINATED_BY, "codegen.output.delimiters.record"),
            entry(Flag.OPTIONALLY_ENCLOSED_BY, "codegen.output.delimiters.enclose"),
            entry(Flag.ESCAPED_BY, "codegen.output.delimiters.escape"),
            entry(Flag.NULL_STRING, "null.string"),
            entry(Flag.NULL_NON_STRING, "null.non-string"),
            entry(Flag.HIVE_DROP_IMPORT_DELIMS, "hive.drop.delims"),
            entry(Flag.HIVE_DELIMS_REPLACEMENT, "hive.delims.replacement"),
            entry(Flag.INPUT_FIELDS_TERMINATED_BY, "codegen.input.delimiters.field"),
            entry(Flag.INPUT_LINES_TERMINATED_BY, "codegen.input.delimiters.record"),
            entry(Flag.INPUT_OPTIONALLY_ENCLOSED_BY, "codegen.input.delimiters.enclose"),
            entry(Flag.INPUT_ESCAPED_BY, "codegen.input.delimiters.escape"),
            entry(Flag.INPUT_NULL_STRING, "input.null.string"),
            entry(Flag.INPUT_NULL_NON_STRING, "input.null.non-string"),
            entry(Flag.CLASS_NAME, "codegen.java.classname"),
            entry(Flag.PACKAGE_NAME, "codegen.java.packagename"),
            entry(Flag.JAR_FILE, "codegen.jar.file"),
            entry(Flag.OUTDIR, "codegen.output.dir"),
            entry(Flag.BINDIR, "codegen.compile.dir"),
            entry(Flag.NUM_MAPPERS, "mapreduce.num.mappers"),
            entry(Flag.MAPREDUCE_JOB_NAME, "mapreduce.job.name"),
            entry(Flag.NEW_DATA, "merge.new.path"),
            entry(Flag.ONTO, "merge.old.path"),
            entry(Flag.VERBOSE, "verbose"),
            entry(Flag.DIRECT, "direct.import"),
            entry(Flag.BATCH, "db.batch"),
            entry(Flag.AUTORESET_TO_ONE_MAPPER, "reset.onemapper"));

    /** Sqoop stores each of these as the optional quote character and a {@code .required} property. */
    private static final Map<Flag, Flag> REQUIRED_QUOTES = Map.of(
            Flag.ENCLOSED_BY, Flag.OPTIONALLY_ENCLOSED_BY, Flag.INPUT_ENCLOSED_BY, Flag.INPUT_OPTIONALLY_ENCLOSED_BY);

    private static final Map<Flag, String> FILE_FORMATS = Map.of(
            Flag.AS_TEXTFILE, "TextFile",
            Flag.AS_AVRODATAFILE, "AvroDataFile",
            Flag.AS_PARQUETFILE, "ParquetFile",
            Flag.AS_SEQUENCEFILE, "SequenceFile");

    private static final Map<String, String> MODES = Map.of(
            "append", "AppendRows",
            "lastmodified", "DateLastModified",
            "updateonly", "UpdateOnly",
            "allowinsert", "AllowInsert");

    /** What Sqoop stores for a flag that was not given, where that is not absence, {@code false} or {@code 0}. */
    private static final Map<Flag, String> DEFAULTS = Map.of(
            Flag.INCREMENTAL, "None",
            Flag.UPDATE_MODE, "UpdateOnly",
            Flag.NUM_MAPPERS, "4",
            Flag.FIELDS_TERMINATED_BY, "44",
            Flag.LINES_TERMINATED_BY, "10",
            Flag.INLINE_LOB_LIMIT, "16777216",
            Flag.SPLIT_LIMIT, "null",
            Flag.FETCH_SIZE, "null",
            Flag.OUTDIR, ".");

    private SqoopJobProperties() {}

    /** A command's options for display, with passwords masked. A flag that Sqoop does not store keeps its own name. */
    public static SortedMap<String, String> show(SqoopCommand command) {
        SortedMap<String, String> shown =
                new TreeMap<>(Map.of(FILE_FORMAT, "TextFile", "db.require.password", "false"));
        DEFAULTS.forEach((flag, value) -> shown.put(name(flag), value));
        command.generic().settings().forEach((name, value) -> shown.put(name, ArgumentSecrets.shown(name, value)));
        List<String> trailing = new ArrayList<>();
        command.flags().forEach((flag, value) -> {
            if (flag.equals(Flag.CONNECTION_PARAMS)) {
                JdbcDriverProperties.parse(value)
                        .forEach((name, text) -> shown.put(PARAMETERS + name, ArgumentSecrets.shown(name, text)));
            } else if (flag.equals(Flag.MAP_COLUMN_JAVA)) {
                TableFlags.javaTypes(command).forEach((column, type) -> shown.put(JAVA_TYPES + column, type));
            } else if (flag.group().equals(FlagGroup.TRAILING)) {
                trailing.addAll(flag.takesValue() ? List.of(flag.toString(), value) : List.of(flag.toString()));
            } else if (FILE_FORMATS.containsKey(flag)) {
                shown.put(FILE_FORMAT, FILE_FORMATS.get(flag));
            } else if (REQUIRED_QUOTES.containsKey(flag)) {
                shown.put(name(REQUIRED_QUOTES.get(flag)), stored(flag, value));
                shown.put(name(REQUIRED_QUOTES.get(flag)) + ".required", "true");
            } else {
                shown.put(name(flag), stored(flag, value));
            }
        });
        for (int index = 0; index < trailing.size(); index++) {
            shown.put("tool.arguments." + index, trailing.get(index));
        }
        return shown;
    }

    /** The command that Sqoop stored as these options. */
    public static SqoopCommand read(
            Tool tool, Map<String, String> options, Map<String, String> settings, ConnectorRegistry connectors) {
        List<String> trailing = new ArrayList<>(List.of("--"));
        for (int index = 0; options.containsKey("tool.arguments." + index); index++) {
            trailing.add(options.get("tool.arguments." + index));
        }
        SqoopCommand extra = SqoopCommandParser.parse(tool, Argument.numbered(trailing), connectors);
        Map<Flag, String> flags = new LinkedHashMap<>(extra.flags());
        for (Flag flag : connectors.flagsOf(tool)) {
            String name = flag.storedName().orElse(NAMES.get(flag));
            String value = name == null ? null : options.get(name);
            if (name != null && name.endsWith(".")) {
                putUnlessEmpty(flags, flag, pairs(nested(options, name)));
            } else if (value != null && !value.equals(unset(flag))) {
                flags.put(flag, typed(flag, value));
            }
        }
        REQUIRED_QUOTES.forEach((required, optional) -> {
            if (Boolean.parseBoolean(options.get(name(optional) + ".required"))) {
                flags.put(required, flags.getOrDefault(optional, DelimiterEscapes.spell('\0')));
                flags.remove(optional);
            }
        });
        FILE_FORMATS.forEach((flag, name) -> {
            if (name.equals(options.get(FILE_FORMAT))) {
                flags.put(flag, "");
            }
        });
        putUnlessEmpty(flags, Flag.CONNECTION_PARAMS, JdbcDriverProperties.spell(nested(options, PARAMETERS)));
        putUnlessEmpty(flags, Flag.MAP_COLUMN_JAVA, pairs(nested(options, JAVA_TYPES)));

        if (Boolean.parseBoolean(options.get("codegen.auto.compile.dir"))) {
            flags.remove(Flag.BINDIR);
        }
        flags.keySet().removeIf(flag -> !flag.belongsTo(tool));
        return new SqoopCommand(tool, HadoopGenericArguments.ofSettings(settings), flags, extra.trailing());
    }

    private static String name(Flag flag) {
        return flag.storedName().filter(name -> !name.endsWith(".")).orElse(NAMES.getOrDefault(flag, flag.name()));
    }

    private static @Nullable String unset(Flag flag) {
        return DEFAULTS.getOrDefault(
                flag, flag.type() == FlagValueType.CHAR ? "0" : flag.takesValue() ? null : "false");
    }

    private static String stored(Flag flag, String value) {
        return switch (flag.type()) {
            case NONE -> "true";
            case CHAR -> Integer.toString(DelimiterEscapes.character(flag, value));
            case INCREMENTAL_MODE, UPDATE_POLICY ->
                MODES.getOrDefault(value.strip().toLowerCase(Locale.ROOT), value);
            default -> ArgumentSecrets.shown(flag, value);
        };
    }

    private static String typed(Flag flag, String stored) {
        return switch (flag.type()) {
            case NONE -> "";
            case CHAR -> DelimiterEscapes.spell((char) Integer.parseInt(stored));
            case INCREMENTAL_MODE, UPDATE_POLICY ->
                MODES.entrySet().stream()
                        .filter(mode -> mode.getValue().equals(stored))
                        .map(Map.Entry::getKey)
                        .findFirst()
                        .orElseThrow(() -> new LadleException(name(flag) + " has the unknown value " + stored));
            default -> stored;
        };
    }

    private static Map<String, String> nested(Map<String, String> options, String prefix) {
        Map<String, String> nested = new TreeMap<>();
        options.forEach((name, value) -> {
            if (name.startsWith(prefix)) {
                nested.put(name.substring(prefix.length()), value);
            }
        });
        return nested;
    }

    private static String pairs(Map<String, String> types) {
        return types.entrySet().stream()
                .map(type -> type.getKey() + "=" + type.getValue())
                .collect(Collectors.joining(","));
    }

    private static void putUnlessEmpty(Map<Flag, String> flags, Flag flag, String value) {
        if (!value.isEmpty()) {
            flags.put(flag, value);
        }
    }
}
