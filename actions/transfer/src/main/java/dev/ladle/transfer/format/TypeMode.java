package dev.ladle.transfer.format;

/** Which types Avro, Parquet and SequenceFiles get, and what becomes of a value that they cannot hold. */
public enum TypeMode {
    /** Sqoop's types; a value that they cannot hold is an error. */
    DEFAULT,
    /** Dates, microseconds and decimals as the format's own types. */
    LOGICAL,
    /** Sqoop's types; a value that they cannot hold is cut as Sqoop cut it. */
    SQOOP
}
