package dev.ladle.transfer.database.postgresql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.RowCursor;
import dev.ladle.transfer.database.Watchdog;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;

/** Reads {@code COPY TO} in its binary format, which spares the server its formatting. Each message holds one row. */
final class CopyCursor implements RowCursor {
    private final Connection connection;
    private final Watchdog watchdog;
    private final CopyOut copy;
    private final Kind[] kinds;
    private final BinaryValues values = new BinaryValues();
    private boolean started;
    private boolean ended;

    CopyCursor(Database database, List<ColumnType> types, String select) throws SQLException {
        connection = database.connection();
        watchdog = database.watchdog();
        kinds = types.stream().map(ColumnType::kind).toArray(Kind[]::new);
        CopyManager copies = connection.unwrap(PGConnection.class).getCopyAPI();
        String sql = "COPY (" + select + "\n) TO STDOUT (FORMAT binary)";
        copy = Objects.requireNonNull(watchdog.awaiting(AWAITED, () -> copies.copyOut(sql)));
    }

    /** An expression whose binary form is the usual one for the column's kind. */
    static String expression(ColumnType type, String name) {
        return switch (type.kind()) {
            case DATE, TIME, TIMESTAMP, INSTANT -> name;
            case DECIMAL -> type.column().typeName().equals("money") ? "CAST(" + name + " AS numeric)" : name;
            default -> type.selection().apply(name);
        };
    }

    @Override
    public boolean next(Row row) throws SQLException {
        row.clear();
        byte[] message = ended ? null : watchdog.awaiting(AWAITED, copy::readFromCopy);
        if (message == null) {
            ended = true;
            return false;
        }
        int at = started ? 0 : Wire.HEADER_BYTES + Integer.BYTES + Wire.intAt(message, Wire.HEADER_BYTES);
        started = true;
        int count = Wire.shortAt(message, at);
        if (count == Wire.END) {
            // Only the next answer says that the statement succeeded.
            return next(row);
        }
        if (count != kinds.length) {
            throw new SQLException("the columns changed during the import");
        }
        at += Short.BYTES;
        for (Kind kind : kinds) {
            int length = Wire.intAt(message, at);
            at += Integer.BYTES;
            if (length == Wire.NULL) {
                row.addNull();
            } else {
                values.add(kind, message, at, length, row);
                at += length;
            }
        }
        return true;
    }

    /** The driver would read an unfinished copy to its end, or wait for it, before it did anything else. */
    @Override
    public void close() throws SQLException {
        if (copy.isActive()) {
            connection.abort(Runnable::run);
        }
    }
}
