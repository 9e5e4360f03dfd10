package dev.ladle.transfer.error;

import java.util.ServiceLoader;

/**
 * A choice of the user's that a message may tell them to make or to change. How it is written depends on the program that
 * takes the choices, so that program supplies a {@link Spelling}.
 */
public enum TransferOption {
    APPEND,
    BOUNDARY_QUERY,
    CHECK_COLUMN,
    CLASS_NAME,
    CLEAR_STAGING_TABLE,
    COLUMNS,
    COMMITTED,
    COMPRESSION_CODEC,
    CONNECT,
    DELETE_TARGET_DIR,
    DIRECT,
    DISCARD,
    DRIVER,
    ENCLOSED_BY,
    ESCAPED_BY,
    FIELDS_TERMINATED_BY,
    FROM,
    HCATALOG_TABLE,
    HIVE_DROP_IMPORT_DELIMS,
    INPUT_ENCLOSED_BY,
    INPUT_ESCAPED_BY,
    INPUT_FIELDS_TERMINATED_BY,
    INPUT_LINES_TERMINATED_BY,
    INPUT_NULL_NON_STRING,
    INPUT_OPTIONALLY_ENCLOSED_BY,
    JAR_FILE,
    LAST_VALUE,
    LINES_TERMINATED_BY,
    LOGICAL_TYPES,
    MAP_COLUMN_JAVA,
    MERGE_KEY,
    NULL_NON_STRING,
    NULL_STRING,
    OPTIONALLY_ENCLOSED_BY,
    PACKAGE_NAME,
    PASSWORD_FILE,
    QUERY,
    REPAIR,
    SCHEMA,
    SPLIT_BY,
    SPLIT_LIMIT,
    SQOOP2_RECORDS,
    SQOOP_TYPES,
    STAGING_TABLE,
    TABLE_HINTS,
    UPDATE_KEY,
    USERNAME,
    VALIDATE,
    WHERE;

    @Override
    public String toString() {
        return ServiceLoader.load(Spelling.class, Spelling.class.getClassLoader())
                .findFirst()
                .map(spelling -> spelling.of(this))
                .orElseGet(() -> "the option " + name());
    }

    /** Writes options as users give them. */
    public interface Spelling {
        String of(TransferOption option);
    }
}
