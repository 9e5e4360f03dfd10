package dev.ladle.sqoop.arguments;

import static dev.ladle.sqoop.arguments.FlagGroup.ACCUMULO;
import static dev.ladle.sqoop.arguments.FlagGroup.CASSANDRA;
import static dev.ladle.sqoop.arguments.FlagGroup.CONNECTOR;
import static dev.ladle.sqoop.arguments.FlagGroup.DSE_KERBEROS;
import static dev.ladle.sqoop.arguments.FlagGroup.FORMAT;
import static dev.ladle.sqoop.arguments.FlagGroup.GENERAL;
import static dev.ladle.sqoop.arguments.FlagGroup.HBASE;
import static dev.ladle.sqoop.arguments.FlagGroup.HCATALOG;
import static dev.ladle.sqoop.arguments.FlagGroup.HIVE;
import static dev.ladle.sqoop.arguments.FlagGroup.INCREMENT;
import static dev.ladle.sqoop.arguments.FlagGroup.LOAD;
import static dev.ladle.sqoop.arguments.FlagGroup.LOGIN;
import static dev.ladle.sqoop.arguments.FlagGroup.MERGING;
import static dev.ladle.sqoop.arguments.FlagGroup.NO_EFFECT;
import static dev.ladle.sqoop.arguments.FlagGroup.RECORD;
import static dev.ladle.sqoop.arguments.FlagGroup.RUNNING;
import static dev.ladle.sqoop.arguments.FlagGroup.SAVED;
import static dev.ladle.sqoop.arguments.FlagGroup.SOURCE;
import static dev.ladle.sqoop.arguments.FlagGroup.TARGET;
import static dev.ladle.sqoop.arguments.FlagGroup.TEXT_IN;
import static dev.ladle.sqoop.arguments.FlagGroup.TEXT_OUT;
import static dev.ladle.sqoop.arguments.FlagGroup.THRIFT;
import static dev.ladle.sqoop.arguments.FlagValueType.BOOLEAN;
import static dev.ladle.sqoop.arguments.FlagValueType.CHAR;
import static dev.ladle.sqoop.arguments.FlagValueType.CLASS;
import static dev.ladle.sqoop.arguments.FlagValueType.COLUMN;
import static dev.ladle.sqoop.arguments.FlagValueType.INCREMENTAL_MODE;
import static dev.ladle.sqoop.arguments.FlagValueType.NAME;
import static dev.ladle.sqoop.arguments.FlagValueType.NONE;
import static dev.ladle.sqoop.arguments.FlagValueType.NUMBER;
import static dev.ladle.sqoop.arguments.FlagValueType.PATH;
import static dev.ladle.sqoop.arguments.FlagValueType.SECRET;
import static dev.ladle.sqoop.arguments.FlagValueType.SQL;
import static dev.ladle.sqoop.arguments.FlagValueType.TEXT;
import static dev.ladle.sqoop.arguments.FlagValueType.UPDATE_POLICY;
import static dev.ladle.sqoop.arguments.FlagValueType.URL;
import static dev.ladle.sqoop.arguments.Tool.CODEGEN;
import static dev.ladle.sqoop.arguments.Tool.CQL_EXPORT;
import static dev.ladle.sqoop.arguments.Tool.CQL_IMPORT;
import static dev.ladle.sqoop.arguments.Tool.EVAL;
import static dev.ladle.sqoop.arguments.Tool.EXPORT;
import static dev.ladle.sqoop.arguments.Tool.IMPORT;
import static dev.ladle.sqoop.arguments.Tool.IMPORT_ALL_TABLES;
import static dev.ladle.sqoop.arguments.Tool.MERGE;
import static dev.ladle.sqoop.arguments.Tool.METASTORE;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Every flag of Sqoop 1.4.7, DataStax and Ladle. The parser, the help texts and the manual's table come from here. */
public enum Flag {
    CONNECT(LOGIN, URL, "The database's JDBC URL"),
    CONNECTION(LOGIN, NAME, "A named connection, in place of URL, login and driver (Ladle only)"),
    USERNAME(LOGIN, TEXT, "The user to log in as"),
    PASSWORD(LOGIN, SECRET, "The password; other users of the machine can see it in the process list"),
    P(LOGIN, NONE, "Ask for the password on the terminal"),
    PASSWORD_FILE(LOGIN, PATH, "A file, local or on HDFS, that holds the password"),
    PASSWORD_ALIAS(LOGIN, NAME, "The password's name in a Hadoop credential provider"),
    CONNECTION_PARAM_FILE(LOGIN, PATH, "A local properties file of settings for the JDBC driver"),
    CONNECTION_PARAMS(LOGIN, SECRET, "Such a file's text; saved jobs keep it this way (Ladle only)"),
    DRIVER(LOGIN, CLASS, "The JDBC driver, if the URL does not find it"),
    CONNECTION_MANAGER(LOGIN, CLASS, "One of Sqoop's own managers; the URL decides the dialect"),
    MAX_CONNECTIONS(LOGIN, NUMBER, "The most sessions that the command has open at once (Ladle only)"),
    RELAXED_ISOLATION(LOGIN, NONE, "Let an import read rows that are not committed"),

