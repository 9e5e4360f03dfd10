package dev.ladle.transfer.mirror.spool;

import dev.ladle.transfer.changelog.ChangeSink;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.TemporaryFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sorts a log's changes by table into one temporary file, so that neither a run nor a transaction need fit in memory. */
public final class ChangeSpool implements ChangeSink, Closeable {
    private static final int MEMORY_BYTES = 8 << 20;
    private static final BitSet ALL_KNOWN = new BitSet();

    private final FileChannel file;
    private final Map<Integer, SpooledTable> tables = new HashMap<>();
    private final SupersededChanges superseded;
    private LoggedTransaction transaction = new LoggedTransaction("", Instant.EPOCH, false);
    private long bytesInMemory;

    /** @param keys the key of each table whose changes will come */
    public ChangeSpool(Map<Integer, List<String>> keys) throws IOException {
        file = TemporaryFiles.open();
        superseded = new SupersededChanges();
        keys.forEach((table, key) -> tables.put(table, new SpooledTable(table, key, file, superseded)));
    }

    /** Call it once the log has been read. */
    public void finish() throws IOException {
        superseded.finish();
    }

    /** A table's changes. Several threads may read them after {@link #finish}. */
    public SpooledTable table(int table) {
        return tables.computeIfAbsent(table, any -> new SpooledTable(table, List.of(), file, superseded));
    }

    @Override
    public void begin(String position, Instant committed, boolean afterSnapshotPosition) {
        transaction = new LoggedTransaction(position, committed, afterSnapshotPosition);
    }

    @Override
    public void columns(int table, List<Column> columns) {
        table(table).describe(columns);
    }

    @Override
    public void insert(int table, Row row, BitSet unknown) throws IOException {
        add(table(table), ChangeKind.INSERT, row, unknown);
    }

    /** A changed key becomes a delete and an insert, so that each change concerns one key. */
    @Override
    public void update(int table, @Nullable Row oldKey, Row row, BitSet unknown) throws IOException {
        SpooledTable target = table(table);
        if (oldKey == null || target.haveSameKey(oldKey, row)) {
            add(target, ChangeKind.UPDATE, row, unknown);
        } else {
            add(target, ChangeKind.DELETE, oldKey, ALL_KNOWN);
            add(target, ChangeKind.INSERT, row, unknown);
        }
    }

    @Override
    public void delete(int table, Row key) throws IOException {
        add(table(table), ChangeKind.DELETE, key, ALL_KNOWN);
    }

    @Override
    public void truncate(int table) throws IOException {
        add(table(table), ChangeKind.TRUNCATE, new Row(0), ALL_KNOWN);
    }

    @Override
    public void reload(int table, String reason) {
        table(table).requireReload(transaction, reason);
    }

    @Override
    public void close() throws IOException {
        try (file) {
            superseded.close();
        }
    }

    private void add(SpooledTable table, ChangeKind kind, Row row, BitSet unknown) throws IOException {
        bytesInMemory += table.add(transaction, kind, row, unknown);
        if (bytesInMemory > MEMORY_BYTES) {
            for (SpooledTable each : tables.values()) {
                each.spill();
            }
            bytesInMemory = 0;
        }
    }
}
