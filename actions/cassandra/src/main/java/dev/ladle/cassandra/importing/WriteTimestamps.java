package dev.ladle.cassandra.importing;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * The write times of one task, by which Cassandra decides between two versions of a row.
 *
 * <p>They stay close to the start of the import, so a task that stalls with old rows cannot overwrite a later import. A
 * task adds one microsecond for each millisecond that it starts late, so that two attempts differ: with equal
 * timestamps, a list's elements would be doubled instead of replaced.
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
