package dev.ladle.transfer.mirror.scan;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.transfer.mirror.scan.ColumnProjection.KeyBytes;
import dev.ladle.transfer.mirror.spool.ChangeKind;
import dev.ladle.transfer.mirror.spool.SpooledChangeCursor;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.source.SourceSnapshotSession;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * Gives a table's changes as rows: the last for each key or, for a history, all of them. Where the last change of a key lacks
 * a value, or may lie beyond the snapshot at which the table ends, the row is looked up in the snapshot.
 */
final class ChangeRowReader implements RowReader {
    private static final int KEYS_PER_LOOKUP = 1000;

    private final TableUpdate update;
    private final SourceSnapshotSession session;
    private final Lock sessionLock;
    private final Cancellation cancellation;
    private final ColumnProjection projection;
    private final SpooledChangeCursor change;
    private final Map<KeyBytes, Incomplete> incomplete = new HashMap<>();
    private final Queue<Row> absentKeys = new ArrayDeque<>();
    private final Row found;
    private @Nullable RowReader lookup;

    /** The readers of one table share the session, and hold its lock during a lookup. */
    ChangeRowReader(
            TableUpdate update,
            TableUpdate.ChangeRange part,
            SourceSnapshotSession session,
            Lock sessionLock,
            Cancellation cancellation) {
        this.sessionLock = sessionLock;
        this.update = update;
        this.session = session;
        this.cancellation = cancellation;
        projection = new ColumnProjection(session.schema(), update.changes().columns(), update.key());
        change = update.changes().read(part.from(), part.to());
        found = new Row(projection.width());
    }

    @Override
    public boolean next(Row row) throws IOException {
        while (true) {
            cancellation.throwIfRequested();
            row.clear();
            if (!absentKeys.isEmpty()) {
                projection.addKey(absentKeys.remove(), row);
                row.setOperation(Row.Operation.DELETE);
                return true;
            } else if (lookup != null) {
                if (nextFound(lookup, row)) {
                    return true;
                }
            } else if (incomplete.size() < KEYS_PER_LOOKUP && change.next()) {
                if (deliver(row)) {
                    return true;
                }
            } else if (incomplete.isEmpty()) {
                return false;
            } else {
                startLookup();
            }
        }
    }

    @Override
    public String place() {
        return lookup != null
                ? lookup.place()
                : "a change that was committed at " + change.transaction().position();
    }

    @Override
    public void close() throws IOException {
        endLookup();
    }

    private void startLookup() {
        sessionLock.lock();
        try {
            lookup = session.readByKeys(
                    update.key(),
                    incomplete.values().stream().map(Incomplete::key).toList());
        } finally {
            if (lookup == null) {
                sessionLock.unlock();
            }
        }
    }

    private void endLookup() throws IOException {
        RowReader open = lookup;
        if (open != null) {
            lookup = null;
            try {
                open.close();
            } finally {
                sessionLock.unlock();
            }
        }
    }

    /** Returns false if the change gives no row, or none yet. */
    private boolean deliver(Row row) {
        boolean last = !update.changes().isOverridden(change);
        boolean complete = projection.isComplete(change);
        Optional<ChangeHistory> history = update.history();
        boolean afterSnapshot = change.transaction().afterSnapshotPosition();
        if (afterSnapshot && !complete && !update.endsAtSnapshot()) {
            throw new InexactSnapshotException(update.name());
        }
        if (last && (!complete || (afterSnapshot && update.endsAtSnapshot()))) {
            defer(afterSnapshot);
            return false;
        }
        if (update.reload() || history.isEmpty()) {
            boolean deletes = change.kind() == ChangeKind.DELETE && update.mergesRows();
            if (!last || !(deletes || change.kind().writesRow())) {
                return false;
            }
            history.ifPresent(columns -> columns.startCopy(row));
            row.setOperation(operation());
        } else {
            history.get().startChange(row, change, complete ? null : projection.unknownNames(change));
        }
        projection.addValues(change, row);
        return true;
    }

    private void defer(boolean mayBeAbsent) {
        Row start = new Row(ChangeHistory.WIDTH);
        update.history().ifPresent(history -> history.startChange(start, change, null));
        Row key = change.key();
        Row.Operation operation = operation() == Row.Operation.DELETE ? Row.Operation.UPDATE : operation();
        incomplete.put(KeyBytes.of(key), new Incomplete(key, start, operation, mayBeAbsent));
    }

    private boolean nextFound(RowReader reader, Row row) throws IOException {
        while (reader.next(found)) {
            Incomplete wanted = incomplete.remove(projection.keyOf(found));
            if (wanted != null) {
                row.addAllFrom(wanted.start());
                row.addAllFrom(found);
                row.setOperation(wanted.operation());
                return true;
            }
        }
        endLookup();
        for (Incomplete absent : incomplete.values()) {
            if (!absent.mayBeAbsent()) {
                throw new LogMismatchException(update.name());
            }
            if (!update.replacesRows()) {
                absentKeys.add(absent.key());
            }
        }
        incomplete.clear();
        return false;
    }

    private Row.Operation operation() {
        if (!update.mergesRows()) {
            return Row.Operation.INSERT;
        }
        return switch (change.kind()) {
            case DELETE -> Row.Operation.DELETE;
            case UPDATE -> Row.Operation.UPDATE;
            default -> Row.Operation.INSERT;
        };
    }

    /**
     * A row that is to be looked up.
     *
     * @param start the values that stand before the table's own
     */
    private record Incomplete(Row key, Row start, Row.Operation operation, boolean mayBeAbsent) {}
}
