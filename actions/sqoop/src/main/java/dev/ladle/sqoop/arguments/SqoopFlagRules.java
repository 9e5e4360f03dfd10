package dev.ladle.sqoop.arguments;

import dev.ladle.connector.CommandCheck;
import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagGroup;
import dev.ladle.connector.FlagValueType;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.connector.TransferConnector;
import dev.ladle.engine.error.LadleException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which flags a tool needs, and which go together. None of it needs a file or a database. */
public final class SqoopFlagRules {
    private static final Pattern PASTED = Pattern.compile("[\\u00A0\\u2010-\\u201F\\u202F]");

    /** Flags that set the same thing, of which a command has at most one. */
    private static final List<List<Flag>> ALTERNATIVES = List.of(
            List.of(Flag.CONNECTION, Flag.CONNECT),
            List.of(Flag.CONNECTION, Flag.USERNAME),
            List.of(Flag.CONNECTION, Flag.DRIVER),
            List.of(Flag.CONNECTION, Flag.PASSWORD, Flag.PASSWORD_FILE, Flag.PASSWORD_ALIAS),
            List.of(Flag.CONNECTION, Flag.P, Flag.PASSWORD_FILE, Flag.PASSWORD_ALIAS),
            List.of(Flag.CONNECTION, Flag.CONNECTION_PARAM_FILE, Flag.CONNECTION_PARAMS),
            List.of(Flag.TABLE, Flag.QUERY, Flag.CALL),
            List.of(Flag.TARGET_DIR, Flag.WAREHOUSE_DIR),
            List.of(Flag.APPEND, Flag.DELETE_TARGET_DIR),
            List.of(Flag.LOGICAL_TYPES, Flag.SQOOP_TYPES),
            List.of(Flag.HIVE_DROP_IMPORT_DELIMS, Flag.HIVE_DELIMS_REPLACEMENT),
            List.of(Flag.CLASS_NAME, Flag.PACKAGE_NAME),
            List.of(Flag.CREATE, Flag.EXEC, Flag.UPDATE, Flag.SHOW, Flag.DELETE, Flag.LIST));

    /** Flags that set the same thing and that Sqoop lets stand together, the strongest first. */
    private static final List<List<Flag>> RANKED = List.of(
            List.of(Flag.P, Flag.PASSWORD),
            List.of(Flag.AS_PARQUETFILE, Flag.AS_AVRODATAFILE, Flag.AS_TEXTFILE, Flag.AS_SEQUENCEFILE),
            List.of(Flag.ENCLOSED_BY, Flag.OPTIONALLY_ENCLOSED_BY),
            List.of(Flag.INPUT_ENCLOSED_BY, Flag.INPUT_OPTIONALLY_ENCLOSED_BY));

    private static final List<List<Flag>> CONFLICTS = List.of(
            List.of(Flag.INCREMENTAL, Flag.DELETE_TARGET_DIR),
            List.of(Flag.INCREMENTAL, Flag.VALIDATE),
            List.of(Flag.TARGET_DIR, Flag.JOB_NAME),
            List.of(Flag.STAGING_TABLE, Flag.UPDATE_KEY, Flag.CALL));

    /** A script that serves many tables passes these empty for a table that does not need them. */
    private static final List<Flag> MAY_BE_BLANK = List.of(Flag.SPLIT_BY, Flag.BOUNDARY_QUERY);

    /** Sqoop 2 writes records in one fixed way, as text or SequenceFiles, so no flag may ask for another. */
    private static final Set<Flag> OTHER_RECORDS = Set.of(Flag.AS_AVRODATAFILE, Flag.AS_PARQUETFILE, Flag.JAR_FILE);

    private static final Set<FlagGroup> GROUPS_OF_OTHER_RECORDS = Set.of(FlagGroup.TEXT_OUT, FlagGroup.TEXT_IN);

    public static final int MOST_MAPPERS = 10_000;

    private final SqoopCommand command;
    private final ConnectorRegistry connectors;
    private final CommandCheck check;

    private SqoopFlagRules(SqoopCommand command, ConnectorRegistry connectors, boolean complete) {
        this.command = command;
        this.connectors = connectors;
        this.check = new CommandCheck(command, complete);
    }

