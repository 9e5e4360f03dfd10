package dev.ladle.transfer.database.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.row.LargeValue;
import java.io.InputStreamReader;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HexFormat;

/** Sets a parameter to a value. A binary value comes in hexadecimal. */
@FunctionalInterface
public interface ValueWriter {
    ValueWriter TEXT = PreparedStatement::setString;

    ValueWriter BYTES = (statement, index, value) ->
            statement.setBytes(index, HexFormat.of().parseHex(value));

    ValueWriter NUMBER = (statement, index, value) -> statement.setBigDecimal(index, new BigDecimal(value));

    void write(PreparedStatement statement, int index, String value) throws SQLException;

    default void writeNull(PreparedStatement statement, int index, int sqlType) throws SQLException {
        statement.setNull(index, sqlType);
    }

    /**
     * Sets a parameter to a stream of the value, for a batch of one record. Returns false if the driver is not known to
     * read such a stream only once, and in pieces.
     */
    default boolean stream(PreparedStatement statement, int index, LargeValue value) throws SQLException {
        return false;
    }

    /** This writer, with a way to {@link #stream} for the driver whose statements are of the given class. */
    default ValueWriter streamedBy(Class<?> driversStatement, Streamer streamer) {
        ValueWriter whole = this;
        return new ValueWriter() {
            @Override
            public void write(PreparedStatement statement, int index, String value) throws SQLException {
                whole.write(statement, index, value);
            }

            @Override
            public boolean stream(PreparedStatement statement, int index, LargeValue value) throws SQLException {
                boolean known = statement.isWrapperFor(driversStatement);
                if (known) {
                    streamer.set(statement, index, value);
                }
                return known;
            }
        };
    }

    /** Sets a parameter to a stream. */
    @FunctionalInterface
    interface Streamer {
        Streamer BYTES = (statement, index, value) -> statement.setBinaryStream(index, value.open(), value.length());
        Streamer TEXT = (statement, index, value) ->
                statement.setCharacterStream(index, new InputStreamReader(value.open(), UTF_8));

        void set(PreparedStatement statement, int index, LargeValue value) throws SQLException;
    }
}
