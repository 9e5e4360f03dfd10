package dev.ladle.transfer.pipeline;

import dev.ladle.engine.error.FailureMessages;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.task.Cancellation;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.UserErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads the splits of one table on threads of their own, and hands their rows to one consumer in bounded memory. */
final class ParallelSplitReader implements RowReader {
    private static final int BATCH_ROWS = 512;
    private static final int BATCH_BYTES = 1 << 20;
    private static final int WAITING_BATCHES = 8;
    private static final int LONGEST_KEY_SHOWN = 80;

    /** A row whose buffer has grown beyond this is not used again, or a few long values would fill the heap. */
    private static final int LARGEST_REUSED_ROW = 4 << 10;

    private static final long POLL_MILLIS = 10;

    private final Scan scan;
    private final Schema schema;
    private final boolean encoded;
    private final int key;
    private final Cancellation stop = new Cancellation();
    private final Cancellation.Registration forwarding;
    private final BiConsumer<Long, List<String>> onEnd;
    private final BlockingQueue<Batch> filled = new ArrayBlockingQueue<>(WAITING_BATCHES);
    private final Queue<Batch> emptied = new ConcurrentLinkedQueue<>();
    private final AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();
    private final CompletableFuture<List<Optional<String>>> reports;
    private Batch current = new Batch();
    private int position;
    private long count;

    /** At the end of the rows, {@code onEnd} gets their number and the readers' reports. */
    ParallelSplitReader(
            Scan scan,
            List<Split> splits,
            boolean encoded,
            TransferContext context,
            BiConsumer<Long, List<String>> onEnd) {
        this.encoded = encoded;
        this.scan = scan;
        this.onEnd = onEnd;
        SourceTable table = scan.tables().get(0);
        schema = table.schema();
        key = encoded || table.primaryKey().isEmpty()
                ? -1
                : schema.names().indexOf(table.primaryKey().get(0));
        forwarding = context.cancellation().onRequest(stop::request);
        reports = CompletableFuture.supplyAsync(
                () -> guarded(() -> readAll(splits, context.with(stop)), List.of()),
                work -> new Thread(work, "ladle-readers").start());
    }

    @Override
    public boolean next(Row row) throws IOException {
        row.clear();
        while (position == current.size) {
            if (!takeBatch()) {
                onEnd.accept(
                        count, reports.join().stream().flatMap(Optional::stream).toList());
                return false;
            }
        }
        Row read = current.rows.get(position++);
        row.addAllFrom(read);
        row.setOperation(read.operation());
        count++;
        return true;
    }

    @Override
    public String place() {
        Row row = position == 0 || key < 0 ? null : current.rows.get(position - 1);
        boolean shown = row != null
                && !row.isNull(key)
                && row.length(key) <= LONGEST_KEY_SHOWN
                && schema.columns().get(key).kind() != Kind.BINARY;
        return "row " + count
                + (row != null && shown ? " (" + schema.names().get(key) + " = " + row.text(key) + ")" : "");
    }

    /** Stops the readers, and returns once none is left. */
    @Override
    public void close() {
        stop.request();
        reports.join();
        forwarding.close();
        current.recycle();
        filled.forEach(Batch::recycle);
    }

    private boolean takeBatch() throws IOException {
        try {
            while (true) {
                boolean ended = reports.isDone();
                Throwable failure = firstFailure.get();
                if (failure instanceof IOException unreadable) {
                    throw unreadable;
                } else if (failure != null) {
                    throw failure instanceof RuntimeException unchecked
                            ? unchecked
                            : new LadleException(FailureMessages.message(failure), failure);
                }
                Batch next = filled.poll(ended ? 0 : POLL_MILLIS, TimeUnit.MILLISECONDS);
                if (next != null) {
                    current.recycle();
                    emptied.add(current);
                    current = next;
                    position = 0;
                }
                if (next != null || ended) {
                    return next != null;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("killed");
        }
    }

    private List<Optional<String>> readAll(List<Split> splits, TransferContext context) throws IOException {
        Optional<List<Optional<String>>> together =
                splits.isEmpty() ? Optional.of(List.of()) : scan.readTogether(context, (split, reader) -> read(reader));
        if (together.isPresent()) {
            return together.get();
        }
        ExecutorService threads =
                Executors.newFixedThreadPool(scan.parallelism(), work -> new Thread(work, "ladle-reader"));
        try {
            List<CompletableFuture<Optional<String>>> readers = splits.stream()
                    .map(split -> CompletableFuture.supplyAsync(
                            () -> guarded(() -> read(split.open(schema, context)), Optional.<String>empty()), threads))
                    .toList();
            return readers.stream().map(CompletableFuture::join).toList();
        } finally {
            threads.shutdown();
        }
    }

    /** The first failure stops the other readers, and is the one that the consumer gets. */
    private <T> T guarded(UserErrors.FileWork<T> work, T afterFailure) {
        try {
            stop.throwIfRequested();
            return work.run();
        } catch (IOException | RuntimeException | Error e) {
            firstFailure.compareAndSet(null, e);
            stop.request();
            return afterFailure;
        }
    }

    private Optional<String> read(RowReader reader) throws IOException {
        try (reader) {
            for (boolean more = true; more; ) {
                Batch batch = Objects.requireNonNullElseGet(emptied.poll(), Batch::new);
                more = batch.fill(reader, encoded ? 1 : schema.columns().size(), encoded);
                do {
                    stop.throwIfRequested();
                } while (!filled.offer(batch, POLL_MILLIS, TimeUnit.MILLISECONDS));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("killed");
        }
        return SplitCopyTask.reportOf(reader);
    }

    /** Rows that change threads together. */
    private static final class Batch {
        private final List<Row> rows = new ArrayList<>();
        private int size;

        /** Returns false once the reader has ended. */
        boolean fill(RowReader reader, int columns, boolean encoded) throws IOException {
            for (long bytes = 0; size < BATCH_ROWS && bytes < BATCH_BYTES; ) {
                if (size == rows.size()) {
                    rows.add(Row.streaming(columns));
                }
                Row row = rows.get(size);
                if (!(encoded ? reader.nextEncoded(row) : reader.next(row))) {
                    return false;
                }
                size++;
                bytes += row.holdsLargeValues() ? BATCH_BYTES : row.bytes().length;
            }
            return true;
        }

        void recycle() {
            rows.forEach(Row::clear);
            rows.removeIf(row -> row.bytes().length > LARGEST_REUSED_ROW);
            size = 0;
        }
    }
}
