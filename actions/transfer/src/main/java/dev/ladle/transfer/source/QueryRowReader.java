package dev.ladle.transfer.source;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.transfer.database.ColumnNameMatcher;
import dev.ladle.transfer.database.RowCursor;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.format.value.TypedValue;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.ValueException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a running query. It cannot resume: after a failure, the rows must be read from the start. */
final class QueryRowReader implements RowReader {
    private static final int LONGEST_KEY = 80;

    private final SourceTableOrQuery relation;
    private final SelectList selectList;
    private final RowCursor cursor;
    private final OptionalInt key;
    private final Cancellation stop;
    private final Runnable release;
    private final @Nullable Row unconverted;
    private final TypedValue value = JavaTypeMapping.newCursor();
    private @Nullable Row last;
    private long count;
    private boolean failed;
    private boolean withinRow;

    /** Error messages identify a row by its value of {@code key}. Closing the reader runs {@code release}. */
    QueryRowReader(
            SourceTableOrQuery relation,
            SelectList selectList,
            RowCursor cursor,
            Optional<String> key,
            Cancellation stop,
            Runnable release) {
        this.relation = relation;
        this.selectList = selectList;
        this.cursor = cursor;
        ColumnNameMatcher names = new ColumnNameMatcher(
                relation.label(),
                selectList.columns().stream().map(Column::name).toList());
        this.key = key.map(names::find).orElse(OptionalInt.empty());
        this.stop = stop;
        this.release = release;
        this.unconverted =
                selectList.converts() ? Row.streaming(selectList.values().size()) : null;
    }

    @Override
    public boolean next(Row row) {
        Row read = unconverted == null ? row : unconverted;
        last = read;
        count++;
        try {
            if (!advance(read, false)) {
                count--;
                return false;
            }
            if (unconverted != null) {
                selectList.convert(unconverted, value, row);
            }
            return true;
        } catch (ValueException e) {
            throw e.at(place());
        } catch (SQLException e) {
            failed = true;
            int column = read.size();
            // Values are added from left to right, so the size of a partly read row shows which column failed.
            String where = column > 0 && column < selectList.values().size()
                    ? " at " + place() + ", column "
                            + selectList.types().get(column).name()
                    : count > 1 ? " after " + (count - 1) + " rows" : "";
            throw SnapshotLostException.orFailure(relation.database(), "Cannot read " + relation.label() + where, e);
        }
    }

    @Override
    public boolean nextEncoded(Row row) {
        try {
            return advance(row, true);
        } catch (SQLException e) {
            failed = true;
            throw SnapshotLostException.orFailure(relation.database(), "Cannot read " + relation.label(), e);
        }
    }

    private boolean advance(Row row, boolean encoded) throws SQLException {
        relation.database().checkNotCancelled();
        stop.throwIfRequested();
        withinRow = true;
        boolean found = encoded ? cursor.nextEncoded(row) : cursor.next(row);
        withinRow = false;
        return found;
    }

    @Override
    public String place() {
        Row row = last;
        int index = key.orElse(Integer.MAX_VALUE);
        if (row == null || index >= row.size() || row.isNull(index) || row.length(index) > LONGEST_KEY) {
            return "row " + count;
        }
        ColumnType type = selectList.types().get(index);
        return "row " + count + " (" + type.name() + " = " + type.text(row, index) + ")";
    }

    @Override
    public void close() {
        try {
            // After a failure in the middle of a row, the rest of the result may not be readable.
            if (relation.database().keepsSnapshot() && cursor.breaksOnClose() && !withinRow) {
                skipRest();
            }
            cursor.close();
        } catch (SQLException e) {
            // After a failure, closing fails for the same reason.
            if (!failed) {
                throw relation.database().failure("Cannot finish reading " + relation.label(), e);
            }
        } finally {
            release.run();
        }
    }

    /** Ends the query without breaking the connection, whose snapshot other reads still need. */
    private void skipRest() {
        relation.database().canceller().cancelQuery();
        Row skipped = Row.streaming(selectList.values().size());
        try {
            do {
                relation.database().checkNotCancelled();
            } while (cursor.next(skipped));
        } catch (SQLException | RuntimeException e) {
            // This is how a cancelled query ends. After any other failure, closing the cursor breaks the connection.
            failed = true;
        } finally {
            skipped.clear();
        }
    }
}
