package dev.ladle.transfer.mirror.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.database.ColumnNameMatcher;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Row;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One table's changes, in the order of the log and numbered from 0. Each is its kind's ordinal and, unless it truncates, its
 * id in {@link SupersededChanges}, and a length and a value for each column. A transaction is written before its first change in each chunk.
 */
public final class SpooledTable {
    static final int TRANSACTION = 127;
    static final int NULL = -1;
    static final int UNKNOWN = -2;

    /** Small enough to stay in the processor's cache between being filled and being written or read. */
    private static final int CHUNK_BYTES = 128 << 10;

    private final int index;
    private final List<String> key;
    private final FileChannel file;
    private final SupersededChanges superseded;
    private final List<Chunk> spilled = new ArrayList<>();
    private ByteBuilder recent = new ByteBuilder();
    private List<Column> columns = List.of();
    private int[] keyColumns = {};
    private boolean[] inKey = {};
    private @Nullable LoggedTransaction lastTransaction;
    private Optional<String> reloadReason = Optional.empty();
    private long count;
    private long countBeforeSnapshot;
    private long lastTruncate = -1;

    private boolean opaqueAfterSnapshot;
    private boolean incompleteAfterSnapshot;

    SpooledTable(int index, List<String> key, FileChannel file, SupersededChanges superseded) {
        this.index = index;
        this.key = key;
        this.file = file;
        this.superseded = superseded;
    }

    /** Empty if no row has changed. */
    public List<Column> columns() {
        return columns;
    }

    public long count() {
        return count;
    }

    /** How many of the changes the snapshot is sure to show. They come first. */
    public long countBeforeSnapshot() {
        return countBeforeSnapshot;
    }

    /** The number of the last change that truncates, or -1. */
    public long lastTruncate() {
        return lastTruncate;
    }

    /** Why the changes do not tell all that has happened to the table. */
    public Optional<String> reloadReason() {
        return reloadReason;
    }

    /** Whether a change that the snapshot may lack is more than a change of single rows. */
    public boolean opaqueAfterSnapshot() {
        return opaqueAfterSnapshot;
    }

    /** Whether a change that the snapshot may lack has no value for a column. */
    public boolean incompleteAfterSnapshot() {
        return incompleteAfterSnapshot;
    }

    /** Reads the changes from one number up to, but without, another. */
    public SpooledChangeCursor read(long from, long to) {
        return new SpooledChangeCursor(file, spilled, recent, keyColumns, columns.size(), from, to);
    }

    /** Whether a later change overrides the cursor's, by having the same key or by truncating the table. */
    public boolean isOverridden(SpooledChangeCursor change) {
        return change.number() < lastTruncate
                || (change.kind() != ChangeKind.TRUNCATE && superseded.contains(change.id()));
    }

    void describe(List<Column> described) {
        columns = List.copyOf(described);
        ColumnNameMatcher names = new ColumnNameMatcher(
                "the log", columns.stream().map(Column::name).toList());
        keyColumns = key.stream().mapToInt(names::indexOf).toArray();
        inKey = new boolean[columns.size()];
        Arrays.stream(keyColumns).forEach(column -> inKey[column] = true);
    }

    boolean haveSameKey(Row one, Row other) {
        for (int column : keyColumns) {
            if (!Arrays.equals(
                    one.bytes(),
                    one.offset(column),
                    one.offset(column) + one.length(column),
                    other.bytes(),
                    other.offset(column),
                    other.offset(column) + other.length(column))) {
                return false;
            }
        }
        return true;
    }

    void requireReload(LoggedTransaction transaction, String reason) {
        reloadReason = reloadReason.or(() -> Optional.of(reason));
        opaqueAfterSnapshot |= transaction.afterSnapshotPosition();
    }

    /** Returns by how many bytes the table's buffer has grown. */
    // The spool makes one object for each transaction, and its file does not outlive the process.
    @SuppressWarnings({"ReferenceEquality", "EnumOrdinal"})
    int add(LoggedTransaction transaction, ChangeKind kind, Row row, BitSet unknown) throws IOException {
        // The snapshot will take the place of these.
        if (key.isEmpty() || (reloadReason.isPresent() && !transaction.afterSnapshotPosition())) {
            requireReload(transaction, "it has changed");
            return 0;
        }
        if (kind == ChangeKind.TRUNCATE && transaction.afterSnapshotPosition()) {
            requireReload(transaction, "it was truncated while the snapshot was taken");
            return 0;
        }
        int before = recent.array().length;
        if (transaction != lastTransaction) {
            addTransaction(transaction);
        }
        recent.add(kind.ordinal());
        if (kind == ChangeKind.TRUNCATE) {
            lastTruncate = count;
        } else {
            recent.addLittleEndian(superseded.add(index, kind, row, keyColumns), Long.BYTES);
            addValues(kind, row, unknown);
        }
        incompleteAfterSnapshot |= transaction.afterSnapshotPosition() && !unknown.isEmpty();
        count++;
        if (!transaction.afterSnapshotPosition()) {
            countBeforeSnapshot = count;
        }
        if (recent.length() >= CHUNK_BYTES) {
            writeChunk();
        }
        return recent.array().length - before;
    }

    /** Frees the table's buffer. */
    void spill() throws IOException {
        writeChunk();
        recent = new ByteBuilder();
    }

    private void writeChunk() throws IOException {
        if (recent.length() > 0) {
            spilled.add(new Chunk(file.position(), recent.length(), count));
            lastTransaction = null;
            recent.drainTo(Channels.newOutputStream(file));
        }
    }

    private void addTransaction(LoggedTransaction transaction) {
        byte[] position = transaction.position().getBytes(UTF_8);
        recent.add(TRANSACTION);
        recent.addLittleEndian(ChronoUnit.MICROS.between(Instant.EPOCH, transaction.committed()), Long.BYTES);
        recent.add(transaction.afterSnapshotPosition() ? 1 : 0);
        recent.addLittleEndian(position.length, Integer.BYTES);
        recent.add(position);
        lastTransaction = transaction;
    }

    private void addValues(ChangeKind kind, Row row, BitSet unknown) {
        for (int column = 0; column < inKey.length; column++) {
            if (unknown.get(column)) {
                recent.addLittleEndian(UNKNOWN, Integer.BYTES);
            } else if ((kind == ChangeKind.DELETE && !inKey[column]) || row.isNull(column)) {
                recent.addLittleEndian(NULL, Integer.BYTES);
            } else {
                row.load(column);
                recent.addLittleEndian(row.length(column), Integer.BYTES);
                recent.add(row.bytes(), row.offset(column), row.offset(column) + row.length(column));
            }
        }
    }

    /**
     * A part of the file that holds whole changes.
     *
     * @param end the number after that of its last change
     */
    record Chunk(long start, int length, long end) {}
}
