package dev.ladle.transfer.database.column;

import dev.ladle.transfer.row.LargeValue;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HexFormat;

/** Sets a parameter to a value. A binary value comes in hexadecimal. */
@FunctionalInterface
public interface ValueWriter {
    ValueWriter TEXT = PreparedStatement::setString;

    ValueWriter BYTES = new Streaming() {
        @Override
        public void write(PreparedStatement statement, int index, String value) throws SQLException {
            statement.setBytes(index, HexFormat.of().parseHex(value));
        }

        @Override
        public void write(PreparedStatement statement, int index, LargeValue value) throws SQLException {
            statement.setBinaryStream(index, value.open(), (int) Math.min(value.length(), Integer.MAX_VALUE));
        }
    };

    ValueWriter NUMBER = (statement, index, value) -> statement.setBigDecimal(index, new BigDecimal(value));

    void write(PreparedStatement statement, int index, String value) throws SQLException;

    default void writeNull(PreparedStatement statement, int index, int sqlType) throws SQLException {
        statement.setNull(index, sqlType);
    }

    /** A writer that can also send a value from its file. */
    interface Streaming extends ValueWriter {
        void write(PreparedStatement statement, int index, LargeValue value) throws SQLException;
    }
}
