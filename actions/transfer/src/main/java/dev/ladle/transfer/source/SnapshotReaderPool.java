package dev.ladle.transfer.source;

import dev.ladle.transfer.database.Alignment;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;

/** Reads splits on threads of this process, over connections that are opened in advance to share one snapshot. */
final class SnapshotReaderPool implements AutoCloseable {
    private final List<Database> readers = new ArrayList<>();
    private final TransferContext context;

    SnapshotReaderPool(TransferContext context) {
        this.context = context;
    }

    /** Opens the connections. The planning session joins their snapshot, so that it later counts the rows that they read. */
    void connect(SourceTableOrQuery planner, int size, Alignment alignment) throws SQLException {
        while (readers.size() < size) {
            Database reader = Database.connect(planner.database().options(), context);
            readers.add(reader);
            reader.connection().setAutoCommit(false);
            reader.dialect().reading().begin(reader, planner.table());
        }
        List<Database> sessions = new ArrayList<>(readers);
        sessions.add(planner.database());
        if (!alignment.align(sessions, context)) {
            context.info("The readers of " + planner.label() + " could not get one snapshot, so each has its own.");
        }
    }

    /** Returns the results in split order. The first failure cancels the other readers, and all end before this returns. */
    <T> List<T> read(List<KeyRangeSplit> splits, KeyRangeSplit.Task<T> task) throws IOException {
        AtomicReferenceArray<T> results = new AtomicReferenceArray<>(splits.size());
        AtomicInteger next = new AtomicInteger();
        CompletableFuture<Throwable> failure = new CompletableFuture<>();
        List<CompletableFuture<Void>> running = new ArrayList<>();
        for (Database reader : readers) {
            running.add(CompletableFuture.runAsync(
                    () -> {
                        try {
                            for (int at = next.getAndIncrement(); at < splits.size(); at = next.getAndIncrement()) {
                                results.set(
                                        at,
                                        task.run(splits.get(at), splits.get(at).read(reader, () -> {})));
                            }
                        } catch (IOException | RuntimeException | Error e) {
                            if (failure.complete(e)) {
                                readers.forEach(Database::cancel);
                            }
                        }
                    },
                    work -> new Thread(work, "ladle-reader").start()));
        }
        running.forEach(CompletableFuture::join);
        if (failure.isDone()) {
            rethrow(failure.join());
        }
        return IntStream.range(0, splits.size()).mapToObj(results::get).toList();
    }

    private static void rethrow(Throwable failure) throws IOException {
        if (failure instanceof IOException unwritable) {
            throw unwritable;
        }
        if (failure instanceof Error fatal) {
            throw fatal;
        }
        throw (RuntimeException) failure;
    }

    @Override
    public void close() {
        readers.forEach(Database::close);
    }
}
