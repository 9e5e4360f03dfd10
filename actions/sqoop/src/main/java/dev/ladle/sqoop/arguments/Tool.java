package dev.ladle.sqoop.arguments;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The first word of a command line. */
public enum Tool {
    IMPORT("Copy a table or a query's result to files"),
    IMPORT_ALL_TABLES("Copy every table of a database to files"),
    EXPORT("Load files into a table, all or nothing"),
    CQL_IMPORT("Copy a table or a query's result into Cassandra"),
    CQL_EXPORT("Load a Cassandra table into a table, all or nothing"),
    EVAL("Run one SQL statement and print its result"),
    JOB("Save a command under a name, and run it from where it last stopped"),
    MERGE("Combine two imports, keeping the newer record for each key"),
    CODEGEN("Write a Java class for a table's records, and a jar of it"),
    CREATE_HIVE_TABLE("Create an empty Hive table with a table's columns"),
    LIST_DATABASES("Print the names of a server's databases"),
    LIST_TABLES("Print the names of a database's tables"),
    METASTORE("Say where saved jobs are kept; sharing them needs no server"),
    HELP("Describe the tools, or one tool's flags"),
    VERSION("Print the Sqoop version that Ladle stands in for, and its own"),

    THRIFT_IMPORT("Not supported"),
    IMPORT_MAINFRAME("Not supported");

    private final String summary;

    Tool(String summary) {
        this.summary = summary;
    }

    public static Optional<Tool> named(String word) {
        return Arrays.stream(values())
                .filter(tool -> tool.toString().equals(word))
                .findFirst();
    }

    public String summary() {
        return summary;
    }

    public boolean supported() {
        return this != THRIFT_IMPORT && this != IMPORT_MAINFRAME;
    }

    /** The name as it is typed. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
