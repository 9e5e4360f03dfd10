package dev.ladle.transfer.database.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;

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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Loads with INSERT statements of many rows each, where {@code LOAD DATA LOCAL} is not allowed, as on MySQL by default.
 * The server's one thread sets the pace, so the next statement is built while it runs the last.
 *
 * <p>Only values that need no escaping in any SQL mode or character set are written into the statement. The driver gets
 * all others as parameters.
 */
final class MultiRowLoader implements Loader {
    /** Larger statements are no faster, and this one fits the smallest default of {@code max_allowed_packet}, 1 MB. */
    private static final int STATEMENT_BYTES = 200 << 10;

    private final Database database;
    private final List<ColumnType> types;
    private final String insertInto;
    /** For each column, the SQL around the places where its value goes. */
    private final String[][] placeholders;

    MultiRowLoader(Database database, TableName table, List<ColumnType> types) throws SQLException {
        this.database = database;
        this.types = types;
        insertInto =
                "INSERT INTO " + database.sql(table) + " (" + String.join(", ", database.quote(types)) + ") VALUES ";
        placeholders =
                types.stream().map(type -> type.placeholder().split("\\?", -1)).toArray(String[][]::new);
    }

    @Override
    public int batchSize() {
        return 50_000;
    }

    @Override
    public long load(Records records) throws SQLException, IOException {
        CompletableFuture<Long> loaded = CompletableFuture.completedFuture(0L);
        try {
            for (Insert next = read(records); next.rows > 0; next = read(records)) {
                long before = await(loaded);
                Sql sql = next.sql();
                loaded = CompletableFuture.supplyAsync(
                        () -> before + execute(sql), task -> new Thread(task, "ladle-insert").start());
            }
        } finally {
            // The connection is not free until then. A refusal by the server concerns an earlier record, so it wins.
            await(loaded);
        }
        return await(loaded);
    }

    private Insert read(Records records) throws IOException {
        Insert insert = new Insert();
        while (insert.bytes() < STATEMENT_BYTES) {
            Row row = records.next();
            if (row == null) {
                break;
            }
            insert.add(row);
        }
        return insert;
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

    /** One statement while it is built. */
    private final class Insert {
        private final List<String> fragments = new ArrayList<>();
        private final List<Parameter> parameters = new ArrayList<>();
        private final StringBuilder text = new StringBuilder(insertInto);
        private long earlierBytes;
        private int rows;

        void add(Row row) {
            text.append(rows++ == 0 ? "(" : ",(");
            for (int column = 0; column < placeholders.length; column++) {
                String[] around = placeholders[column];
                text.append(column == 0 ? "" : ",").append(around[0]);
                for (int place = 1; place < around.length; place++) {
                    addValue(row, column);
                    text.append(around[place]);
                }
            }
            text.append(')');
        }

        private void addValue(Row row, int column) {
            ColumnType type = types.get(column);
            if (row.isNull(column)) {
                text.append("NULL");
                return;
            }
            byte[] bytes = row.bytes();
            int start = row.offset(column);
            int length = row.length(column);
            if (type.kind() == Kind.BINARY || type.respelling().isPresent() || !isPlain(bytes, start, length)) {
                parameters.add(type.parameter(type.text(row, column)));
                earlierBytes += text.length() + length;
                fragments.add(text.toString());
                text.setLength(0);
            } else if (isExactNumber(type.kind()) && isDigits(bytes, start, length)) {
                text.append(new String(bytes, start, length, US_ASCII));
            } else {
                text.append('\'')
                        .append(new String(bytes, start, length, US_ASCII))
                        .append('\'');
            }
        }

        long bytes() {
            return earlierBytes + text.length();
        }

        Sql sql() {
            fragments.add(text.toString());
            return new Sql(fragments, parameters);
        }
    }

    private static boolean isExactNumber(Kind kind) {
        return kind == Kind.INT || kind == Kind.LONG || kind == Kind.DECIMAL;
    }

    /** Whether the bytes are digits and decimal points, after at most one minus sign. */
    private static boolean isDigits(byte[] bytes, int start, int length) {
        for (int at = start; at < start + length; at++) {
            if ((bytes[at] < '0' || bytes[at] > '9') && bytes[at] != '.' && (bytes[at] != '-' || at > start)) {
                return false;
            }
        }
        return length > 0;
    }

    /** Whether the bytes are printable ASCII with no quote and no backslash. */
    private static boolean isPlain(byte[] bytes, int start, int length) {
        for (int at = start; at < start + length; at++) {
            if (bytes[at] < ' ' || bytes[at] == '\'' || bytes[at] == '\\') {
                return false;
            }
        }
        return true;
    }
}
