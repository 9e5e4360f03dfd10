package dev.ladle.transfer.mirror.scan;

import dev.ladle.transfer.mirror.spool.SpooledTable;
import dev.ladle.transfer.source.TableReadOptions;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/**
 * What one commit does to one mirrored table.
 *
 * <p>MySQL cannot tell whether a snapshot shows the transactions that committed while it was taken. Their changes are usually
 * laid over it. If that cannot be done, the table ends at the snapshot, and the next run applies them.
 *
 * @param key empty unless the log's rows can be used
 * @param reload whether the table is read from the snapshot. Only the changes that the snapshot may lack are then used
 * @param history present if each change is delivered as a row of its own
 * @param delivered is set to the number of rows that were read, since a commit counts only those of all its tables
 */
public record TableUpdate(
        TableReadOptions rows,
        List<String> key,
        SpooledTable changes,
        boolean reload,
        boolean endsAtSnapshot,
        Optional<ChangeHistory> history,
        AtomicLong delivered) {

    /** Each part becomes a file, so few changes stay together. */
    private static final long LEAST_CHANGES_IN_PART = 100_000;

    String name() {
        return rows.table().orElseThrow();
    }

    /** The number of the first change that is used. */
    long from() {
        return reload ? changes.countBeforeSnapshot() : 0;
    }

    /** The number after that of the last change that is used. */
    long to() {
        return endsAtSnapshot && (reload || history.isPresent()) ? changes.countBeforeSnapshot() : changes.count();
    }

    boolean hasChanges() {
        return from() < to();
    }

    /** Cuts the changes into parts that can be delivered at once. A history has only one, which keeps its rows in order. */
    List<ChangeRange> parts() {
        long count = to() - from();
        long most = history.isPresent()
                ? 1
                : Math.min(rows.parallelism(), Runtime.getRuntime().availableProcessors());
        long parts = hasChanges() ? Math.max(1, Math.min(most, count / LEAST_CHANGES_IN_PART)) : 0;
        return LongStream.range(0, parts)
                .mapToObj(part -> new ChangeRange(from() + count * part / parts, from() + count * (part + 1) / parts))
                .toList();
    }

    /** Whether the destination's rows give way. A history only grows. */
    boolean replacesRows() {
        return history.isEmpty() && (reload || changes.lastTruncate() >= 0);
    }

    /** Whether the rows update and delete those of the destination. */
    boolean mergesRows() {
        return history.isEmpty() && !replacesRows();
    }

    public boolean hasWork() {
        return reload || hasChanges();
    }

    /** The changes from one number up to, but without, another. */
    record ChangeRange(long from, long to) {}
}
