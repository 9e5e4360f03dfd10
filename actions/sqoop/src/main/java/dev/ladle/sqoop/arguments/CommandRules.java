package dev.ladle.sqoop.arguments;

import static dev.ladle.sqoop.arguments.Flag.APPEND;
import static dev.ladle.sqoop.arguments.Flag.AS_AVRODATAFILE;
import static dev.ladle.sqoop.arguments.Flag.AS_PARQUETFILE;
import static dev.ladle.sqoop.arguments.Flag.AS_SEQUENCEFILE;
import static dev.ladle.sqoop.arguments.Flag.AS_TEXTFILE;
import static dev.ladle.sqoop.arguments.Flag.CALL;
import static dev.ladle.sqoop.arguments.Flag.CHECK_COLUMN;
import static dev.ladle.sqoop.arguments.Flag.CLASS_NAME;
import static dev.ladle.sqoop.arguments.Flag.CLEAR_STAGING_TABLE;
import static dev.ladle.sqoop.arguments.Flag.CONNECT;
import static dev.ladle.sqoop.arguments.Flag.CONNECTION;
import static dev.ladle.sqoop.arguments.Flag.CONNECTION_PARAMS;
import static dev.ladle.sqoop.arguments.Flag.CONNECTION_PARAM_FILE;
import static dev.ladle.sqoop.arguments.Flag.CREATE;
import static dev.ladle.sqoop.arguments.Flag.DELETE;
import static dev.ladle.sqoop.arguments.Flag.DELETE_TARGET_DIR;
import static dev.ladle.sqoop.arguments.Flag.DRIVER;
import static dev.ladle.sqoop.arguments.Flag.ENCLOSED_BY;
import static dev.ladle.sqoop.arguments.Flag.EXEC;
import static dev.ladle.sqoop.arguments.Flag.EXPORT_DIR;
import static dev.ladle.sqoop.arguments.Flag.HIVE_DELIMS_REPLACEMENT;
import static dev.ladle.sqoop.arguments.Flag.HIVE_DROP_IMPORT_DELIMS;
import static dev.ladle.sqoop.arguments.Flag.INCREMENTAL;
import static dev.ladle.sqoop.arguments.Flag.INPUT_ENCLOSED_BY;
import static dev.ladle.sqoop.arguments.Flag.INPUT_OPTIONALLY_ENCLOSED_BY;
import static dev.ladle.sqoop.arguments.Flag.JAR_FILE;
import static dev.ladle.sqoop.arguments.Flag.LIST;
import static dev.ladle.sqoop.arguments.Flag.LOGICAL_TYPES;
import static dev.ladle.sqoop.arguments.Flag.MAX_CONNECTIONS;
import static dev.ladle.sqoop.arguments.Flag.MAX_READERS;
import static dev.ladle.sqoop.arguments.Flag.MERGE_KEY;
import static dev.ladle.sqoop.arguments.Flag.NEW_DATA;
import static dev.ladle.sqoop.arguments.Flag.NUM_MAPPERS;
import static dev.ladle.sqoop.arguments.Flag.ONTO;
import static dev.ladle.sqoop.arguments.Flag.OPTIONALLY_ENCLOSED_BY;
import static dev.ladle.sqoop.arguments.Flag.P;
import static dev.ladle.sqoop.arguments.Flag.PACKAGE_NAME;
import static dev.ladle.sqoop.arguments.Flag.PASSWORD;
import static dev.ladle.sqoop.arguments.Flag.PASSWORD_ALIAS;
import static dev.ladle.sqoop.arguments.Flag.PASSWORD_FILE;
import static dev.ladle.sqoop.arguments.Flag.QUERY;
import static dev.ladle.sqoop.arguments.Flag.SHOW;
import static dev.ladle.sqoop.arguments.Flag.SPLIT_BY;
import static dev.ladle.sqoop.arguments.Flag.SQOOP2_RECORDS;
import static dev.ladle.sqoop.arguments.Flag.SQOOP_TYPES;
import static dev.ladle.sqoop.arguments.Flag.STAGING_TABLE;
import static dev.ladle.sqoop.arguments.Flag.TABLE;
import static dev.ladle.sqoop.arguments.Flag.TARGET_DIR;
import static dev.ladle.sqoop.arguments.Flag.UPDATE_KEY;
import static dev.ladle.sqoop.arguments.Flag.USERNAME;
import static dev.ladle.sqoop.arguments.Flag.VALIDATE;
import static dev.ladle.sqoop.arguments.Flag.WAREHOUSE_DIR;