    TABLE(SOURCE, NAME, "The table or view", IMPORT, Tool.CREATE_HIVE_TABLE, EXPORT, CQL_IMPORT, CQL_EXPORT, CODEGEN),
    QUERY(SOURCE, SQL, "The statement; for an import it holds $CONDITIONS", IMPORT, CQL_IMPORT, EVAL, CODEGEN),
    COLUMNS(SOURCE, FlagValueType.LIST, "The columns, in the order of the files' fields", IMPORT, EXPORT, CQL_IMPORT),
    WHERE(SOURCE, TEXT, "Take only the table's rows that meet this SQL condition"),
    SPLIT_BY(SOURCE, COLUMN, "Divide the rows among tasks by this column, not by the primary key"),
    SPLIT_LIMIT(SOURCE, NUMBER, "The widest range of the split column that one task reads"),
    BOUNDARY_QUERY(SOURCE, SQL, "Selects the lowest and highest split value; rows outside are left out"),
    FETCH_SIZE(SOURCE, NUMBER, "Rows to fetch in one round trip", IMPORT, IMPORT_ALL_TABLES, CQL_IMPORT),
    EXCLUDE_TABLES(SOURCE, FlagValueType.LIST, "Tables to leave out", IMPORT_ALL_TABLES),

    INCREMENTAL(INCREMENT, INCREMENTAL_MODE, "Take only new rows, or new and changed ones"),
    CHECK_COLUMN(INCREMENT, COLUMN, "The number or time that shows which rows are new"),
    LAST_VALUE(INCREMENT, TEXT, "Where the previous import stopped"),
    MERGE_KEY(INCREMENT, COLUMN, "A newer record replaces the older one with the same value here", IMPORT, MERGE),

    TARGET_DIR(TARGET, PATH, "The directory to write", IMPORT, MERGE),
    WAREHOUSE_DIR(TARGET, PATH, "Write to a directory named after the table, below this", IMPORT, IMPORT_ALL_TABLES),
    APPEND(TARGET, NONE, "Add files to the directory if it exists"),
    DELETE_TARGET_DIR(TARGET, NONE, "Replace the directory, once the new data is whole"),

    EXPORT_DIR(LOAD, PATH, "The directory, file or glob to load", EXPORT),
    UPDATE_KEY(LOAD, FlagValueType.LIST, "Update the rows that match on these columns"),
    UPDATE_MODE(LOAD, UPDATE_POLICY, "Whether records that match no row are inserted"),
    STAGING_TABLE(LOAD, NAME, "An empty table of the same shape to load first"),
    CLEAR_STAGING_TABLE(LOAD, NONE, "Empty the staging table before loading it"),
    CALL(LOAD, NAME, "Pass each record to this procedure or function", EXPORT),

