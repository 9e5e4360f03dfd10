package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Loader;
import dev.ladle.transfer.database.TabSeparatedWriter;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.row.BlockReadInputStream;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Loads with {@code LOAD DATA LOCAL}. The driver answers the server's request with this class's stream, whichever file
 * the server names. The server turns every error of such a load into a warning, so every warning is an error here.
 */
final class MySqlLoadDataLoader implements Loader {
    /** Says that the statement does not suit a binary log of statements, and nothing about the data. */
    private static final int UNSAFE_FOR_BINARY_LOG = 1592;

    private final Database database;
    private final String sql;
    private final TabSeparatedWriter text;

    MySqlLoadDataLoader(Database database, TableName table, List<ColumnType> types) throws SQLException {
        this.database = database;
        text = new TabSeparatedWriter(types, "");
        // The server notes each value that it rounds for a generated column. Such notes would crowd out real warnings.
        if (!database.strings("SHOW COLUMNS FROM " + database.sql(table) + " WHERE Extra LIKE '% GENERATED%'")
                .isEmpty()) {
            database.execute("SET SESSION sql_notes = 0");
        }
        // With a SET clause, the server keeps a zero for an AUTO_INCREMENT column only if the clause sets it too.
        List<String> counters = types.stream().allMatch(MySqlLoadDataLoader::isPlain)
                ? List.of()
                : MySqlCatalog.autoIncrementColumns(database, table);
        List<String> fields = new ArrayList<>();
        List<String> assignments = new ArrayList<>();
        for (ColumnType type : types) {
            String value = type.kind() == Kind.BINARY ? "UNHEX(?)" : type.placeholder();
            if (isPlain(type) && !counters.contains(type.name())) {
                fields.add(database.quote(type.name()));
            } else {
                String variable = "@ladle" + fields.size();
                fields.add(variable);
                assignments.add(database.quote(type.name()) + " = " + value.replace("?", variable));
            }
        }
        sql = "LOAD DATA LOCAL INFILE 'ladle-stream' INTO TABLE " + database.sql(table) + " CHARACTER SET utf8mb4"
                + " FIELDS TERMINATED BY X'09' ESCAPED BY X'5C' LINES TERMINATED BY X'0A' (" + String.join(", ", fields)
                + ")"
                + (assignments.isEmpty() ? "" : " SET " + String.join(", ", assignments));
    }

    private static boolean isPlain(ColumnType type) {
        return type.kind() != Kind.BINARY && type.placeholder().equals(ColumnType.PLAIN_PLACEHOLDER);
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
        Feed feed = new Feed(records);
        try (Statement statement = database.connection().createStatement()) {
            statement.unwrap(org.mariadb.jdbc.Statement.class).setLocalInfileInputStream(feed);
            long loaded = statement.executeLargeUpdate(sql);
            feed.throwFailure();
            for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
                if (warning.getErrorCode() != UNSAFE_FOR_BINARY_LOG) {
                    throw new SQLException(warning.getMessage(), "22000", warning.getErrorCode());
                }
            }
            // The server keeps only its first warnings, or none if it is set up that way.
            if (loaded != feed.sent) {
                throw new SQLException("only " + loaded + " of " + feed.sent + " records were loaded", "22000");
            }
            return loaded;
        }
    }

    /** A failure ends the stream and is thrown later. Thrown through the driver, it would leave the protocol half done. */
    private final class Feed extends BlockReadInputStream {
        private final Records records;
        private int position;
        private int end;
        private long sent;
        private @Nullable Exception failure;

        Feed(Records records) {
            this.records = records;
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            if (position == end && !refill()) {
                return -1;
            }
            int count = Math.min(length, end - position);
            System.arraycopy(text.bytes(), position, into, offset, count);
            position += count;
            return count;
        }

        private boolean refill() {
            try {
                if (failure != null || !text.fill(this::counted)) {
                    return false;
                }
            } catch (IOException | RuntimeException e) {
                failure = e;
                return false;
            }
            position = 0;
            end = text.length();
            return true;
        }

        private @Nullable Row counted() throws IOException {
            Row row = records.next();
            sent += row == null ? 0 : 1;
            return row;
        }

        void throwFailure() throws IOException {
            if (failure instanceof IOException unreadable) {
                throw unreadable;
            }
            if (failure instanceof RuntimeException refused) {
                throw refused;
            }
        }
    }
}