    /** Refuses a command that cannot run, naming its first fault. Returns the warnings for one that can. */
    public static List<String> check(SqoopCommand command, ConnectorRegistry connectors) {
        UnsupportedFeatures.refuseAny(UnsupportedFeatures.in(command));
        return checkFlags(command, connectors, true);
    }

    /**
     * As {@link #check}, but lets unsupported features pass.
     *
     * @param complete whether a flag that is absent is really missing
     */
    public static List<String> checkFlags(SqoopCommand command, ConnectorRegistry connectors, boolean complete) {
        SqoopFlagRules rules = new SqoopFlagRules(command, connectors, complete);
        rules.checkValues();
        rules.checkCombinations();
        rules.checkIncrementalMode();
        if (complete) {
            rules.checkCompleteness();
        }
        rules.checkReplacement();
        rules.collectWarnings();
        connectors.connectors().forEach(connector -> connector.check(rules.check));
        return rules.check.warnings();
    }

    /** Checks only that each value is of its flag's kind. */
    public static void checkValues(SqoopCommand command, ConnectorRegistry connectors) {
        new SqoopFlagRules(command, connectors, false).checkValues();
    }

    /** Each list holds flags that set the same thing, so that one of them overrides all others in a saved job. */
    public static List<List<Flag>> interchangeable(ConnectorRegistry connectors) {
        return Stream.of(ALTERNATIVES, RANKED, connectors.alternatives())
                .flatMap(List::stream)
                .toList();
    }

    private void checkValues() {
        command.flags().forEach((flag, value) -> {
            if (!value.isBlank() || !MAY_BE_BLANK.contains(flag)) {
                checkValue(flag, value);
            }
        });
        SqlServerFlagRules.checkHints(command);
        checkRange(Flag.NUM_MAPPERS, 0, MOST_MAPPERS);
        checkRange(Flag.MAX_READERS, 1, MOST_MAPPERS);
        checkRange(Flag.MAX_CONNECTIONS, 1, Integer.MAX_VALUE);
        command.text(Flag.TARGET_FILE_SIZE).ifPresent(FileSizes::parse);
        if (command.has(Flag.CONNECT) && !command.required(Flag.CONNECT).strip().startsWith("jdbc:")) {
            throw new LadleException(Flag.CONNECT + " takes a JDBC URL, which starts with jdbc:");
        }
        if (command.tool().kind() == Tool.Kind.IMPORTS) {
            command.text(Flag.QUERY).ifPresent(SqoopFlagRules::checkQuery);
        }
    }

    private static void checkValue(Flag flag, String value) {
        FlagValueType type = flag.type();
        if (type == FlagValueType.NONE || type == FlagValueType.TEXT || type == FlagValueType.SECRET) {
            return;
        }
        boolean list = type == FlagValueType.LIST || type == FlagValueType.COLUMN;
        if (type == FlagValueType.CHAR) {
            DelimiterEscapes.character(flag, value);
        } else if (value.isBlank() || (list && SqoopCommand.items(value).isEmpty())) {
            throw new LadleException(flag + " has an empty value. Is a variable unset?");
        } else if (type == FlagValueType.NUMBER && !value.strip().matches("[-+]?\\d{1,18}")) {
            throw new LadleException(flag + " takes a whole number, not '" + value + "'");
        } else if (!type.choices().isEmpty()
                && !type.choices().contains(value.strip().toLowerCase(Locale.ROOT))) {
            throw new LadleException(flag + " takes " + String.join(" or ", type.choices()) + ", not '" + value + "'");
        }
    }

    private void checkCombinations() {
        Stream.of(ALTERNATIVES, connectors.alternatives(), CONFLICTS)
                .flatMap(List::stream)
                .forEach(check::atMostOne);
        command.flags().keySet().stream()
                .filter(flag -> OTHER_RECORDS.contains(flag) || GROUPS_OF_OTHER_RECORDS.contains(flag.group()))
                .forEach(flag -> check.exclude(Flag.SQOOP2_RECORDS, flag));
    }