import dev.ladle.engine.error.LadleException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Which flags a tool needs, and which go together. None of it needs a file or a database. */
public final class CommandRules {
    /** Flags that set the same thing, of which a command has at most one. */
    public static final List<List<Flag>> ALTERNATIVES = List.of(
            List.of(CONNECTION, CONNECT),
            List.of(CONNECTION, USERNAME),
            List.of(CONNECTION, DRIVER),
            List.of(CONNECTION, PASSWORD, PASSWORD_FILE, PASSWORD_ALIAS),
            List.of(CONNECTION, P, PASSWORD_FILE, PASSWORD_ALIAS),
            List.of(CONNECTION, CONNECTION_PARAM_FILE, CONNECTION_PARAMS),
            List.of(TABLE, QUERY, CALL),
            List.of(TARGET_DIR, WAREHOUSE_DIR),
            List.of(APPEND, DELETE_TARGET_DIR),
            List.of(LOGICAL_TYPES, SQOOP_TYPES),
            List.of(HIVE_DROP_IMPORT_DELIMS, HIVE_DELIMS_REPLACEMENT),
            List.of(CLASS_NAME, PACKAGE_NAME),
            List.of(Flag.CASSANDRA_PASSWORD, Flag.CASSANDRA_PASSWORD_FILE),
            List.of(Flag.CASSANDRA_COLUMN_MAPPING, Flag.CQL_COLUMN_MAPPING),
            List.of(CREATE, EXEC, SHOW, DELETE, LIST));

    /** Flags that set the same thing and that Sqoop lets stand together, the strongest first. */
    public static final List<List<Flag>> RANKED = List.of(
            List.of(P, PASSWORD),
            List.of(AS_PARQUETFILE, AS_AVRODATAFILE, AS_TEXTFILE, AS_SEQUENCEFILE),
            List.of(ENCLOSED_BY, OPTIONALLY_ENCLOSED_BY),
            List.of(INPUT_ENCLOSED_BY, INPUT_OPTIONALLY_ENCLOSED_BY));

    private static final List<List<Flag>> CONFLICTS = List.of(
            List.of(INCREMENTAL, DELETE_TARGET_DIR),
            List.of(INCREMENTAL, VALIDATE),
            List.of(STAGING_TABLE, UPDATE_KEY, CALL));

    /** Scripts that serve many tables pass these empty where a table has none. */
    private static final List<Flag> MAY_BE_BLANK = List.of(SPLIT_BY, Flag.BOUNDARY_QUERY);

    /** Sqoop 2's records have one spelling, in two kinds of file. */
    private static final Set<Flag> OTHER_RECORDS = Set.of(AS_AVRODATAFILE, AS_PARQUETFILE, JAR_FILE);

    private static final Set<FlagGroup> TOPICS_OF_OTHER_RECORDS =
            Set.of(FlagGroup.TEXT_OUT, FlagGroup.TEXT_IN, FlagGroup.HIVE, FlagGroup.HCATALOG);

    private static final int DEFAULT_MAPPERS = 4;

    public static final int MOST_MAPPERS = 10_000;

    private CommandRules() {}

    /** Refuses a command that cannot run, naming its first fault. */
    public static void check(SqoopCommand command) {
        UnsupportedFeatures.refuseAny(UnsupportedFeatures.in(command));
        checkValues(command);
        checkCombinations(command);
        checkCompleteness(command);
    }

    /** The parts into which an import's rows are divided. Sqoop takes {@code -m 0} for one. */
    public static int mappers(SqoopCommand command) {
        return (int) Math.max(
                1,
                command.number(NUM_MAPPERS).orElse(command.number(MAX_READERS).orElse(DEFAULT_MAPPERS)));
    }

    public static void checkValues(SqoopCommand command) {
        command.flags().forEach((flag, value) -> {
            if (!value.isBlank() || !MAY_BE_BLANK.contains(flag)) {
                flag.operand().check(flag, value);
            }
        });
        SqlServerRules.checkHints(command);
        checkRange(command, NUM_MAPPERS, 0, MOST_MAPPERS);
        checkRange(command, MAX_READERS, 1, MOST_MAPPERS);
        checkRange(command, MAX_CONNECTIONS, 1, Integer.MAX_VALUE);
        if (command.text(CONNECT)
                .filter(url -> !url.strip().startsWith("jdbc:"))
                .isPresent()) {
            throw new LadleException(CONNECT + " takes a JDBC URL, which starts with jdbc:");
        }
        if (command.tool() == Tool.IMPORT || command.tool() == Tool.CQL_IMPORT) {
            command.text(QUERY).ifPresent(CommandRules::checkQuery);
        }
    }

    public static void checkCombinations(SqoopCommand command) {
        ALTERNATIVES.forEach(flags -> atMostOne(command, flags));
        CONFLICTS.forEach(flags -> atMostOne(command, flags));
        HiveRules.checkCombinations(command);
        command.flags().keySet().stream()
                .filter(flag -> OTHER_RECORDS.contains(flag) || TOPICS_OF_OTHER_RECORDS.contains(flag.topic()))
                .forEach(flag -> exclude(command, SQOOP2_RECORDS, flag));
    }

