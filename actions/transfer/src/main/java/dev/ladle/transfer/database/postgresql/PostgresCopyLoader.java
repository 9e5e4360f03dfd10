package dev.ladle.transfer.database.postgresql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Loader;
import dev.ladle.transfer.database.TabSeparatedWriter;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.row.LargeValue;
import dev.ladle.transfer.row.Row;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Loads with {@code COPY FROM}: in its binary format where the types and values allow, and otherwise as text. */
final class PostgresCopyLoader implements Loader {
    private static final int BLOCK_BYTES = 1 << 16;

    private final Database database;
    private final String sql;
    private final TabSeparatedWriter text;
    private final Optional<BinaryCopyEncoder> binary;
    private final boolean hasBuiltInTypes;
    private final ByteBuilder block = new ByteBuilder(2 * BLOCK_BYTES);

    /** The row at which a binary copy ended, and with which a text copy starts. */
    private @Nullable Row unusual;

    PostgresCopyLoader(Database database, String table, List<ColumnType> types) throws SQLException {
        this.database = database;
        sql = "COPY " + table + " (" + String.join(", ", database.quote(types)) + ") FROM STDIN";
        text = new TabSeparatedWriter(types, "\\x");
        List<String> ids = lockedTypeIds(database, table, types);
        binary = BinaryCopyEncoder.of(types.stream().map(ColumnType::kind).toList(), ids);
        hasBuiltInTypes = ids.equals(types.stream()
                .map(type -> String.valueOf(BinaryCopyFormat.typeId(type)))
                .toList());
    }

    /** A loader of rows that are in the binary format already. Absent if a column's type is not the one that it seemed. */
    Optional<Loader> forEncodedRows() {
        return Optional.<Loader>of(new Loader() {
                    /** The readers stand still while the server finishes a batch, and no row is kept in memory. */
                    @Override
                    public int batchSize() {
                        return 1_000_000;
                    }

                    @Override
                    public long load(Records records) throws SQLException, IOException {
                        return copy(sql + " (FORMAT binary)", copy -> sendEncoded(records, copy));
                    }
                })
                .filter(any -> hasBuiltInTypes);
    }

    /**
     * The server would silently read a binary integer as a float, so the types are looked up under a lock that keeps them
     * from changing. Preparing an insert takes that lock, with no more rights than the load needs and without firing a trigger.
     * It names the load's own columns, or it would need the right to call their defaults.
     */
    private static List<String> lockedTypeIds(Database database, String table, List<ColumnType> types)
            throws SQLException {
        database.strings("EXPLAIN INSERT INTO " + table + " (" + String.join(", ", database.quote(types))
                + ") OVERRIDING SYSTEM VALUE SELECT " + String.join(", ", Collections.nCopies(types.size(), "NULL"))
                + " WHERE false");
        Map<String, String> ids = new HashMap<>();
        database.rows(
                        "SELECT attname, atttypid FROM pg_catalog.pg_attribute WHERE attrelid = CAST(? AS regclass)",
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        table)
                .forEach(id -> ids.put(id.getKey(), id.getValue()));
        return types.stream().map(type -> ids.getOrDefault(type.name(), "")).toList();
    }

    @Override
    public int batchSize() {
        return 50_000;
    }

    @Override
    public boolean takesLargeValues() {
        return true;
    }

    @Override
    public long load(Records records) throws SQLException, IOException {
        if (binary.isEmpty()) {
            return copy(sql, copy -> sendText(records, copy));
        }
        long loaded = copy(sql + " (FORMAT binary)", copy -> sendBinary(binary.get(), records, copy));
        return unusual == null ? loaded : loaded + copy(sql, copy -> sendText(() -> resumed(records), copy));
    }

    private void sendBinary(BinaryCopyEncoder rows, Records records, CopyIn copy) throws SQLException, IOException {
        BinaryCopyEncoder.begin(block.clear());
        Row row = records.next();
        for (; row != null && rows.add(row, block); row = records.next()) {
            if (block.length() >= BLOCK_BYTES) {
                copy.writeToCopy(block.array(), 0, block.length());
                block.clear();
            }
        }
        unusual = row;
        BinaryCopyEncoder.end(block);
        copy.writeToCopy(block.array(), 0, block.length());
    }

    private void sendEncoded(Records records, CopyIn copy) throws SQLException, IOException {
        BinaryCopyEncoder.begin(block.clear());
        for (Row row = records.next(); row != null; row = records.next()) {
            LargeValue large = row.large(0);
            if (large == null) {
                block.add(row.bytes(), row.offset(0), row.offset(0) + row.length(0));
            }
            if (large != null || block.length() >= BLOCK_BYTES) {
                copy.writeToCopy(block.array(), 0, block.length());
                block.clear();
            }
            for (long at = 0; large != null && at < large.length(); at += BLOCK_BYTES) {
                int length = (int) Math.min(BLOCK_BYTES, large.length() - at);
                large.read(at, block.array(), 0, length);
                copy.writeToCopy(block.array(), 0, length);
            }
        }
        BinaryCopyEncoder.end(block);
        copy.writeToCopy(block.array(), 0, block.length());
    }

    private void sendText(Records records, CopyIn copy) throws SQLException, IOException {
        while (text.fill(records)) {
            copy.writeToCopy(text.bytes(), 0, text.length());
        }
    }

    private @Nullable Row resumed(Records records) throws IOException {
        Row row = unusual == null ? records.next() : unusual;
        unusual = null;
        return row;
    }

    private long copy(String statement, Sender sender) throws SQLException, IOException {
        CopyIn copy =
                database.connection().unwrap(PGConnection.class).getCopyAPI().copyIn(statement);
        try {
            sender.send(copy);
            return copy.endCopy();
        } finally {
            // While a copy is open, the driver makes every other call on the connection wait for it.
            if (copy.isActive()) {
                database.connection().abort(Runnable::run);
            }
        }
    }

    private interface Sender {
        void send(CopyIn copy) throws SQLException, IOException;
    }
}
