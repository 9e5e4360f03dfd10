package dev.ladle.transfer.source;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/** The connection of a {@link SourceSnapshotSession}. It is the session's own, or is lent by a {@link DatabaseSnapshot}. */
interface SessionConnection {
    Database database();

    /** If the snapshot is older than the session, locks the table, and fails if the snapshot no longer shows it as it was. */
    default void lockUnchanged(TableName table, String label) throws SQLException {}

    /** If the snapshot is older than the session, the database's clock at that time, as a column of this kind would store it. */
    default Optional<LocalDateTime> clock(Kind kind) {
        return Optional.empty();
    }

    /** What another connection needs to join the snapshot, if it can. */
    Optional<String> export() throws SQLException;

    /** See {@link SourceSnapshotSession#readTogether}. */
    <T> Optional<List<T>> readTogether(
            SourceTableOrQuery relation,
            List<KeyRangeSplit> splits,
            TransferContext poolContext,
            KeyRangeSplit.Task<T> task)
            throws IOException;

    void release();
}
