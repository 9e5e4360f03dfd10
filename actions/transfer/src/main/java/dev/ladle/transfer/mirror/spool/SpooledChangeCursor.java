package dev.ladle.transfer.mirror.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.row.Row;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** Steps through some of a {@link SpooledTable}'s changes. Columns are numbered as the log has them. */
public final class SpooledChangeCursor {
    private static final ChangeKind[] KINDS = ChangeKind.values();

    private final FileChannel file;
    private final Iterator<SpooledTable.Chunk> spilled;
    private final ByteBuffer recent;
    private final int[] keyColumns;
    private final int[] offsets;
    private final int[] lengths;
    private final long from;
    private final long to;
    private ByteBuffer buffer = ByteBuffer.allocate(0);
    private LoggedTransaction transaction = new LoggedTransaction("", Instant.EPOCH, false);
    private ChangeKind kind = ChangeKind.TRUNCATE;
    private long number;
    private long id;

    SpooledChangeCursor(
            FileChannel file,
            List<SpooledTable.Chunk> spilled,
            ByteBuilder recent,
            int[] keyColumns,
            int width,
            long from,
            long to) {
        this.file = file;
        int skipped =
                (int) spilled.stream().takeWhile(chunk -> chunk.end() <= from).count();
        this.spilled = spilled.listIterator(skipped);
        this.number = (skipped == 0 ? 0 : spilled.get(skipped - 1).end()) - 1;
        this.recent = ByteBuffer.wrap(recent.array(), 0, recent.length());
        this.keyColumns = keyColumns;
        this.offsets = new int[width];
        this.lengths = new int[width];
        this.from = from;
        this.to = to;
    }

    /** Moves to the next change, and returns false if there is none. */
    public boolean next() throws IOException {
        while (from < to && number + 1 < to) {
            readChange();
            if (++number >= from) {
                return true;
            }
        }
        return false;
    }

    public long number() {
        return number;
    }

    public ChangeKind kind() {
        return kind;
    }

    public LoggedTransaction transaction() {
        return transaction;
    }

    public boolean isKnown(int column) {
        return lengths[column] != SpooledTable.UNKNOWN;
    }

    /** Adds a column's value to a row, or NULL if it is not known. */
    public void addTo(Row row, int column) {
        if (lengths[column] < 0) {
            row.addNull();
        } else {
            row.add(buffer.array(), offsets[column], lengths[column]);
        }
    }

    /** A new row with the key's values, in the key's order. */
    public Row key() {
        Row key = new Row(keyColumns.length);
        for (int column : keyColumns) {
            addTo(key, column);
        }
        return key;
    }

    /** See {@link SupersededChanges#add}. A truncation has none. */
    long id() {
        return id;
    }

    private void readChange() throws IOException {
        if (!buffer.hasRemaining()) {
            buffer = (spilled.hasNext() ? load(spilled.next()) : recent).order(ByteOrder.LITTLE_ENDIAN);
        }
        int type = buffer.get();
        if (type == SpooledTable.TRANSACTION) {
            Instant committed = Instant.EPOCH.plus(buffer.getLong(), ChronoUnit.MICROS);
            boolean afterSnapshotPosition = buffer.get() != 0;
            byte[] position = new byte[buffer.getInt()];
            buffer.get(position);
            transaction = new LoggedTransaction(new String(position, UTF_8), committed, afterSnapshotPosition);
            type = buffer.get();
        }
        kind = KINDS[type];
        if (kind == ChangeKind.TRUNCATE) {
            Arrays.fill(lengths, SpooledTable.NULL);
            return;
        }
        id = buffer.getLong();
        int at = buffer.position();
        for (int column = 0; column < lengths.length; column++) {
            lengths[column] = buffer.getInt(at);
            offsets[column] = at + Integer.BYTES;
            at = offsets[column] + Math.max(lengths[column], 0);
        }
        buffer.position(at);
    }

    private ByteBuffer load(SpooledTable.Chunk chunk) throws IOException {
        ByteBuffer loaded = buffer.capacity() >= chunk.length() ? buffer.clear() : ByteBuffer.allocate(chunk.length());
        loaded.limit(chunk.length());
        while (loaded.hasRemaining()) {
            if (file.read(loaded, chunk.start() + loaded.position()) < 0) {
                throw new EOFException("The temporary file of changes ends too early");
            }
        }
        return loaded.flip();
    }
}