    AS_TEXTFILE(FORMAT, NONE, "Delimited text (the default)"),
    AS_AVRODATAFILE(FORMAT, NONE, "Avro data files"),
    AS_PARQUETFILE(FORMAT, NONE, "Parquet files", IMPORT, IMPORT_ALL_TABLES, Tool.CREATE_HIVE_TABLE),
    AS_SEQUENCEFILE(FORMAT, NONE, "Hadoop SequenceFiles"),
    SQOOP2_RECORDS(FORMAT, NONE, "Sqoop 2's text or SequenceFiles (Ladle only)", IMPORT, IMPORT_ALL_TABLES, EXPORT),
    COMPRESS(FORMAT, NONE, "Compress with the format's usual codec"),
    COMPRESSION_CODEC(
            FORMAT, NAME, "gzip, bzip2, deflate, snappy, zstd, lz4, lzo, lzop, xz, or the Hadoop class of one"),
    INLINE_LOB_LIMIT(FORMAT, NUMBER, "A large object above this many bytes goes to a file below _lob"),
    LOGICAL_TYPES(
            FORMAT,
            NONE,
            "Avro and Parquet: exact dates, times and decimals (Ladle only)",
            IMPORT,
            IMPORT_ALL_TABLES,
            Tool.CREATE_HIVE_TABLE),
    SQOOP_TYPES(
            FORMAT,
            NONE,
            "Cut or round what a file's type or a column cannot hold, as Sqoop did (Ladle only)",
            IMPORT,
            IMPORT_ALL_TABLES,
            Tool.CREATE_HIVE_TABLE,
            EXPORT,
            CQL_EXPORT),

    FIELDS_TERMINATED_BY(TEXT_OUT, CHAR, "Separates fields (default: comma)"),
    LINES_TERMINATED_BY(TEXT_OUT, CHAR, "Ends records (default: \\n)"),
    ENCLOSED_BY(TEXT_OUT, CHAR, "Goes around every field"),
    OPTIONALLY_ENCLOSED_BY(TEXT_OUT, CHAR, "Goes around fields that hold a delimiter"),
    ESCAPED_BY(TEXT_OUT, CHAR, "Goes before a character that would be misread"),
    MYSQL_DELIMITERS(TEXT_OUT, NONE, "Commas, \\n, backslash escapes and optional single quotes"),
    NULL_STRING(TEXT_OUT, TEXT, "Stands for NULL in text columns (default: null)"),
    NULL_NON_STRING(TEXT_OUT, TEXT, "Stands for NULL in other columns (default: null)"),
    HIVE_DROP_IMPORT_DELIMS(TEXT_OUT, NONE, "Remove \\n, \\r and \\001 from text values"),
    HIVE_DELIMS_REPLACEMENT(TEXT_OUT, TEXT, "Put this in place of \\n, \\r and \\001 in text values"),

    INPUT_FIELDS_TERMINATED_BY(TEXT_IN, CHAR, "Separates fields (default: as for writing)"),
    INPUT_LINES_TERMINATED_BY(TEXT_IN, CHAR, "Ends records (default: as for writing)"),
    INPUT_ENCLOSED_BY(TEXT_IN, CHAR, "Must be around every field"),
    INPUT_OPTIONALLY_ENCLOSED_BY(TEXT_IN, CHAR, "May be around a field"),
    INPUT_ESCAPED_BY(TEXT_IN, CHAR, "Makes the next character ordinary (default: as for writing)"),
    INPUT_NULL_STRING(TEXT_IN, TEXT, "Means NULL in text columns (default: as for writing)"),
    INPUT_NULL_NON_STRING(TEXT_IN, TEXT, "Means NULL in other columns (default: as for writing)"),

    MAP_COLUMN_JAVA(RECORD, FlagValueType.LIST, "Treat columns as other Java types: id=String,price=Double"),
    CLASS_NAME(RECORD, CLASS, "The record class (default: the table's name)", IMPORT, EXPORT, CODEGEN, MERGE),
    PACKAGE_NAME(RECORD, NAME, "The package of a record class named after its table"),
    JAR_FILE(RECORD, PATH, "A jar from codegen that gives the records' layout", IMPORT, EXPORT, MERGE),
    OUTDIR(RECORD, PATH, "Where codegen writes the source, and an Avro import its .avsc file"),
    BINDIR(RECORD, PATH, "Where codegen writes the class and jar; other tools generate nothing"),

    NUM_MAPPERS(RUNNING, NUMBER, "Parallel tasks (default: 4)"),
    MAX_READERS(RUNNING, NUMBER, "The most tasks that read at once; also the default for -m (Ladle only)"),
    MAPREDUCE_JOB_NAME(RUNNING, TEXT, "The name that YARN shows"),
    VALIDATE(RUNNING, NONE, "Fail unless the table and the files have as many rows", IMPORT, EXPORT, CQL_EXPORT),
    VALIDATOR(RUNNING, CLASS, "Only Sqoop's RowCountValidator", IMPORT, EXPORT),
    VALIDATION_THRESHOLD(RUNNING, CLASS, "Only Sqoop's AbsoluteValidationThreshold", IMPORT, EXPORT),
    VALIDATION_FAILUREHANDLER(RUNNING, CLASS, "Only Sqoop's AbortOnFailureHandler", IMPORT, EXPORT),

