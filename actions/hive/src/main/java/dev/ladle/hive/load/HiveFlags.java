package dev.ladle.hive.load;

import static dev.ladle.connector.FlagValueType.LIST;
import static dev.ladle.connector.FlagValueType.NAME;
import static dev.ladle.connector.FlagValueType.NONE;
import static dev.ladle.connector.FlagValueType.PATH;
import static dev.ladle.connector.FlagValueType.TEXT;
import static dev.ladle.connector.FlagValueType.URL;
import static dev.ladle.connector.Tool.EXPORT;
import static dev.ladle.connector.Tool.IMPORT;
import static dev.ladle.connector.Tool.IMPORT_ALL_TABLES;

import dev.ladle.connector.CommandCheck;
import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagGroup;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.error.LadleException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Hive's flags, their rules, and the table, partition and types that they name. Hive's names are in lower case. */
final class HiveFlags {
    static final Tool CREATE_TOOL = new Tool(
            "create-hive-table",
            Tool.Kind.CREATES_TABLE,
            "Create an empty Hive table with a table's columns",
            Tool.LOGIN + " --table orders --hive-table shop.orders");

    private static final FlagGroup HIVE = FlagGroup.of("Hive", IMPORT, IMPORT_ALL_TABLES, CREATE_TOOL);
    private static final FlagGroup HCATALOG = FlagGroup.of("HCatalog", IMPORT, EXPORT);
    private static final Tool[] ALL_TOOLS = {IMPORT, IMPORT_ALL_TABLES, EXPORT, CREATE_TOOL};

    static final Flag HIVE_IMPORT = HIVE.flag(
                    "hive-import", NONE, "Import into a Hive table, which is created if it is missing")
            .storedAs("hive.import");
    static final Flag HIVE_OVERWRITE = HIVE.flag(
                    "hive-overwrite", NONE, "Replace the rows of the table, or of the partitions that are written")
            .storedAs("hive.overwrite.table");
    static final Flag CREATE_HIVE_TABLE =
            HIVE.flag("create-hive-table", NONE, "Fail if the table exists").storedAs("hive.fail.table.exists");
    static final Flag HIVE_TABLE = HIVE.flag("hive-table", NAME, "The table, or DATABASE.TABLE (default: as --table)")
            .storedAs("hive.table.name");
    static final Flag HIVE_DATABASE = HIVE.flag("hive-database", NAME, "The table's database (default: the session's)")
            .storedAs("hive.database.name");
    static final Flag HIVE_PARTITION_KEY = HIVE.flag(
                    "hive-partition-key", NAME, "A partition column with one value for all rows", ALL_TOOLS)
            .storedAs("hive.partition.key");
    static final Flag HIVE_PARTITION_VALUE =
            HIVE.flag("hive-partition-value", TEXT, "That value", ALL_TOOLS).storedAs("hive.partition.value");
    static final Flag EXTERNAL_TABLE_DIR = HIVE.flag(
                    "external-table-dir", PATH, "Create an external table in this directory")
            .storedAs("hive.external.table.dir");
    static final Flag MAP_COLUMN_HIVE = HIVE.flag(
                    "map-column-hive", LIST, "Types for a new table, as in price=DECIMAL(9,2),day=DATE", ALL_TOOLS)
            .storedAs("map.column.hive.");
    static final Flag HS2_URL = HIVE.flag("hs2-url", URL, "HiveServer2's JDBC URL (default: ladle.hive.url)", ALL_TOOLS)
            .storedAs("hs2.url");
    static final Flag HS2_USER = HIVE.flag("hs2-user", NAME, "The user or Kerberos principal to log in as", ALL_TOOLS)
            .storedAs("hs2.user");
    static final Flag HS2_KEYTAB =
            HIVE.flag("hs2-keytab", PATH, "That principal's keytab", ALL_TOOLS).storedAs("hs2.keytab");

