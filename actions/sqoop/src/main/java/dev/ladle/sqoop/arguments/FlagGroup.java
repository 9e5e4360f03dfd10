package dev.ladle.sqoop.arguments;

import static dev.ladle.sqoop.arguments.Tool.CODEGEN;
import static dev.ladle.sqoop.arguments.Tool.CQL_EXPORT;
import static dev.ladle.sqoop.arguments.Tool.CQL_IMPORT;
import static dev.ladle.sqoop.arguments.Tool.CREATE_HIVE_TABLE;
import static dev.ladle.sqoop.arguments.Tool.EVAL;
import static dev.ladle.sqoop.arguments.Tool.EXPORT;
import static dev.ladle.sqoop.arguments.Tool.IMPORT;
import static dev.ladle.sqoop.arguments.Tool.IMPORT_ALL_TABLES;
import static dev.ladle.sqoop.arguments.Tool.IMPORT_MAINFRAME;
import static dev.ladle.sqoop.arguments.Tool.JOB;
import static dev.ladle.sqoop.arguments.Tool.LIST_DATABASES;
import static dev.ladle.sqoop.arguments.Tool.LIST_TABLES;
import static dev.ladle.sqoop.arguments.Tool.MERGE;

import java.util.Set;

/** A family of flags. It says what Ladle does with them, and which tools take them unless a flag names its own. */
public enum FlagGroup {
    LOGIN("Connection", Support.IMPLEMENTED, connecting()),
    SOURCE("Tables and rows", Support.IMPLEMENTED, IMPORT, CQL_IMPORT),
    INCREMENT("Incremental imports", Support.IMPLEMENTED, IMPORT, CQL_IMPORT),
    TARGET("Where files go", Support.IMPLEMENTED, IMPORT),
    LOAD("Loading", Support.IMPLEMENTED, EXPORT, CQL_EXPORT),
    FORMAT("File format", Support.IMPLEMENTED, IMPORT, IMPORT_ALL_TABLES),
    TEXT_OUT("Writing text", Support.IMPLEMENTED, IMPORT, IMPORT_ALL_TABLES, EXPORT, CODEGEN, CREATE_HIVE_TABLE),
    TEXT_IN("Reading text", Support.IMPLEMENTED, moving()),
    RECORD("Record class", Support.IMPLEMENTED, moving()),
    RUNNING("Running", Support.IMPLEMENTED, IMPORT, IMPORT_ALL_TABLES, EXPORT, CQL_IMPORT, CQL_EXPORT),
    CASSANDRA("Cassandra", Support.IMPLEMENTED, CQL_IMPORT, CQL_EXPORT),
    SAVED("Saved jobs", Support.IMPLEMENTED, JOB),
    MERGING("Merging", Support.IMPLEMENTED, MERGE),
    CONNECTOR("After a lone --", Support.IMPLEMENTED, connecting()),
    GENERAL("General", Support.IMPLEMENTED, Tool.values()),
    NO_EFFECT("Accepted and ignored", Support.IGNORED, connecting()),
    HIVE("Hive", Support.IMPLEMENTED, IMPORT, IMPORT_ALL_TABLES, CREATE_HIVE_TABLE),
    HCATALOG("HCatalog", Support.IMPLEMENTED, IMPORT, EXPORT),
    DSE_KERBEROS("Cassandra with Kerberos", Support.REFUSED, CQL_IMPORT, CQL_EXPORT),
    THRIFT("Cassandra over Thrift", Support.REFUSED, IMPORT, CQL_IMPORT),
    HBASE("HBase", Support.REFUSED, IMPORT, IMPORT_ALL_TABLES, IMPORT_MAINFRAME),
    ACCUMULO("Accumulo", Support.REFUSED, IMPORT, IMPORT_ALL_TABLES, IMPORT_MAINFRAME),
    MAINFRAME("mainframe data sets", Support.REFUSED, IMPORT_MAINFRAME);

    private final String title;
    private final Support support;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable
    private final Set<Tool> tools;

    FlagGroup(String title, Support support, Tool... tools) {
        this.title = title;
        this.support = support;
        this.tools = Set.of(tools);
    }

    public String title() {
        return title;
    }

    public Support support() {
        return support;
    }

    Set<Tool> tools() {
        return tools;
    }

    static Tool[] usingHive() {
        return new Tool[] {IMPORT, IMPORT_ALL_TABLES, EXPORT, CREATE_HIVE_TABLE};
    }

    private static Tool[] connecting() {
        return new Tool[] {
            IMPORT,
            IMPORT_ALL_TABLES,
            EXPORT,
            CQL_IMPORT,
            CQL_EXPORT,
            EVAL,
            CODEGEN,
            CREATE_HIVE_TABLE,
            LIST_DATABASES,
            LIST_TABLES
        };
    }

    private static Tool[] moving() {
        return new Tool[] {IMPORT, IMPORT_ALL_TABLES, EXPORT, CODEGEN};
    }

    /** What Ladle does with a flag. Only flags that cannot change a result are ignored. */
    public enum Support {
        IMPLEMENTED,
        IGNORED,
        REFUSED
    }
}