    private void checkIncrementalMode() {
        boolean all = command.runs(Tool.IMPORT_ALL_TABLES);
        boolean log = command.chooses(Flag.INCREMENTAL, "log");
        boolean auto = command.chooses(Flag.INCREMENTAL, "auto");
        if (auto && !all) {
            throw new LadleException(Flag.INCREMENTAL + " auto is only for " + Tool.IMPORT_ALL_TABLES);
        }
        if (all && command.has(Flag.INCREMENTAL) && !log && !auto) {
            throw new LadleException(Tool.IMPORT_ALL_TABLES + " takes " + Flag.INCREMENTAL
                    + " auto or log, since each table has a check column of its own");
        }
        if (all && command.has(Flag.APPEND) && !log) {
            throw new LadleException(
                    Tool.IMPORT_ALL_TABLES + " takes " + Flag.APPEND + " only with " + Flag.INCREMENTAL + " log");
        }
        if (log && !all && !command.runs(Tool.IMPORT)) {
            throw new LadleException(command.tool() + " does not take " + Flag.INCREMENTAL + " log");
        }
        for (Flag flag : List.of(
                Flag.CHECK_COLUMN,
                Flag.LAST_VALUE,
                Flag.QUERY,
                Flag.BOUNDARY_QUERY,
                Flag.VALIDATE,
                Flag.RELAXED_ISOLATION)) {
            if (log && command.has(flag)) {
                throw new LadleException(Flag.INCREMENTAL + " log and " + flag + " cannot be used together");
            }
        }
    }

    private void checkReplacement() {
        check.exclude(Flag.REPLACE_ROWS, Flag.INCREMENTAL, Flag.MERGE_KEY, Flag.APPEND, Flag.UPDATE_KEY, Flag.CALL);
        if (command.tool().kind() == Tool.Kind.EXPORTS) {
            check.need(Flag.WHERE, Flag.REPLACE_ROWS);
            if (command.has(Flag.WHERE) && command.filled(Flag.WHERE).isEmpty()) {
                throw new LadleException(
                        Flag.WHERE + " has an empty value, and all rows would go. Is a variable unset?");
            }
        }
    }

    private void checkCompleteness() {
        Tool tool = command.tool();
        Optional<TransferConnector> connector = connectors.handling(command);
        requireOne(Flag.CONNECT, Flag.CONNECTION);
        if (tool.equals(Tool.MERGE)) {
            List.of(Flag.NEW_DATA, Flag.ONTO, Flag.TARGET_DIR, Flag.MERGE_KEY).forEach(check::atLeastOne);
        } else if (tool.equals(Tool.COMPACT)) {
            if (connector.isEmpty()) {
                check.atLeastOne(Flag.TARGET_DIR, Flag.JOB_NAME);
            }
        } else if (tool.equals(Tool.JOB)) {
            checkJob();
        } else {
            requireOne(Flag.TABLE, Flag.QUERY, Flag.CALL);
        }
        if (connector.isEmpty() && Flag.EXPORT_DIR.belongsTo(tool)) {
            requireOne(Flag.EXPORT_DIR);
        }
        if (command.has(Flag.QUERY) && tool.kind() == Tool.Kind.IMPORTS) {
            if (connector.isEmpty() && !command.has(Flag.TARGET_DIR)) {
                throw new LadleException(
                        Flag.QUERY + " needs " + Flag.TARGET_DIR + ", as no table names the directory");
            }
            SqoopCommand implied =
                    connector.map(own -> own.withImpliedFlags(command)).orElse(command);
            if (command.filled(Flag.SPLIT_BY).isEmpty() && implied.mappers() > 1) {
                throw new LadleException(
                        Flag.QUERY + " needs " + Flag.SPLIT_BY + " to run in parallel. Name a column, or add -m 1");
            }
        }
        if (tool.kind() != Tool.Kind.EXPORTS && !replacesAndMergesRows()) {
            check.need(Flag.REPLACE_ROWS, Flag.TARGET_CONNECTION);
        }
        if (tool.kind() != Tool.Kind.IMPORTS && connector.isEmpty()) {
            // These tools take it only as the place of a connector's tables.
            check.exclude(Flag.WAREHOUSE_DIR, Flag.EXPORT_DIR, Flag.JOB_NAME);
        }
        if (!command.chooses(Flag.INCREMENTAL, "log") && !command.chooses(Flag.INCREMENTAL, "auto")) {
            check.need(Flag.INCREMENTAL, Flag.CHECK_COLUMN);
        }
        check.need(Flag.CHECK_COLUMN, Flag.INCREMENTAL);
        if (!command.chooses(Flag.INCREMENTAL, "auto")) {
            check.need(Flag.JSON, Flag.DRY_RUN);
        }
        check.need(Flag.CLEAR_STAGING_TABLE, Flag.STAGING_TABLE);
        check.need(Flag.JAR_FILE, Flag.CLASS_NAME);
    }