    public static void checkCompleteness(SqoopCommand command) {
        if (CONNECT.belongsTo(command.tool())) {
            atLeastOne(command, CONNECT, CONNECTION);
        }
        if (Flag.CASSANDRA_TABLE.belongsTo(command.tool())) {
            atLeastOne(command, Flag.CASSANDRA_KEYSPACE);
            atLeastOne(command, Flag.CASSANDRA_TABLE);
        }
        switch (command.tool()) {
            case IMPORT, CQL_IMPORT -> checkImport(command);
            case CODEGEN -> atLeastOne(command, TABLE, QUERY);
            case CQL_EXPORT, CREATE_HIVE_TABLE -> atLeastOne(command, TABLE);
            case EVAL -> atLeastOne(command, QUERY);
            case EXPORT -> {
                atLeastOne(command, TABLE, CALL);
                atLeastOne(command, EXPORT_DIR, Flag.HCATALOG_TABLE);
            }
            case MERGE ->
                List.of(NEW_DATA, ONTO, TARGET_DIR, MERGE_KEY, JAR_FILE).forEach(flag -> atLeastOne(command, flag));
            case JOB -> checkJob(command);
            default -> {}
        }
        HiveRules.checkCompleteness(command);
        need(command, INCREMENTAL, CHECK_COLUMN);
        need(command, CHECK_COLUMN, INCREMENTAL);
        need(command, CLEAR_STAGING_TABLE, STAGING_TABLE);
        need(command, JAR_FILE, CLASS_NAME);
    }

    private static void checkRange(SqoopCommand command, Flag flag, long least, long most) {
        long number = command.number(flag).orElse(least);
        if (number < least || number > most) {
            throw new LadleException(flag + " takes a number " + (number > most ? "up to " + most : "from " + least)
                    + ", not " + number);
        }
    }

    private static void checkJob(SqoopCommand command) {
        atLeastOne(command, CREATE, EXEC, SHOW, DELETE, LIST);
        if (!command.has(CREATE)) {
            return;
        }
        if (command.trailing().isEmpty()) {
            throw new LadleException(CREATE + " needs a command to save, as in: job --create NAME -- import ...");
        }
        if (command.trailing().get(0).text().equals(Tool.JOB.toString())) {
            throw new LadleException("A saved job cannot hold a job command");
        }
    }

    private static void checkImport(SqoopCommand command) {
        atLeastOne(command, TABLE, QUERY);
        if (command.has(QUERY)
                && TARGET_DIR.belongsTo(command.tool())
                && !command.has(TARGET_DIR)
                && !HiveRules.applyTo(command)) {
            throw new LadleException(QUERY + " needs " + TARGET_DIR + ", as no table names the directory");
        }
        if (command.has(QUERY)
                && command.filled(SPLIT_BY).isEmpty()
                && !command.has(Flag.CASSANDRA_OVERWRITE_DUPLICATES)
                && mappers(command) > 1) {
            throw new LadleException(QUERY + " needs " + SPLIT_BY + " to run in parallel. Name a column, or add -m 1");
        }
    }

    private static void checkQuery(String query) {
        if (!query.contains("$CONDITIONS")) {
            throw new LadleException(QUERY + " must hold $CONDITIONS in its WHERE clause."
                    + " Between a shell's double quotes, write \\$CONDITIONS");
        }
        if (query.contains("\\$CONDITIONS")) {
            throw new LadleException(QUERY + " holds \\$CONDITIONS. The backslash is only for a shell's double quotes;"
                    + " remove it here");
        }
    }

    private static void atMostOne(SqoopCommand command, List<Flag> flags) {
        List<Flag> given = flags.stream().filter(command::has).toList();
        if (given.size() > 1) {
            throw new LadleException(given.get(0) + " and " + given.get(1) + " cannot be used together");
        }
    }

    private static void atLeastOne(SqoopCommand command, Flag... flags) {
        if (List.of(flags).stream().noneMatch(command::has)) {
            throw new LadleException(command.tool() + " needs "
                    + List.of(flags).stream().map(Flag::toString).collect(Collectors.joining(" or ")));
        }
    }

    static void exclude(SqoopCommand command, Flag flag, Flag... others) {
        for (Flag other : others) {
            atMostOne(command, List.of(flag, other));
        }
    }

    static void need(SqoopCommand command, Flag flag, Flag needed) {
        if (command.has(flag) && !command.has(needed)) {
            throw new LadleException(flag + " needs " + needed);
        }
    }
}