    CASSANDRA_KEYSPACE(CASSANDRA, NAME, "The keyspace, which must exist"),
    CASSANDRA_TABLE(CASSANDRA, NAME, "The table, which must exist"),
    CASSANDRA_COLUMN_MAPPING(CASSANDRA, FlagValueType.LIST, "Pairs such as id:order_id,tags:[a,b] (default: by name)"),
    CQL_COLUMN_MAPPING(CASSANDRA, FlagValueType.LIST, "Another name for --cassandra-column-mapping"),
    CASSANDRA_OVERWRITE_DUPLICATES(CASSANDRA, NONE, "Of rows with one key, keep the last (Ladle only)", CQL_IMPORT),
    CASSANDRA_SELECT_COLUMNS(CASSANDRA, FlagValueType.LIST, "The columns to read (default: all)", CQL_EXPORT),
    CASSANDRA_WHERE_CLAUSE(CASSANDRA, TEXT, "Take only the rows that meet this CQL condition", CQL_EXPORT),
    CASSANDRA_PAGE_SIZE(CASSANDRA, NUMBER, "Rows to fetch in one round trip (default: 1000)", CQL_EXPORT),
    CASSANDRA_CONSISTENCY_LEVEL(CASSANDRA, NAME, "How many replicas must answer (default: LOCAL_ONE)"),
    CASSANDRA_HOST(CASSANDRA, FlagValueType.LIST, "Nodes of one data centre (default: 127.0.0.1)"),
    CASSANDRA_PORT(CASSANDRA, NUMBER, "Their port for CQL (default: 9042)"),
    CASSANDRA_USERNAME(CASSANDRA, NAME, "The role to log in as"),
    CASSANDRA_PASSWORD(CASSANDRA, SECRET, "Its password; without one, Ladle asks on the terminal"),
    CASSANDRA_PASSWORD_FILE(CASSANDRA, PATH, "A file, local or on HDFS, that holds the password (Ladle only)"),
    CASSANDRA_ENABLE_SSL(CASSANDRA, NONE, "Use TLS; each of the next four flags implies it"),
    CASSANDRA_TRUSTSTORE_LOCATION(CASSANDRA, PATH, "A local JKS or PKCS12 file (default: what the JVM trusts)"),
    CASSANDRA_TRUSTSTORE_PASSWORD(CASSANDRA, SECRET, "That file's password"),
    CASSANDRA_TRUSTSTORE_CIPHERS(CASSANDRA, FlagValueType.LIST, "The cipher suites to offer (default: the JVM's)"),
    CASSANDRA_SSL_PROTOCOL(CASSANDRA, NAME, "The newest protocol to offer, such as TLSv1.2"),
    CREATE(SAVED, NAME, "Save the command that follows a lone --"),
    EXEC(SAVED, NAME, "Run a job; flags after a lone -- apply to this run only"),
    SHOW(SAVED, NAME, "Print a job's options and last value"),
    DELETE(SAVED, NAME, "Forget a job and its last value"),
    LIST(SAVED, NONE, "Print the jobs' names"),
    META_CONNECT(SAVED, URL, "Names a group of saved jobs"),
    META_USERNAME(SAVED, NAME, "Has no effect, since nothing connects to Sqoop's metastore"),
    META_PASSWORD(SAVED, SECRET, "Has no effect either"),
    SHUTDOWN(SAVED, NONE, "Succeeds; there is no server to stop", METASTORE),

    NEW_DATA(MERGING, PATH, "The newer import"),
    ONTO(MERGING, PATH, "The older import"),

    SCHEMA(CONNECTOR, NAME, "The schema that holds the tables"),
    TABLE_HINTS(CONNECTOR, FlagValueType.LIST, "SQL Server: hints for the table that is read or inserted into"),
    IDENTITY_INSERT(
            CONNECTOR, NONE, "SQL Server: insert the records' own values into an identity column", EXPORT, CQL_EXPORT),
    NON_RESILIENT(CONNECTOR, NONE, "No effect: a task never goes on over a new connection"),

