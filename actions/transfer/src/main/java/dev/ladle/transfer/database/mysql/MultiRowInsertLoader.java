package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Loader;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.sql.Parameter;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.row.Kind;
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
final class MultiRowInsertLoader implements Loader {
    /** Larger statements are no faster, and this one fits the smallest default of {@code max_allowed_packet}, 1 MB. */
    private static final int STATEMENT_BYTES = 200 << 10;

    private final Database database;
    private final List<ColumnType> types;
    private final String insertInto;
    private final ValuesListSql values;
    private final Optional<FixedWidthRowsSql> packed;

    MultiRowInsertLoader(Database database, TableName table, List<ColumnType> types) throws SQLException {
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
            // Wait until the connection is free. A refusal by the server is about an earlier record, so it is thrown.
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

    /**
     * Writes rows as a {@code VALUES} list. Only values that need no escaping in any SQL mode or character set are written
     * into the statement. The driver gets all others as parameters.
     */
    static final class ValuesListSql {
        private final List<ColumnType> types;
        /** For each column, the SQL around the places where its value goes. */
        private final String[][] placeholders;

        ValuesListSql(List<ColumnType> types) {
            this.types = types;
            placeholders = types.stream()
                    .map(type -> type.placeholder().split("\\?", -1))
                    .toArray(String[][]::new);
        }

        /** About how many bytes a column adds to each row besides its value. */
        int bytesAround(int column) {
            return types.get(column).placeholder().length() + 2;
        }

        Sql of(List<@Nullable String[]> rows) {
            List<String> fragments = new ArrayList<>();
            List<Parameter> parameters = new ArrayList<>();
            StringBuilder text = new StringBuilder();
            for (@Nullable String[] row : rows) {
                text.append(text.isEmpty() ? "VALUES (" : ",(");
                for (int column = 0; column < placeholders.length; column++) {
                    ColumnType type = types.get(column);
                    String value = row[column];
                    String[] around = placeholders[column];
                    text.append(column == 0 ? "" : ",").append(around[0]);
                    for (int place = 1; place < around.length; place++) {
                        if (value == null) {
                            text.append("NULL");
                        } else if (type.kind() == Kind.BINARY
                                || type.respelling().isPresent()
                                || !isPlain(value)) {
                            parameters.add(type.parameter(value));
                            fragments.add(text.toString());
                            text.setLength(0);
                        } else if (isExactNumber(type.kind()) && isDigits(value)) {
                            text.append(value);
                        } else {
                            text.append('\'').append(value).append('\'');
                        }
                        text.append(around[place]);
                    }
                }
                text.append(')');
            }
            fragments.add(text.toString());
            return new Sql(fragments, parameters);
        }

        /** Whether the text is printable ASCII with no single quote and no backslash. */
        static boolean isPlain(String text) {
            for (int at = 0; at < text.length(); at++) {
                char next = text.charAt(at);
                if (next < ' ' || next > '~' || next == '\'' || next == '\\') {
                    return false;
                }
            }
            return true;
        }

        private static boolean isExactNumber(Kind kind) {
            return kind == Kind.INT || kind == Kind.LONG || kind == Kind.DECIMAL;
        }

        /** Whether the text is digits and decimal points, after at most one minus sign. */
        private static boolean isDigits(String text) {
            for (int at = 0; at < text.length(); at++) {
                char next = text.charAt(at);
                if ((next < '0' || next > '9') && next != '.' && (next != '-' || at > 0)) {
                    return false;
                }
            }
            return !text.isEmpty();
        }
    }
}
