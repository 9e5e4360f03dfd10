package dev.ladle.transfer.source;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.transfer.database.Alignment;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A connection that serves one table or query, and ends with its session. */
record OwnConnection(Database database, TransferContext context) implements SessionConnection {
    @Override
    public Optional<String> export() throws SQLException {
        return database.dialect().reading().share(database);
    }

    /**
     * Opens readers if only so can they share a snapshot, as on MariaDB, and joins that snapshot. If the throttle allows fewer
     * than two readers, this connection reads the splits one by one.
     */
    @Override
    public <T> Optional<List<T>> readTogether(
            SourceTableOrQuery relation,
            List<KeyRangeSplit> splits,
            TransferContext poolContext,
            KeyRangeSplit.Task<T> task)
            throws IOException {
        String failed = "Cannot read " + relation.label();
        Optional<Alignment> alignment = splits.size() < 2
                ? Optional.empty()
                : SnapshotLostException.explained(
                        database, failed, () -> database.dialect().reading().alignment(database, relation.table()));
        int readers = relation.options()
                .throttle()
                .readersBeside(alignment.isPresent() ? ReadThrottle.SESSIONS_BESIDE_READERS : 1);
        if (readers < 2) {
            List<T> results = new ArrayList<>();
            for (KeyRangeSplit split : splits) {
                results.add(task.run(split, split.read(database, new Cancellation(), () -> {})));
            }
            return Optional.of(results);
        }
        if (alignment.isEmpty()) {
            return Optional.empty();
        }
        int size = Math.min(readers, Math.min(relation.options().parallelism(), splits.size()));
        try (SnapshotConnectionPool pool =
                SnapshotConnectionPool.around(database, size, alignment.get(), poolContext)) {
            if (!pool.isOneMoment()) {
                context.info(
                        "The readers of " + relation.label() + " could not get one snapshot, so each has its own.");
            }
            return Optional.of(new PooledSplitRead<>(pool, pool.firstMember(), splits, task)
                    .run(size, poolContext.cancellation()));
        } catch (SQLException e) {
            throw database.failure(failed, e);
        }
    }

    @Override
    public void release() {
        database.close();
    }
}