    HELP(GENERAL, NONE, "Print the tool's flags"),
    VERBOSE(GENERAL, NONE, "Also log the command as it was understood"),

    DIRECT(NO_EFFECT, NONE, "The files are the same with and without it", IMPORT, IMPORT_ALL_TABLES, EXPORT),
    DIRECT_SPLIT_SIZE(NO_EFFECT, NUMBER, "Each task writes one file", IMPORT, IMPORT_ALL_TABLES),
    BATCH(NO_EFFECT, NONE, "Rows are always sent in batches", EXPORT, CQL_EXPORT),
    AUTORESET_TO_ONE_MAPPER(
            NO_EFFECT, NONE, "A table with no key always gets one task", IMPORT, IMPORT_ALL_TABLES, CQL_IMPORT),
    ESCAPE_MAPPING_COLUMN_NAMES(NO_EFFECT, BOOLEAN, "Mappings take a column's own name"),
    ORACLE_ESCAPING_DISABLED(NO_EFFECT, BOOLEAN, "Names are looked up, then quoted"),
    METADATA_TRANSACTION_ISOLATION_LEVEL(NO_EFFECT, NAME, "Tables are described in the import's own snapshot"),
    TEMPORARY_ROOTDIR(NO_EFFECT, PATH, "Files are staged beside their destination"),
    THROW_ON_ERROR(NO_EFFECT, NONE, "Every failure gives a non-zero exit"),
    SKIP_DIST_CACHE(NO_EFFECT, NONE, "Ladle ships the jars that its tasks need"),
    CASSANDRA_PARTITIONER(NO_EFFECT, CLASS, "The cluster says which it has", CQL_IMPORT, CQL_EXPORT),
    CASSANDRA_TRUSTSTORE_TYPE(NO_EFFECT, NAME, "The file says which it is", CQL_IMPORT, CQL_EXPORT),
    CASSANDRA_TRUSTSTORE_ALGO(NO_EFFECT, NAME, "Certificates are checked as the JVM does", CQL_IMPORT, CQL_EXPORT),
    HADOOP_HOME(NO_EFFECT, TEXT, "Hadoop's client is built in"),
    HADOOP_MAPRED_HOME(NO_EFFECT, TEXT, "Hadoop's client is built in"),
    HIVE_HOME(NO_EFFECT, TEXT, "No Hive installation is used"),
    HCATALOG_HOME(NO_EFFECT, TEXT, "No HCatalog installation is used"),

    HIVE_IMPORT(HIVE, NONE, "Import into a Hive table, which is created if it is missing"),
    HIVE_OVERWRITE(HIVE, NONE, "Replace the rows of the table, or of the partitions that are written"),
    CREATE_HIVE_TABLE(HIVE, NONE, "Fail if the table exists"),
    HIVE_TABLE(HIVE, NAME, "The table, or DATABASE.TABLE (default: as --table)"),
    HIVE_DATABASE(HIVE, NAME, "The table's database (default: the session's)"),
    HIVE_PARTITION_KEY(HIVE, NAME, "A partition column with one value for all rows", FlagGroup.usingHive()),
    HIVE_PARTITION_VALUE(HIVE, TEXT, "That value", FlagGroup.usingHive()),
    EXTERNAL_TABLE_DIR(HIVE, PATH, "Create an external table in this directory"),
    MAP_COLUMN_HIVE(
            HIVE,
            FlagValueType.LIST,
            "Types for a new table, as in price=DECIMAL(9,2),day=DATE",
            FlagGroup.usingHive()),
    HS2_URL(HIVE, URL, "HiveServer2's JDBC URL (default: ladle.hive.url)", FlagGroup.usingHive()),
    HS2_USER(HIVE, NAME, "The user or Kerberos principal to log in as", FlagGroup.usingHive()),
    HS2_KEYTAB(HIVE, PATH, "That principal's keytab", FlagGroup.usingHive()),

    HCATALOG_TABLE(HCATALOG, NAME, "The Hive table to write or read; columns are matched by name"),
    HCATALOG_DATABASE(HCATALOG, NAME, "The table's database (default: the session's)"),
    HCATALOG_PARTITION_KEYS(HCATALOG, FlagValueType.LIST, "Partition columns with one value for all rows"),
    HCATALOG_PARTITION_VALUES(HCATALOG, FlagValueType.LIST, "Those values, in the same order"),
    HCATALOG_STORAGE_STANZA(HCATALOG, TEXT, "Ends a new table's definition (default: STORED AS ORC)", IMPORT),
    CREATE_HCATALOG_TABLE(HCATALOG, NONE, "Create the table, and fail if it exists", IMPORT),
    DROP_AND_CREATE_HCATALOG_TABLE(HCATALOG, NONE, "Replace the table once the new one is whole", IMPORT),