    static final Flag HCATALOG_TABLE = HCATALOG.flag(
                    "hcatalog-table", NAME, "The Hive table to write or read; columns are matched by name")
            .storedAs("hcatalog.table.name")
            .insteadOf(Flag.EXPORT_DIR);
    static final Flag HCATALOG_DATABASE = HCATALOG.flag(
                    "hcatalog-database", NAME, "The table's database (default: the session's)")
            .storedAs("hcatalog.database.name");
    static final Flag HCATALOG_PARTITION_KEYS = HCATALOG.flag(
                    "hcatalog-partition-keys", LIST, "Partition columns with one value for all rows")
            .storedAs("hcatalog.partition.keys");
    static final Flag HCATALOG_PARTITION_VALUES = HCATALOG.flag(
                    "hcatalog-partition-values", LIST, "Those values, in the same order")
            .storedAs("hcatalog.partition.values");
    static final Flag HCATALOG_STORAGE_STANZA = HCATALOG.flag(
                    "hcatalog-storage-stanza", TEXT, "Ends a new table's definition (default: STORED AS ORC)", IMPORT)
            .storedAs("hcatalog.storage.stanza");
    static final Flag CREATE_HCATALOG_TABLE = HCATALOG.flag(
                    "create-hcatalog-table", NONE, "Create the table, and fail if it exists", IMPORT)
            .storedAs("hcatalog.create.table");
    static final Flag DROP_AND_CREATE_HCATALOG_TABLE = HCATALOG.flag(
                    "drop-and-create-hcatalog-table", NONE, "Replace the table once the new one is whole", IMPORT)
            .storedAs("hcatalog.drop.and.create.table");

    private static final List<Flag> NOT_FOR_HCATALOG =
            List.of(HIVE_OVERWRITE, CREATE_HIVE_TABLE, HIVE_TABLE, HIVE_DATABASE);

    private HiveFlags() {}

    /** Whether the command writes, reads or creates a Hive table. Its other Hive flags count only then. */
    static boolean namesTable(SqoopCommand command) {
        return command.has(HIVE_IMPORT) || command.has(HCATALOG_TABLE) || command.runs(CREATE_TOOL);
    }

    static boolean owns(Flag flag) {
        return flag.group().equals(HIVE) || flag.group().equals(HCATALOG);
    }

    static void check(CommandCheck check) {
        SqoopCommand command = check.command();
        check.exclude(HIVE_IMPORT, HCATALOG_TABLE, Flag.AS_AVRODATAFILE, Flag.AS_SEQUENCEFILE);
        check.exclude(HCATALOG_TABLE, Flag.AS_AVRODATAFILE, Flag.AS_SEQUENCEFILE, Flag.TARGET_DIR, Flag.WAREHOUSE_DIR);
        check.exclude(DROP_AND_CREATE_HCATALOG_TABLE, CREATE_HCATALOG_TABLE, Flag.INCREMENTAL);
        command.flags().keySet().stream().filter(HiveFlags::owns).forEach(flag -> {
            check.exclude(Flag.SQOOP2_RECORDS, flag);
            warnIfIdle(flag, check);
        });
        if (command.text(MAP_COLUMN_HIVE).filter(types -> !types.contains("${")).isPresent()) {
            types(command);
        }
        if (!command.runs(CREATE_TOOL)) {
            check.need(EXTERNAL_TABLE_DIR, HIVE_IMPORT);
        }
        if (namesTable(command)) {
            checkTable(command, check);
        }
    }

    private static void checkTable(SqoopCommand command, CommandCheck check) {
        if (command.chooses(Flag.INCREMENTAL, "lastmodified") && command.has(Flag.MERGE_KEY)) {
            throw new LadleException(
                    Flag.MERGE_KEY + " cannot merge into a Hive table. Merge into a directory with " + Flag.TARGET_DIR
                            + " and put an external table over it, or leave the key out to add each version of a row");
        }
        for (Flag flag : List.of(HIVE_TABLE, EXTERNAL_TABLE_DIR)) {
            if (command.runs(IMPORT_ALL_TABLES) && command.has(flag)) {
                throw new LadleException(
                        flag + " would put all tables into one. Leave it out, or import them one by one");
            }
        }
        if (command.has(HIVE_IMPORT)) {
            check.need(Flag.QUERY, HIVE_TABLE);
        }
        if (!command.runs(CREATE_TOOL)) {
            check.need(HIVE_PARTITION_KEY, HIVE_PARTITION_VALUE);
        }
        check.need(HIVE_PARTITION_VALUE, HIVE_PARTITION_KEY);
        check.need(HCATALOG_PARTITION_KEYS, HCATALOG_PARTITION_VALUES);
        check.need(HCATALOG_PARTITION_VALUES, HCATALOG_PARTITION_KEYS);
        check.need(HS2_KEYTAB, HS2_USER);
    }

    /** The table's name without its database. */
    static String table(SqoopCommand command) {
        String name = givenTable(command);
        return name.substring(name.lastIndexOf('.') + 1);
    }

