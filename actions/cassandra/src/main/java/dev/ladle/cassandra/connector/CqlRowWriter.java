package dev.ladle.cassandra.connector;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import dev.ladle.cassandra.cluster.CqlFailureMessages;
import dev.ladle.cassandra.table.CqlTableSession;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Writes rows asynchronously, with a limit on the writes that are not yet acknowledged. */
final class CqlRowWriter implements RowWriter {
    private static final int BYTES_IN_FLIGHT = 16 << 20;
    private static final int WRITES_IN_FLIGHT = 128;

    private final CqlTableSession table;
    private final CqlInsertStatement insertion;
    private final ConsistencyLevel consistency;
    private final Timestamps stamps;
    private final PreparedStatement statement;
    private final List<TypeCodec<Object>> codecs;
    private final boolean mayResend;
    private final Semaphore room = new Semaphore(BYTES_IN_FLIGHT);
    private final AtomicReference<@Nullable Refusal> refusal = new AtomicReference<>();

    CqlRowWriter(CqlTableSession table, CqlInsertStatement insertion, ConsistencyLevel consistency, Timestamps stamps) {
        this.table = table;
        this.insertion = insertion;
        this.consistency = consistency;
        this.stamps = stamps;
        statement = table.prepare(insertion.statement());
        codecs = insertion.bindings().stream()
                .map(binding -> CodecRegistry.DEFAULT.<Object>codecFor(
                        binding.shape().column().getType()))
                .toList();
        // The driver resends with the same timestamp, which would double the elements of a list.
        mayResend = insertion.bindings().stream()
                .noneMatch(binding -> binding.shape().column().getType() instanceof ListType list && !list.isFrozen());
    }

    @Override
    public void write(Row row) {
        requireNoRefusal();
        BoundStatementBuilder write = statement.boundStatementBuilder();
        List<@Nullable Object> values = new ArrayList<>(codecs.size());
        long size = 0;
        for (int index = 0; index < codecs.size(); index++) {
            Object value = insertion.bindings().get(index).value(row);
            ByteBuffer bytes = codecs.get(index).encode(value, write.protocolVersion());
            write = write.setBytesUnsafe(index, bytes);
            values.add(value);
            size += bytes == null ? 0 : bytes.remaining();
        }
        int share = (int) Math.min(BYTES_IN_FLIGHT, Math.max(BYTES_IN_FLIGHT / WRITES_IN_FLIGHT, size));
        // Each write ends within the driver's time limit, so this wait does too.
        room.acquireUninterruptibly(share);
        table.session()
                .executeAsync(write.setConsistencyLevel(consistency)
                        .setQueryTimestamp(stamps.next())
                        .setIdempotence(mayResend)
                        .build())
                .whenComplete((result, failure) -> {
                    if (failure != null) {
                        refusal.compareAndSet(null, new Refusal(values, failure));
                    }
                    room.release(share);
                });
    }

    private void requireNoRefusal() {
        Refusal first = refusal.get();
        if (first != null) {
            throw new TransferException(
                    "Cassandra did not take the row " + insertion.shownKey(first.values()) + " into " + table.name()
                            + ": " + CqlFailureMessages.of(first.cause()),
                    first.cause());
        }
    }

    @Override
    public void close() {
        try (table) {
            room.acquireUninterruptibly(BYTES_IN_FLIGHT);
            room.release(BYTES_IN_FLIGHT);
        }
        requireNoRefusal();
    }

    private record Refusal(List<@Nullable Object> values, Throwable cause) {}

    /**
     * The write times of one task, by which Cassandra decides between two versions of a row.
     *
     * <p>They stay close to the start of the import, so a task that stalls with old rows cannot overwrite a later import. A
     * task adds one microsecond for each millisecond that it starts late, so that two attempts differ: with equal
     * timestamps, a list's elements would be doubled instead of replaced.
     */
    static final class Timestamps {
        private final int step;
        private long next;

        /** With {@code rising}, each row wins over those that the task wrote before it. */
        Timestamps(Instant importBegan, Instant taskBegan, boolean rising) {
            next = ChronoUnit.MICROS.between(Instant.EPOCH, importBegan)
                    + ChronoUnit.MILLIS.between(importBegan, taskBegan);
            step = rising ? 1 : 0;
        }

        long next() {
            next += step;
            return next;
        }
    }
}
