package dev.ladle.app.sqoop2.forms;

import java.util.List;

/** Every input of every form. Programs may count on their order, which is Sqoop 2's. */
enum Sqoop2FormInput {
    DRIVER("connection.jdbcDriver", Type.NAME),
    URL("connection.connectionString", Type.TEXT),
    USER("connection.username", Type.NAME),
    PASSWORD("connection.password", Type.TEXT),
    PROPERTIES("connection.jdbcProperties", Type.MAP),
    MAX_CONNECTIONS("security.maxConnections", Type.INTEGER),

    SCHEMA("table.schemaName", Type.NAME),
    TABLE("table.tableName", Type.NAME),
    SQL("table.sql", Type.TEXT),
    COLUMNS("table.columns", Type.TEXT),
    PARTITION_COLUMN("table.partitionColumn", Type.NAME),
    PARTITION_COLUMN_NULL("table.partitionColumnNull", Type.BOOLEAN),
    BOUNDARY_QUERY("table.boundaryQuery", Type.TEXT),
    STAGE_TABLE("table.stageTableName", Type.NAME),
    CLEAR_STAGE_TABLE("table.clearStageTable", Type.BOOLEAN),

    STORAGE_TYPE("output.storageType", Type.ENUM, "HDFS"),
    OUTPUT_FORMAT("output.outputFormat", Type.ENUM, "TEXT_FILE", "SEQUENCE_FILE"),
    COMPRESSION("output.compression", Type.ENUM, "NONE", "DEFAULT", "DEFLATE", "GZIP", "BZIP2", "LZO", "LZ4", "SNAPPY"),
    OUTPUT_DIRECTORY("output.outputDirectory", Type.TEXT),
    INPUT_DIRECTORY("input.inputDirectory", Type.TEXT),
    EXTRACTORS("throttling.extractors", Type.INTEGER),
    LOADERS("throttling.loaders", Type.INTEGER);

    private final String key;
    private final Type type;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<String> choices;

    Sqoop2FormInput(String key, Type type, String... choices) {
        this.key = key;
        this.type = type;
        this.choices = List.of(choices);
    }

    /** The kinds of value. Names and texts are the protocol's STRING, in two sizes. */
    enum Type {
        NAME,
        TEXT,
        INTEGER,
        BOOLEAN,
        ENUM,
        MAP;

        boolean string() {
            return this == NAME || this == TEXT;
        }

        /** The most characters. The client keeps it in a short. */
        int size() {
            return this == TEXT ? Short.MAX_VALUE : 255;
        }
    }

    /** As in {@code table.sql}. */
    String key() {
        return key;
    }

    String form() {
        return key.substring(0, key.indexOf('.'));
    }

    Type type() {
        return type;
    }

    List<String> choices() {
        return choices;
    }

    boolean isIn(Sqoop2FormCatalog forms) {
        return switch (this) {
            case DRIVER, URL, USER, PASSWORD, PROPERTIES, MAX_CONNECTIONS -> forms == Sqoop2FormCatalog.CONNECTION;
            case SCHEMA, TABLE, SQL, COLUMNS, EXTRACTORS, LOADERS -> forms != Sqoop2FormCatalog.CONNECTION;
            case STAGE_TABLE, CLEAR_STAGE_TABLE, INPUT_DIRECTORY -> forms == Sqoop2FormCatalog.EXPORT;
            default -> forms == Sqoop2FormCatalog.IMPORT;
        };
    }

    Sqoop2FormCategory part() {
        return form().equals("connection") || form().equals("table")
                ? Sqoop2FormCategory.CONNECTOR
                : Sqoop2FormCategory.FRAMEWORK;
    }
}