    /** Absent for the session's own. As in Sqoop, a table's name may hold its database's. */
    static Optional<String> database(SqoopCommand command) {
        Flag flag = command.has(HCATALOG_TABLE) ? HCATALOG_DATABASE : HIVE_DATABASE;
        Optional<String> stated = command.text(flag).map(HiveFlags::name);
        String table = givenTable(command);
        Optional<String> prefix =
                Optional.of(table.lastIndexOf('.')).filter(dot -> dot >= 0).map(dot -> table.substring(0, dot));
        boolean sourceName = !command.has(HCATALOG_TABLE) && !command.has(HIVE_TABLE);
        if (stated.isPresent() && prefix.isPresent() && !stated.equals(prefix) && !sourceName) {
            throw new LadleException("The Hive table " + table + " names another database than " + flag + " does");
        }
        return stated.or(() -> prefix);
    }

    /** Whether two commands may well write to one table. */
    static boolean sameTable(SqoopCommand one, SqoopCommand other) {
        return table(one).equals(table(other))
                && (database(one).isEmpty()
                        || database(other).isEmpty()
                        || database(one).equals(database(other)));
    }

    /** The partition keys that have one value for all rows, in the order given. */
    static Map<String, String> partition(SqoopCommand command) {
        Map<String, String> values = new LinkedHashMap<>();
        if (command.has(HCATALOG_TABLE) && command.has(HCATALOG_PARTITION_KEYS)) {
            String[] keys = command.required(HCATALOG_PARTITION_KEYS).split(",", -1);
            String[] given = command.required(HCATALOG_PARTITION_VALUES).split(",", -1);
            for (int i = 0; i < Math.min(keys.length, given.length); i++) {
                values.put(name(keys[i]), given[i].strip());
            }
            if (values.size() != keys.length || keys.length != given.length) {
                throw new LadleException(HCATALOG_PARTITION_VALUES + " must hold one value for each of "
                        + HCATALOG_PARTITION_KEYS + ", and no key may be named twice");
            }
        } else if (command.has(HIVE_PARTITION_KEY)) {
            values.put(
                    name(command.required(HIVE_PARTITION_KEY)),
                    command.text(HIVE_PARTITION_VALUE).orElse(""));
        }
        return values;
    }

    /** {@code --map-column-hive}. A type's comma may stand as it is, or as {@code %2C}, which Sqoop needed. */
    static Map<String, String> types(SqoopCommand command) {
        Map<String, String> types = new LinkedHashMap<>();
        for (String mapping : command.text(MAP_COLUMN_HIVE).orElse("").split(",(?![^()]*\\))", -1)) {
            int equals = mapping.lastIndexOf('=');
            if (equals > 0 && equals < mapping.length() - 1) {
                String type = mapping.substring(equals + 1).replaceAll("%(?!\\p{XDigit}{2})", "%25");
                types.put(
                        name(mapping.substring(0, equals)),
                        URLDecoder.decode(type, StandardCharsets.UTF_8).strip());
            } else if (!mapping.isBlank()) {
                throw new LadleException(MAP_COLUMN_HIVE + " takes column=TYPE pairs, not '" + mapping + "'");
            }
        }
        return types;
    }

    /** Sqoop accepted these flags without acting on them. */
    private static void warnIfIdle(Flag flag, CommandCheck check) {
        SqoopCommand command = check.command();
        boolean catalog = command.has(HCATALOG_TABLE);
        if (flag.group().equals(HCATALOG) && !catalog) {
            check.warn(flag + " has no effect without " + HCATALOG_TABLE);
        } else if (catalog ? NOT_FOR_HCATALOG.contains(flag) : !namesTable(command)) {
            check.warn(flag + " has no effect without " + HIVE_IMPORT);
        } else if (catalog && flag.equals(HIVE_PARTITION_KEY) && command.has(HCATALOG_PARTITION_KEYS)) {
            check.warn(flag + " has no effect beside " + HCATALOG_PARTITION_KEYS);
        }
    }

    private static String givenTable(SqoopCommand command) {
        return name(command.text(HCATALOG_TABLE)
                .or(() -> command.text(HIVE_TABLE))
                .orElseGet(() -> command.required(Flag.TABLE)));
    }

    private static String name(String typed) {
        return typed.strip().toLowerCase(Locale.ROOT);
    }
}
