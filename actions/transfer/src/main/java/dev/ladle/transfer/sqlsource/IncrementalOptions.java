package dev.ladle.transfer.sqlsource;

import java.util.Optional;

/**
 * Limits an import to the rows that are new.
 *
 * @param lastValue the last value as it was given; for a saved job, the one that it was created with unless this
 *     run overrides it
 */
public record IncrementalOptions(
        Mode mode, String checkColumn, Optional<String> lastValue, IncrementalCursorOwner tracking) {

    /** How an import tells which rows are new. */
    public enum Mode {
        /** Above the last value, up to the column's highest. */
        APPEND,
        /** From the last value, up to the database's clock. */
        LAST_MODIFIED
    }
}