    CASSANDRA_ENABLE_KERBEROS(DSE_KERBEROS, NONE),
    CASSANDRA_KERBEROS_CONFIG_PATH(DSE_KERBEROS, PATH),
    CASSANDRA_KERBEROS_SERVICE_PRINCIPAL(DSE_KERBEROS, NAME),
    CASSANDRA_COLUMN_FAMILY(THRIFT, NAME),
    CASSANDRA_ROW_KEY(THRIFT, COLUMN),
    CASSANDRA_THRIFT_HOST(THRIFT, FlagValueType.LIST),
    CASSANDRA_CREATE_SCHEMA(THRIFT, NONE),
    HBASE_TABLE(HBASE, NAME),
    HBASE_ROW_KEY(HBASE, FlagValueType.LIST),
    HBASE_CREATE_TABLE(HBASE, NONE),
    HBASE_BULKLOAD(HBASE, NONE),
    COLUMN_FAMILY(HBASE, NAME),

    ACCUMULO_TABLE(ACCUMULO, NAME),
    ACCUMULO_COLUMN_FAMILY(ACCUMULO, NAME),
    ACCUMULO_ROW_KEY(ACCUMULO, COLUMN),
    ACCUMULO_VISIBILITY(ACCUMULO, TEXT),
    ACCUMULO_CREATE_TABLE(ACCUMULO, NONE),
    ACCUMULO_BATCH_SIZE(ACCUMULO, NUMBER),
    ACCUMULO_MAX_LATENCY(ACCUMULO, NUMBER),
    ACCUMULO_ZOOKEEPERS(ACCUMULO, FlagValueType.LIST),
    ACCUMULO_INSTANCE(ACCUMULO, NAME),
    ACCUMULO_USER(ACCUMULO, NAME),
    ACCUMULO_PASSWORD(ACCUMULO, SECRET),

    DATASET(FlagGroup.MAINFRAME, NAME),
    DATASETTYPE(FlagGroup.MAINFRAME, NAME),
    TAPE(FlagGroup.MAINFRAME, BOOLEAN);

    private final FlagGroup topic;
    private final FlagValueType operand;
    private final String summary;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable
    private final Set<Tool> tools;

    Flag(FlagGroup topic, FlagValueType operand) {
        this(topic, operand, "");
    }

    Flag(FlagGroup topic, FlagValueType operand, String summary, Tool... tools) {
        this.topic = topic;
        this.operand = operand;
        this.summary = summary;
        this.tools = tools.length == 0 ? topic.tools() : Set.of(tools);
    }

    /** The flag with this name or letter, given without dashes. */
    public static Optional<Flag> named(String name) {
        return Arrays.stream(values())
                .filter(flag -> flag.word().equals(name) || flag.letter().equals(Optional.of(name)))
                .findFirst();
    }

    public static List<Flag> of(Tool tool) {
        return Arrays.stream(values()).filter(flag -> flag.belongsTo(tool)).toList();
    }

    public boolean belongsTo(Tool tool) {
        return tools.contains(tool);
    }

    public FlagGroup topic() {
        return topic;
    }

    public FlagValueType operand() {
        return operand;
    }

    public boolean takesValue() {
        return operand != NONE;
    }

    public String summary() {
        return summary;
    }

    public Optional<String> letter() {
        return switch (this) {
            case NUM_MAPPERS -> Optional.of("m");
            case QUERY -> Optional.of("e");
            case COMPRESS -> Optional.of("z");
            default -> Optional.empty();
        };
    }

    /** All spellings and the kind of value, such as {@code -m, --num-mappers NUMBER}. */
    public String synopsis() {
        return letter().map(letter -> "-" + letter + ", ").orElse("")
                + this
                + (takesValue() ? " " + operand.label() : "");
    }

    /** The name without dashes. */
    public String word() {
        return this == P ? "P" : name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The usual spelling. */
    @Override
    public String toString() {
        return (this == P ? "-" : "--") + word();
    }
}
