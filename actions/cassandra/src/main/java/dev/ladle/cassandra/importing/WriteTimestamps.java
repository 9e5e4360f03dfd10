package dev.ladle.cassandra.importing;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * The write times of one task, by which Cassandra decides between two versions of a row.
 *
 * <p>They lie close to the start of the import, however late the task is. One that stalls with old rows in its snapshot
 * therefore cannot undo a later import. Each millisecond of lateness adds only a microsecond, which keeps two attempts
 * apart: with equal stamps, a list's elements would be doubled instead of replaced.
 */
final class WriteTimestamps {
    private final int step;
    private long next;

    /** With {@code rising}, each row wins over those that the task wrote before it. */
    WriteTimestamps(Instant importBegan, Instant taskBegan, boolean rising) {
        next = ChronoUnit.MICROS.between(Instant.EPOCH, importBegan)
                + ChronoUnit.MILLIS.between(importBegan, taskBegan);
        step = rising ? 1 : 0;
    }

    long next() {
        next += step;
        return next;
    }
}
