package dev.ladle.transfer.mirror.scan;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableDefinition;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.TableName.TableOverlap;
import dev.ladle.transfer.mirror.scan.ColumnProjection.KeyBytes;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.pipeline.Scan;
import dev.ladle.transfer.pipeline.SourceTable;
import dev.ladle.transfer.pipeline.Split;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.source.DatabaseSnapshot;
import dev.ladle.transfer.source.KeyRangeSplit;
import dev.ladle.transfer.source.SourceSnapshotSession;
import dev.ladle.transfer.source.SqlRowCondition;
import dev.ladle.transfer.work.ParallelWork;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.UserErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** One {@link TableUpdate} as a scan. It is read in this process, which alone has the changes and the snapshot. */
public final class TableUpdateScan implements Scan {
    private final TableUpdate update;
    private final SourceSnapshotSession session;
    private final Checkpoint next;
    private @Nullable List<KeyRangeSplit> ranges;
    private boolean closed;

    public TableUpdateScan(TableUpdate update, DatabaseSnapshot snapshot, Checkpoint next) {
        this.update = update;
        this.session = snapshot.table(update.rows());
        this.next = next;
    }

    @Override
    public List<SourceTable> tables() {
        return List.of(
                update.history().isPresent()
                        ? new SourceTable(ChangeHistory.schemaOf(session.schema()), List.of())
                        : new SourceTable(session.schema(), update.key(), update.replacesRows()));
    }

    @Override
    public TableDefinition definition() {
        return update.history().isPresent() ? ChangeHistory.definitionOf(session.definition()) : session.definition();
    }

    @Override
    public Optional<String> encoding() {
        return isPlainCopy() ? session.encoding() : Optional.empty();
    }

    @Override
    public TableOverlap overlapWith(Database database, TableName table) {
        return session.overlapWith(database, table);
    }

    @Override
    public boolean hasChanges() {
        return update.mergesRows();
    }

    @Override
    public List<Split> splits() {
        int count =
                (truncatesFirst() ? 1 : 0) + ranges().size() + update.parts().size();
        return Collections.nCopies(count, LocalSplit.INSTANCE);
    }

    @Override
    public int parallelism() {
        return update.rows().parallelism();
    }

    @Override
    public <T> Optional<List<T>> readTogether(TransferContext context, SplitConsumer<T> destination)
            throws IOException {
        update.delivered().set(0);
        SplitConsumer<T> consumer =
                (split, reader) -> destination.accept(split, new CountingRowReader(reader, update.delivered()));
        List<T> results = new ArrayList<>();
        if (truncatesFirst()) {
            results.add(consumer.accept(
                    LocalSplit.INSTANCE, truncation(update.history().orElseThrow())));
        }
        if (update.reload()) {
            ColumnProjection projection =
                    new ColumnProjection(session.schema(), update.changes().columns(), update.key());
            Set<KeyBytes> changed = CopiedRowReader.changedKeys(update);
            results.addAll(session.readTogether(
                            ranges(),
                            context,
                            (range, reader) -> consumer.accept(
                                    LocalSplit.INSTANCE,
                                    isPlainCopy()
                                            ? reader
                                            : new CopiedRowReader(reader, projection, changed, update.history())))
                    .orElseThrow());
        }
        Lock lookups = new ReentrantLock();
        List<UserErrors.FileWork<T>> parts = new ArrayList<>();
        for (TableUpdate.ChangeRange part : update.parts()) {
            parts.add(() -> consumer.accept(
                    LocalSplit.INSTANCE, new ChangeRowReader(update, part, session, lookups, context.cancellation())));
        }
        results.addAll(ParallelWork.run(parts, Math.max(1, parts.size()), "ladle-changes"));
        return Optional.of(results);
    }

    /** The connection goes back at once, since the destination may take long to merge. */
    @Override
    public Optional<Checkpoint> finish(long rows, List<String> reports) {
        close();
        return Optional.of(next);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            session.close();
        }
    }

    private boolean isPlainCopy() {
        return update.reload() && !update.hasChanges() && update.history().isEmpty();
    }

    private boolean truncatesFirst() {
        return update.reload() && update.history().isPresent();
    }

    private List<KeyRangeSplit> ranges() {
        if (ranges == null) {
            ranges = update.reload() ? session.splits(SqlRowCondition.ALL, List.of()) : List.of();
        }
        return ranges;
    }

    private RowReader truncation(ChangeHistory history) {
        int width = ChangeHistory.WIDTH + session.schema().columns().size();
        return new RowReader() {
            private boolean given;

            @Override
            public boolean next(Row row) {
                row.clear();
                if (given) {
                    return false;
                }
                history.startTruncation(row);
                while (row.size() < width) {
                    row.addNull();
                }
                given = true;
                return true;
            }

            @Override
            public String place() {
                return "the start of the copy";
            }

            @Override
            public void close() {}
        };
    }

    /** Stands for any part that {@link #readTogether} reads. */
    private enum LocalSplit implements Split {
        INSTANCE;

        @Override
        public RowReader open(Schema columns, TransferContext context) {
            throw new IllegalStateException("A mirror's rows can be read only by the process that has read the log");
        }
    }
}
