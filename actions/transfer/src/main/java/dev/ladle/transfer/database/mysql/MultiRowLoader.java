package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Loader;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.row.Row;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Loads with INSERT statements of many rows each, where {@code LOAD DATA LOCAL} is not allowed, as on MySQL by default.
 * The server's one thread sets the pace, so the next statement is built while it runs the last.
 */
final class MultiRowLoader implements Loader {
    /** Larger statements are no faster, and this one fits the smallest default of {@code max_allowed_packet}, 1 MB. */
    private static final int STATEMENT_BYTES = 200 << 10;

    private final Database database;
    private final List<ColumnType> types;
    private final String insertInto;
    private final ValuesListSql values;
    private final Optional<FixedWidthRowsSql> packed;

    MultiRowLoader(Database database, TableName table, List<ColumnType> types) throws SQLException {
        this.database = database;
        this.types = types;
        insertInto = "INSERT INTO " + database.sql(table) + " (" + String.join(", ", database.quote(types)) + ") ";
        values = new ValuesListSql(types);
        packed = FixedWidthRowsSql.of(database, table, types);
    }

    @Override
    public int batchSize() {
        return 50_000;
    }

    @Override
    public long load(Records records) throws SQLException, IOException {
        CompletableFuture<Long> loaded = CompletableFuture.completedFuture(0L);
        try {
            for (List<@Nullable String[]> rows = read(records); !rows.isEmpty(); rows = read(records)) {
                Sql sql = insert(rows);
                long before = await(loaded);
                loaded = CompletableFuture.supplyAsync(
                        () -> before + execute(sql), task -> new Thread(task, "ladle-insert").start());
            }
        } finally {
            // The connection is not free until then. A refusal by the server concerns an earlier record, so it wins.
            await(loaded);
        }
        return await(loaded);
    }

    /** The rows for one statement, with each value as {@link ColumnType#text} gives it. */
    private List<@Nullable String[]> read(Records records) throws IOException {
        List<@Nullable String[]> rows = new ArrayList<>();
        long bytes = 0;
        while (bytes < STATEMENT_BYTES) {
            Row row = records.next();
            if (row == null) {
                break;
            }
            @Nullable String[] texts = new String[types.size()];
            for (int column = 0; column < texts.length; column++) {
                texts[column] = row.isNull(column) ? null : types.get(column).text(row, column);
                bytes += values.bytesAround(column) + (row.isNull(column) ? 0 : row.length(column));
            }
            rows.add(texts);
        }
        return rows;
    }

    private Sql insert(List<@Nullable String[]> rows) {
        return Sql.of(insertInto)
                .plus(packed.flatMap(packing -> packing.select(rows)).orElseGet(() -> values.of(rows)));
    }

    private long execute(Sql sql) {
        try (PreparedStatement statement = database.prepareInBackground(sql)) {
            return statement.executeUpdate();
        } catch (SQLException e) {
            throw new CompletionException(e);
        }
    }

    private static long await(CompletableFuture<Long> loaded) throws SQLException {
        try {
            return loaded.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof SQLException refusal) {
                throw refusal;
            }
            throw e;
        }
    }
}
