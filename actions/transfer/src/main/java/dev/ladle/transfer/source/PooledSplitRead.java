package dev.ladle.transfer.source;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.source.SnapshotConnectionPool.Member;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;

/**
 * One read of a table's splits. The session that planned them reads them one by one, and helpers take some of them whenever
 * the pool has an idle connection. A helper takes a split only once it has its connection and the table's lock, so the read
 * never depends on getting either.
 */
final class PooledSplitRead<T> {
    private static final long LOCK_PATIENCE_MILLIS = 250;

    private final SnapshotConnectionPool pool;
    private final Member planner;
    private final List<KeyRangeSplit> splits;
    private final KeyRangeSplit.Task<T> task;
    private final AtomicReferenceArray<T> results;
    private final AtomicInteger next = new AtomicInteger();
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private final Cancellation allTaken = new Cancellation();
    private final Cancellation failed = new Cancellation();
    private final Set<Database> locking = new HashSet<>();
    private final Set<Database> reading = new HashSet<>();

    PooledSplitRead(
            SnapshotConnectionPool pool, Member planner, List<KeyRangeSplit> splits, KeyRangeSplit.Task<T> task) {
        this.pool = pool;
        this.planner = planner;
        this.splits = splits;
        this.task = task;
        results = new AtomicReferenceArray<>(splits.size());
    }

    /** Returns the results in split order. The first failure stops the other readers, and all end before this returns. */
    List<T> run(int readers, Cancellation cancellation) throws IOException {
        try (Cancellation.Registration ignored = cancellation.onRequest(this::stopInBackground)) {
            List<CompletableFuture<Void>> helpers = new ArrayList<>();
            while (helpers.size() < Math.min(readers, splits.size()) - 1) {
                helpers.add(CompletableFuture.runAsync(this::help, work -> new Thread(work, "ladle-reader").start()));
            }
            while (hasMore()) {
                readNext(planner.database());
            }
            allTaken.request();
            helpers.forEach(this::awaitHelper);
        }
        if (failure.isDone()) {
            rethrow(failure.join());
        }
        return IntStream.range(0, splits.size()).mapToObj(results::get).toList();
    }

    private boolean hasMore() {
        return next.get() < splits.size() && !failure.isDone();
    }

    private void help() {
        for (boolean able = true; able && hasMore(); ) {
            Member helper;
            try {
                helper = pool.borrowToHelp(planner, allTaken);
            } catch (CancellationException e) {
                return;
            }
            try {
                able = hasMore() && enter(helper);
                if (able) {
                    readNext(helper.database());
                }
            } finally {
                pool.giveBack(helper);
            }
        }
    }

    /** A helper that cannot read the table leaves it to the others. */
    private boolean enter(Member helper) {
        track(locking, helper.database(), true);
        try {
            return pool.enter(helper, splits.get(0).table()).isEmpty();
        } catch (SQLException e) {
            return false;
        } finally {
            track(locking, helper.database(), false);
        }
    }

    /** A helper that is slow to end may be queued behind DDL, which waits for the planner's lock. */
    private void awaitHelper(CompletableFuture<Void> helper) {
        while (!helper.thenApply(done -> true)
                .completeOnTimeout(false, LOCK_PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                .join()) {
            cancelQueries(locking);
        }
    }

    private void readNext(Database database) {
        int at = next.getAndIncrement();
        if (at >= splits.size()) {
            return;
        }
        track(reading, database, true);
        try {
            failed.throwIfRequested();
            KeyRangeSplit split = splits.get(at);
            results.set(at, task.run(split, split.read(database, failed, () -> {})));
            track(reading, database, false);
        } catch (IOException | RuntimeException | Error e) {
            track(reading, database, false);
            if (failure.complete(e)) {
                failed.request();
                cancelQueries(reading);
            }
        }
    }

    /** Whoever cancels must not be held up by a server that is slow to answer. */
    private void stopInBackground() {
        if (failure.complete(new CancellationException("killed"))) {
            failed.request();
            Thread thread = new Thread(() -> cancelQueries(reading), "ladle-interrupt");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private synchronized void track(Set<Database> set, Database database, boolean member) {
        if (member) {
            set.add(database);
        } else {
            set.remove(database);
        }
    }

    /** No connection can go back to the pool meanwhile, so this never hits another table's query. */
    private synchronized void cancelQueries(Set<Database> set) {
        set.forEach(database -> database.canceller().cancelQuery());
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
}