    private boolean replacesAndMergesRows() {
        return connectors
                .handling(command)
                .filter(TransferConnector::replacesAndMergesRows)
                .isPresent();
    }

    /** Demands one of the flags or of their alternatives, if the tool takes any. */
    private void requireOne(Flag... wanted) {
        List<Flag> choices = List.of(wanted);
        Flag[] taken = connectors.flags().stream()
                .filter(flag -> choices.contains(flag.alternative().orElse(flag)) && flag.belongsTo(command.tool()))
                .toArray(Flag[]::new);
        if (taken.length > 0) {
            check.atLeastOne(taken);
        }
    }

    private void checkRange(Flag flag, long least, long most) {
        long number = command.number(flag).orElse(least);
        if (number < least || number > most) {
            throw new LadleException(flag + " takes a number " + (number > most ? "up to " + most : "from " + least)
                    + ", not " + number);
        }
    }

    private void checkJob() {
        check.atLeastOne(Flag.CREATE, Flag.EXEC, Flag.SHOW, Flag.DELETE, Flag.LIST, Flag.UPDATE);
        check.need(Flag.UNSET, Flag.UPDATE);
        if (!command.has(Flag.CREATE)) {
            return;
        }
        if (command.trailing().isEmpty()) {
            throw new LadleException(Flag.CREATE + " needs a command to save, as in: job --create NAME -- import ...");
        }
        if (command.trailing().get(0).text().equals(Tool.JOB.toString())) {
            throw new LadleException("A saved job cannot hold a job command");
        }
    }

    private static void checkQuery(String query) {
        if (!query.contains("$CONDITIONS")) {
            throw new LadleException(Flag.QUERY + " must hold $CONDITIONS in its WHERE clause."
                    + " Between a shell's double quotes, write \\$CONDITIONS");
        }
        if (query.contains("\\$CONDITIONS")) {
            throw new LadleException(Flag.QUERY
                    + " holds \\$CONDITIONS. The backslash is only for a shell's double quotes;" + " remove it here");
        }
    }

    /** Some flags are accepted as Sqoop accepted them, but do not do what they seem to. */
    private void collectWarnings() {
        command.flags().forEach((flag, value) -> {
            if (flag.type() == FlagValueType.CHAR && value.length() > 1 && !value.startsWith("\\")) {
                check.warn(flag + " takes one character, so " + value + " counts as " + value.charAt(0));
            }
            boolean sql = flag.type() == FlagValueType.SQL || flag.equals(Flag.WHERE);
            if (sql && PASTED.matcher(value.replaceAll("'[^']*'", "")).find()) {
                check.warn(
                        flag
                                + " holds a no-break space, curly quote or typographic dash, as text pasted from a web page does");
            }
        });
        for (List<Flag> ranked : RANKED) {
            List<Flag> given = ranked.stream().filter(command::has).toList();
            given.stream().skip(1).forEach(flag -> check.warn(flag + " has no effect beside " + given.get(0)));
        }
        if (command.has(Flag.DIRECT) && !command.has(Flag.NULL_STRING) && !command.has(Flag.INPUT_NULL_STRING)) {
            check.warn(
                    "--direct has no effect, so NULL is spelled 'null' and not as the database's own tools spell it");
        }
        if (command.has(Flag.WHERE) && command.has(Flag.QUERY)) {
            check.warn("--where has no effect with --query. Put the condition in the query");
        }
        if (command.has(Flag.LAST_VALUE) && !command.has(Flag.INCREMENTAL)) {
            check.warn("--last-value has no effect without --incremental");
        }
        if (command.has(Flag.UPDATE_MODE) && !command.has(Flag.UPDATE_KEY)) {
            check.warn("--update-mode has no effect without --update-key, so all records are inserted");
        }
        if (command.runs(Tool.IMPORT)
                && command.has(Flag.MERGE_KEY)
                && !replacesAndMergesRows()
                && !command.chooses(Flag.INCREMENTAL, "log")
                && (!command.chooses(Flag.INCREMENTAL, "lastmodified") || command.has(Flag.APPEND))) {
            check.warn("--merge-key merges only with --incremental lastmodified and without --append");
        }
        SqlServerFlagRules.warning(command).ifPresent(check::warn);
    }
}
