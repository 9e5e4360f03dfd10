package dev.ladle.connector;

import static dev.ladle.connector.FlagGroup.COMPACTING;
import static dev.ladle.connector.FlagGroup.COPY;
import static dev.ladle.connector.FlagGroup.FORMAT;
import static dev.ladle.connector.FlagGroup.GENERAL;
import static dev.ladle.connector.FlagGroup.INCREMENT;
import static dev.ladle.connector.FlagGroup.LOAD;
import static dev.ladle.connector.FlagGroup.LOGIN;
import static dev.ladle.connector.FlagGroup.MERGING;
import static dev.ladle.connector.FlagGroup.NO_EFFECT;
import static dev.ladle.connector.FlagGroup.RECORD;
import static dev.ladle.connector.FlagGroup.RUNNING;
import static dev.ladle.connector.FlagGroup.SAVED;
import static dev.ladle.connector.FlagGroup.SOURCE;
import static dev.ladle.connector.FlagGroup.TARGET;
import static dev.ladle.connector.FlagGroup.TEXT_IN;
import static dev.ladle.connector.FlagGroup.TEXT_OUT;
import static dev.ladle.connector.FlagGroup.TRAILING;
import static dev.ladle.connector.FlagValueType.BOOLEAN;
import static dev.ladle.connector.FlagValueType.CHAR;
import static dev.ladle.connector.FlagValueType.CLASS;
import static dev.ladle.connector.FlagValueType.COLUMN;
import static dev.ladle.connector.FlagValueType.INCREMENTAL_MODE;
import static dev.ladle.connector.FlagValueType.NAME;
import static dev.ladle.connector.FlagValueType.NONE;
import static dev.ladle.connector.FlagValueType.NUMBER;
import static dev.ladle.connector.FlagValueType.PATH;
import static dev.ladle.connector.FlagValueType.SECRET;
import static dev.ladle.connector.FlagValueType.SQL;
import static dev.ladle.connector.FlagValueType.TEXT;
import static dev.ladle.connector.FlagValueType.UPDATE_POLICY;
import static dev.ladle.connector.FlagValueType.URL;
import static dev.ladle.connector.Tool.CODEGEN;
import static dev.ladle.connector.Tool.COMPACT;
import static dev.ladle.connector.Tool.EVAL;
import static dev.ladle.connector.Tool.EXPORT;
import static dev.ladle.connector.Tool.IMPORT;
import static dev.ladle.connector.Tool.IMPORT_ALL_TABLES;
import static dev.ladle.connector.Tool.Kind.CREATES_TABLE;
import static dev.ladle.connector.Tool.Kind.EXPORTS;
import static dev.ladle.connector.Tool.Kind.IMPORTS;
import static dev.ladle.connector.Tool.MERGE;
import static dev.ladle.connector.Tool.METASTORE;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A flag of the command line. The constants are the standard flags, and a connector makes its own with {@link
 * FlagGroup#flag}. The parser, the help texts and the manual's tables all come from these values. Two flags with one name
 * are equal. The constants are found by reflection, so one that no code names is still in use, and their order here is
 * the order in help.
 *
 * @param name without its dashes
 * @param storedName see {@link #storedAs}
 * @param alternative see {@link #insteadOf}
 */
public record Flag(
        String name,
        FlagGroup group,
        FlagValueType type,
        String summary,
        List<FlagGroup.Scope> tools,
        Optional<String> storedName,
        Optional<Flag> alternative) {
    public static final Flag CONNECT = LOGIN.flag("connect", URL, "The database's JDBC URL");
    public static final Flag CONNECTION =
            LOGIN.flag("connection", NAME, "A named connection, in place of URL, login and driver (Ladle only)");
    public static final Flag USERNAME = LOGIN.flag("username", TEXT, "The user to log in as");
    public static final Flag PASSWORD =
            LOGIN.flag("password", SECRET, "The password; other users of the machine can see it in the process list");
    public static final Flag P = LOGIN.flag("P", NONE, "Ask for the password on the terminal");
    public static final Flag PASSWORD_FILE =
            LOGIN.flag("password-file", PATH, "A file, local or on HDFS, that holds the password");
    public static final Flag PASSWORD_ALIAS =
            LOGIN.flag("password-alias", NAME, "The password's name in a Hadoop credential provider");
    public static final Flag CONNECTION_PARAM_FILE =
            LOGIN.flag("connection-param-file", PATH, "A local properties file of settings for the JDBC driver");
    public static final Flag CONNECTION_PARAMS =
            LOGIN.flag("connection-params", SECRET, "Such a file's text; saved jobs keep it this way (Ladle only)");
    public static final Flag DRIVER = LOGIN.flag("driver", CLASS, "The JDBC driver, if the URL does not find it");
    public static final Flag CONNECTION_MANAGER =
            LOGIN.flag("connection-manager", CLASS, "One of Sqoop's own managers; the URL decides the dialect");
    public static final Flag MAX_CONNECTIONS =
            LOGIN.flag("max-connections", NUMBER, "The most sessions that the command has open at once (Ladle only)");
    public static final Flag RELAXED_ISOLATION =
            LOGIN.flag("relaxed-isolation", NONE, "Let an import read rows that are not committed");

    public static final Flag TABLE =
            SOURCE.flag("table", NAME, "The table or view", IMPORTS, CREATES_TABLE, EXPORTS, CODEGEN);
    public static final Flag QUERY =
            SOURCE.flag("query", SQL, "The statement; for an import it holds $CONDITIONS", IMPORTS, EVAL, CODEGEN);
    public static final Flag COLUMNS = SOURCE.flag(
            "columns", FlagValueType.LIST, "The columns, in the order of the files' fields", IMPORTS, EXPORT);
    public static final Flag WHERE = SOURCE.flag(
            "where",
            TEXT,
            "Take only the table's rows that meet this SQL condition; for an export, replace only those",
            IMPORTS,
            EXPORTS);
    public static final Flag SPLIT_BY =
            SOURCE.flag("split-by", COLUMN, "Divide the rows among tasks by this column, not by the primary key");
    public static final Flag SPLIT_LIMIT =
            SOURCE.flag("split-limit", NUMBER, "The widest range of the split column that one task reads");
    public static final Flag BOUNDARY_QUERY =
            SOURCE.flag("boundary-query", SQL, "Selects the lowest and highest split value; rows outside are left out");
    public static final Flag FETCH_SIZE =
            SOURCE.flag("fetch-size", NUMBER, "Rows to fetch in one round trip", IMPORTS, IMPORT_ALL_TABLES);
    public static final Flag EXCLUDE_TABLES =
            SOURCE.flag("exclude-tables", FlagValueType.LIST, "Tables to leave out", IMPORT_ALL_TABLES);
    public static final Flag INCLUDE_TABLES = SOURCE.flag(
            "include-tables",
            FlagValueType.LIST,
            "Take only these tables; * and ? match any text and one character (Ladle only)",
            IMPORT_ALL_TABLES);
    public static final Flag TABLES_FILE = SOURCE.flag(
            "tables-file", PATH, "A local file with flags for single tables (Ladle only)", IMPORT_ALL_TABLES);

    public static final Flag INCREMENTAL = INCREMENT.flag(
            "incremental",
            INCREMENTAL_MODE,
            "Take only new rows, new and changed ones, the changes in the database's log, or what suits each table",
            IMPORTS,
            IMPORT_ALL_TABLES);
    public static final Flag CHECK_COLUMN =
            INCREMENT.flag("check-column", COLUMN, "The number or time that shows which rows are new");
    public static final Flag LAST_VALUE = INCREMENT.flag("last-value", TEXT, "Where the previous import stopped");
    public static final Flag MERGE_KEY = INCREMENT.flag(
            "merge-key", COLUMN, "A newer record replaces the older one with the same value here", IMPORT, MERGE);

    public static final Flag TARGET_DIR =
            TARGET.flag("target-dir", PATH, "The directory to write", IMPORT, MERGE, COMPACT);
    public static final Flag WAREHOUSE_DIR = TARGET.flag(
            "warehouse-dir",
            PATH,
            "Write to a directory named after the table, below this; for Iceberg, the built-in catalog",
            IMPORT,
            IMPORT_ALL_TABLES,
            EXPORT,
            COMPACT);
    public static final Flag APPEND =
            TARGET.flag("append", NONE, "Add files to the directory if it exists", IMPORT, IMPORT_ALL_TABLES);
    public static final Flag DELETE_TARGET_DIR =
            TARGET.flag("delete-target-dir", NONE, "Replace the directory, once the new data is whole");

    public static final Flag TARGET_CONNECTION =
            COPY.flag("target-connection", NAME, "Write into the database of this named connection (Ladle only)");
    public static final Flag TARGET_TABLE =
            COPY.flag("target-table", NAME, "The table to write (default: the source's name)", IMPORT);
    public static final Flag CREATE_TARGET_TABLE =
            COPY.flag("create-target-table", NONE, "Create the table if it is missing");
    public static final Flag REPLACE_ROWS = COPY.flag(
            "replace-rows",
            NONE,
            "Delete the table's rows in the transaction that loads the new ones (Ladle only)",
            IMPORT,
            IMPORT_ALL_TABLES,
            EXPORTS);

    public static final Flag EXPORT_DIR = LOAD.flag("export-dir", PATH, "The directory, file or glob to load", EXPORT);
    public static final Flag UPDATE_KEY =
            LOAD.flag("update-key", FlagValueType.LIST, "Update the rows that match on these columns");
    public static final Flag UPDATE_MODE =
            LOAD.flag("update-mode", UPDATE_POLICY, "Whether records that match no row are inserted");
    public static final Flag STAGING_TABLE =
            LOAD.flag("staging-table", NAME, "An empty table of the same shape to load first");
    public static final Flag CLEAR_STAGING_TABLE =
            LOAD.flag("clear-staging-table", NONE, "Empty the staging table before loading it");
    public static final Flag CALL = LOAD.flag("call", NAME, "Pass each record to this procedure or function", EXPORT);

    public static final Flag AS_TEXTFILE = FORMAT.flag("as-textfile", NONE, "Delimited text (the default)");
    public static final Flag AS_AVRODATAFILE = FORMAT.flag("as-avrodatafile", NONE, "Avro data files");
    public static final Flag AS_PARQUETFILE =
            FORMAT.flag("as-parquetfile", NONE, "Parquet files", IMPORT, IMPORT_ALL_TABLES, CREATES_TABLE);
    public static final Flag AS_SEQUENCEFILE = FORMAT.flag("as-sequencefile", NONE, "Hadoop SequenceFiles");
    public static final Flag SQOOP2_RECORDS = FORMAT.flag(
            "sqoop2-records", NONE, "Sqoop 2's text or SequenceFiles (Ladle only)", IMPORT, IMPORT_ALL_TABLES, EXPORT);
    public static final Flag COMPRESS = FORMAT.flag("compress", NONE, "Compress with the format's usual codec");
    public static final Flag COMPRESSION_CODEC = FORMAT.flag(
            "compression-codec",
            NAME,
            "gzip, bzip2, deflate, snappy, zstd, lz4, lzo, lzop, xz, or the Hadoop class of one");
    public static final Flag INLINE_LOB_LIMIT =
            FORMAT.flag("inline-lob-limit", NUMBER, "A large object above this many bytes goes to a file below _lob");
    public static final Flag LOGICAL_TYPES = FORMAT.flag(
            "logical-types",
            NONE,
            "Avro and Parquet: exact dates, times and decimals (Ladle only)",
            IMPORT,
            IMPORT_ALL_TABLES,
            CREATES_TABLE);
    public static final Flag SQOOP_TYPES = FORMAT.flag(
            "sqoop-types",
            NONE,
            "Cut or round what a file's type or a column cannot hold, as Sqoop did (Ladle only)",
            IMPORT,
            IMPORT_ALL_TABLES,
            CREATES_TABLE,
            EXPORTS);

    public static final Flag FIELDS_TERMINATED_BY =
            TEXT_OUT.flag("fields-terminated-by", CHAR, "Separates fields (default: comma)");
    public static final Flag LINES_TERMINATED_BY =
            TEXT_OUT.flag("lines-terminated-by", CHAR, "Ends records (default: \\n)");
    public static final Flag ENCLOSED_BY = TEXT_OUT.flag("enclosed-by", CHAR, "Goes around every field");
    public static final Flag OPTIONALLY_ENCLOSED_BY =
            TEXT_OUT.flag("optionally-enclosed-by", CHAR, "Goes around fields that hold a delimiter");
    public static final Flag ESCAPED_BY =
            TEXT_OUT.flag("escaped-by", CHAR, "Goes before a character that would be misread");
    public static final Flag MYSQL_DELIMITERS =
            TEXT_OUT.flag("mysql-delimiters", NONE, "Commas, \\n, backslash escapes and optional single quotes");
    public static final Flag NULL_STRING =
            TEXT_OUT.flag("null-string", TEXT, "Stands for NULL in text columns (default: null)");
    public static final Flag NULL_NON_STRING =
            TEXT_OUT.flag("null-non-string", TEXT, "Stands for NULL in other columns (default: null)");
    public static final Flag HIVE_DROP_IMPORT_DELIMS =
            TEXT_OUT.flag("hive-drop-import-delims", NONE, "Remove \\n, \\r and \\001 from text values");
    public static final Flag HIVE_DELIMS_REPLACEMENT =
            TEXT_OUT.flag("hive-delims-replacement", TEXT, "Put this in place of \\n, \\r and \\001 in text values");

    public static final Flag INPUT_FIELDS_TERMINATED_BY =
            TEXT_IN.flag("input-fields-terminated-by", CHAR, "Separates fields (default: as for writing)");
    public static final Flag INPUT_LINES_TERMINATED_BY =
            TEXT_IN.flag("input-lines-terminated-by", CHAR, "Ends records (default: as for writing)");
    public static final Flag INPUT_ENCLOSED_BY = TEXT_IN.flag("input-enclosed-by", CHAR, "Must be around every field");
    public static final Flag INPUT_OPTIONALLY_ENCLOSED_BY =
            TEXT_IN.flag("input-optionally-enclosed-by", CHAR, "May be around a field");
    public static final Flag INPUT_ESCAPED_BY =
            TEXT_IN.flag("input-escaped-by", CHAR, "Makes the next character ordinary (default: as for writing)");
    public static final Flag INPUT_NULL_STRING =
            TEXT_IN.flag("input-null-string", TEXT, "Means NULL in text columns (default: as for writing)");
    public static final Flag INPUT_NULL_NON_STRING =
            TEXT_IN.flag("input-null-non-string", TEXT, "Means NULL in other columns (default: as for writing)");

    public static final Flag MAP_COLUMN_JAVA = RECORD.flag(
            "map-column-java", FlagValueType.LIST, "Treat columns as other Java types: id=String,price=Double");
    public static final Flag CLASS_NAME = RECORD.flag(
            "class-name", CLASS, "The record class (default: the table's name)", IMPORT, EXPORT, CODEGEN, MERGE);
    public static final Flag PACKAGE_NAME =
            RECORD.flag("package-name", NAME, "The package of a record class named after its table");
    public static final Flag JAR_FILE =
            RECORD.flag("jar-file", PATH, "A jar from codegen that gives the records' layout", IMPORT, EXPORT, MERGE);
    public static final Flag OUTDIR =
            RECORD.flag("outdir", PATH, "Where codegen writes the source, and an Avro import its .avsc file");
    public static final Flag BINDIR =
            RECORD.flag("bindir", PATH, "Where codegen writes the class and jar; other tools generate nothing");

    public static final Flag NUM_MAPPERS = RUNNING.flag("num-mappers", NUMBER, "Parallel tasks (default: 4)");
    public static final Flag MAX_READERS = RUNNING.flag(
            "max-readers", NUMBER, "The most tasks that read at once; also the default for -m (Ladle only)");
    public static final Flag MAPREDUCE_JOB_NAME = RUNNING.flag("mapreduce-job-name", TEXT, "The name that YARN shows");
    public static final Flag VALIDATE =
            RUNNING.flag("validate", NONE, "Fail unless the table and the files have as many rows", IMPORT, EXPORTS);
    public static final Flag VALIDATOR =
            RUNNING.flag("validator", CLASS, "Only Sqoop's RowCountValidator", IMPORT, EXPORT);
    public static final Flag VALIDATION_THRESHOLD =
            RUNNING.flag("validation-threshold", CLASS, "Only Sqoop's AbsoluteValidationThreshold", IMPORT, EXPORT);
    public static final Flag VALIDATION_FAILUREHANDLER =
            RUNNING.flag("validation-failurehandler", CLASS, "Only Sqoop's AbortOnFailureHandler", IMPORT, EXPORT);

    public static final Flag CREATE = SAVED.flag("create", NAME, "Save the command that follows a lone --");
    public static final Flag EXEC = SAVED.flag("exec", NAME, "Run a job; flags after a lone -- apply to this run only");
    public static final Flag UPDATE = SAVED.flag(
            "update", NAME, "Change a job, or all that match a glob, by the flags after a lone -- (Ladle only)");
    public static final Flag UNSET =
            SAVED.flag("unset", FlagValueType.LIST, "With --update: flags and -D settings to remove, without dashes");
    public static final Flag SHOW = SAVED.flag("show", NAME, "Print a job's options and last value");
    public static final Flag DELETE = SAVED.flag("delete", NAME, "Forget a job and its last value");
    public static final Flag LIST = SAVED.flag("list", NONE, "Print the jobs' names");
    public static final Flag META_CONNECT = SAVED.flag("meta-connect", URL, "Names a group of saved jobs");
    public static final Flag META_USERNAME =
            SAVED.flag("meta-username", NAME, "Has no effect, since nothing connects to Sqoop's metastore");
    public static final Flag META_PASSWORD = SAVED.flag("meta-password", SECRET, "Has no effect either");
    public static final Flag SHUTDOWN = SAVED.flag("shutdown", NONE, "Succeeds; there is no server to stop", METASTORE);

    public static final Flag NEW_DATA = MERGING.flag("new-data", PATH, "The newer import");
    public static final Flag ONTO = MERGING.flag("onto", PATH, "The older import");

    public static final Flag JOB_NAME =
            COMPACTING.flag("job", NAME, "The saved job or cursor whose destination is compacted");
    public static final Flag TARGET_FILE_SIZE =
            COMPACTING.flag("target-file-size", TEXT, "The size to join files to, such as 64m or 1g (default: 128m)");

    public static final Flag SCHEMA = TRAILING.flag("schema", NAME, "The schema that holds the tables");
    public static final Flag TABLE_HINTS = TRAILING.flag(
            "table-hints", FlagValueType.LIST, "SQL Server: hints for the table that is read or inserted into");
    public static final Flag IDENTITY_INSERT = TRAILING.flag(
            "identity-insert", NONE, "SQL Server: insert the records' own values into an identity column", EXPORTS);
    public static final Flag NON_RESILIENT =
            TRAILING.flag("non-resilient", NONE, "No effect: a task never goes on over a new connection");

    public static final Flag HELP = GENERAL.flag("help", NONE, "Print the tool's flags");
    public static final Flag QUIET =
            GENERAL.flag("quiet", NONE, "Print only results, warnings and errors (Ladle only)");
    public static final Flag VERBOSE = GENERAL.flag("verbose", NONE, "Also log the command as it was understood");
    public static final Flag DRY_RUN = GENERAL.flag(
            "dry-run",
            NONE,
            "Only say how each table would be imported, or what would be joined (Ladle only)",
            IMPORT_ALL_TABLES,
            COMPACT);
    public static final Flag JSON =
            GENERAL.flag("json", NONE, "Print each table's mode as JSON (Ladle only)", IMPORT_ALL_TABLES);

    public static final Flag DIRECT = NO_EFFECT.flag(
            "direct", NONE, "The files are the same with and without it", IMPORT, IMPORT_ALL_TABLES, EXPORT);
    public static final Flag DIRECT_SPLIT_SIZE =
            NO_EFFECT.flag("direct-split-size", NUMBER, "Each task writes one file", IMPORT, IMPORT_ALL_TABLES);
    public static final Flag BATCH = NO_EFFECT.flag("batch", NONE, "Rows are always sent in batches", EXPORTS);
    public static final Flag AUTORESET_TO_ONE_MAPPER = NO_EFFECT.flag(
            "autoreset-to-one-mapper", NONE, "A table with no key always gets one task", IMPORTS, IMPORT_ALL_TABLES);
    public static final Flag ESCAPE_MAPPING_COLUMN_NAMES =
            NO_EFFECT.flag("escape-mapping-column-names", BOOLEAN, "Mappings take a column's own name");
    public static final Flag ORACLE_ESCAPING_DISABLED =
            NO_EFFECT.flag("oracle-escaping-disabled", BOOLEAN, "Names are looked up, then quoted");
    public static final Flag METADATA_TRANSACTION_ISOLATION_LEVEL = NO_EFFECT.flag(
            "metadata-transaction-isolation-level", NAME, "Tables are described in the import's own snapshot");
    public static final Flag TEMPORARY_ROOTDIR =
            NO_EFFECT.flag("temporary-rootdir", PATH, "Files are staged beside their destination");
    public static final Flag THROW_ON_ERROR =
            NO_EFFECT.flag("throw-on-error", NONE, "Every failure gives a non-zero exit");
    public static final Flag SKIP_DIST_CACHE =
            NO_EFFECT.flag("skip-dist-cache", NONE, "Ladle ships the jars that its tasks need");
    public static final Flag HADOOP_HOME = NO_EFFECT.flag("hadoop-home", TEXT, "Hadoop's client is built in");
    public static final Flag HADOOP_MAPRED_HOME =
            NO_EFFECT.flag("hadoop-mapred-home", TEXT, "Hadoop's client is built in");
    public static final Flag HIVE_HOME = NO_EFFECT.flag("hive-home", TEXT, "No Hive installation is used");
    public static final Flag HCATALOG_HOME = NO_EFFECT.flag("hcatalog-home", TEXT, "No HCatalog installation is used");

    /** The flags that a class declares as constants, in their order there. */
    public static List<Flag> constantsOf(Class<?> holder) {
        return constantsOf(holder, Flag.class);
    }

    static <T> List<T> constantsOf(Class<?> holder, Class<T> type) {
        List<T> constants = new ArrayList<>();
        for (Field field : holder.getDeclaredFields()) {
            if (field.getType() == type) {
                try {
                    field.setAccessible(true);
                    constants.add(type.cast(field.get(null)));
                } catch (IllegalAccessException e) {
                    throw new IllegalArgumentException(field.toString(), e);
                }
            }
        }
        return constants;
    }

    /**
     * With the property in which Sqoop's metastore kept the value. A name that ends in a dot is the prefix of one property
     * for each {@code key=value} pair.
     */
    public Flag storedAs(String property) {
        return new Flag(name, group, type, summary, tools, Optional.of(property), alternative);
    }

    /**
     * As another way to say what {@code other} says. A command takes only one of the two, either serves where the other
     * is required, and either overrides the other in a saved job.
     */
    public Flag insteadOf(Flag other) {
        return new Flag(name, group, type, summary, tools, storedName, Optional.of(other));
    }

    public boolean belongsTo(Tool tool) {
        return tools.stream().anyMatch(scope -> scope.includes(tool));
    }

    public boolean takesValue() {
        return type != NONE;
    }

    public Optional<String> letter() {
        return switch (name) {
            case "num-mappers" -> Optional.of("m");
            case "query" -> Optional.of("e");
            case "compress" -> Optional.of("z");
            default -> Optional.empty();
        };
    }

    /** All spellings and the kind of value, such as {@code -m, --num-mappers NUMBER}. */
    public String synopsis() {
        return letter().map(letter -> "-" + letter + ", ").orElse("") + this + (takesValue() ? " " + type.label() : "");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Flag flag && name.equals(flag.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    /** The usual spelling. */
    @Override
    public String toString() {
        return (name.length() == 1 ? "-" : "--") + name;
    }
}
