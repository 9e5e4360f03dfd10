package dev.ladle.transfer.pipeline;

import dev.ladle.transfer.storage.Location;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** One attempt to write a scan's rows to a destination. Its methods are called in this order, and it is always closed. */
public interface Load extends Closeable {
    /** What the destination holds, if it keeps checkpoints beside its data. Otherwise only the job store has them. */
    default Optional<DestinationContents> contents() {
        return Optional.empty();
    }

    /**
     * A directory that this process and the readers share, and that goes with the commit. An incremental source lists
     * there the rows that it really delivered. Without one it may deliver a row twice, which suits only a merge.
     */
    default Optional<Location> scratch() {
        return Optional.empty();
    }

    /** Writes all rows. In an {@link Destination.Capability#ATOMIC} destination none of them shows yet. */
    void write(RowFeed rows) throws IOException;

    /** Gets ready to commit. The result is stored before anything else happens. */
    Intent prepare(Optional<Checkpoint> next) throws IOException;

    /**
     * Ends a transaction that the load has held open, now that the intent is stored. The {@link Committer} is asked for
     * the outcome all the same.
     *
     * @return a new intent, if the rows could be counted only now
     */
    default Optional<Intent> commit() throws IOException {
        return Optional.empty();
    }

    @Override
    default void close() throws IOException {}

    /**
     * A load that is ready.
     *
     * @param detail a record with all that the committer needs after a crash, and no password. It is stored as one JSON
     *     object with the components of {@link CommitSummary}, whose names it must leave to them
     * @param counters see {@link TransferResult}
     */
    record Intent(long rows, Object detail, Map<String, Long> counters) {
        /** For a load that leaves the committer nothing to do. */
        public static Intent of(long rows) {
            return new Intent(rows, Map.of(), Map.of());
        }
    }
}
