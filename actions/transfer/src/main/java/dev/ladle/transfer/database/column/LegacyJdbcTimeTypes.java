package dev.ladle.transfer.database.column;

import dev.ladle.transfer.row.Row;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalTime;

/** Column types for drivers that may not know {@code java.time}, which many that claim JDBC 4.2 do not. */
public final class LegacyJdbcTimeTypes {
    private LegacyJdbcTimeTypes() {}

    public static ColumnType of(DeclaredColumn declared) {
        return switch (declared.sqlType()) {
            case Types.DATE ->
                either(
                        StandardTypes.date(declared),
                        (result, index, row) -> {
                            Date value = result.getDate(index);
                            row.add(value == null ? null : TimeConversions.spell(value.toLocalDate()));
                        },
                        (statement, index, value) -> statement.setDate(
                                index, Date.valueOf(TimeConversions.parse(value).toLocalDate())));
            case Types.TIME ->
                either(
                        StandardTypes.time(declared),
                        (result, index, row) -> {
                            // java.sql.Time has no room for microseconds, and the driver's text has.
                            String value = result.getString(index);
                            row.add(value == null ? null : TimeConversions.spell(LocalTime.parse(value)));
                        },
                        (statement, index, value) -> {
                            if (value.indexOf('.') < 0) {
                                statement.setTime(index, Time.valueOf(value));
                            } else {
                                statement.setString(index, value);
                            }
                        });
            case Types.TIMESTAMP ->
                either(
                        StandardTypes.timestamp(declared),
                        (result, index, row) -> {
                            Timestamp value = result.getTimestamp(index);
                            row.add(value == null ? null : TimeConversions.spell(value.toLocalDateTime()));
                        },
                        (statement, index, value) -> {
                            Timestamp timestamp = Timestamp.valueOf(TimeConversions.parse(value));
                            if (timestamp.toLocalDateTime().equals(TimeConversions.parse(value))) {
                                statement.setTimestamp(index, timestamp);
                            } else {
                                // This JVM's zone skips that hour.
                                statement.setString(index, value);
                            }
                        });
            default -> StandardTypes.of(declared);
        };
    }

    private static ColumnType either(ColumnType modern, ValueReader oldReader, ValueWriter oldWriter) {
        Choice choice = new Choice(modern, oldReader, oldWriter);
        return ColumnType.of(modern.column(), choice, choice);
    }

    /** Tries {@code java.time} until the driver refuses it once. */
    private static final class Choice implements ValueReader, ValueWriter {
        private final ColumnType modern;
        private final ValueReader oldReader;
        private final ValueWriter oldWriter;
        private boolean refused;

        Choice(ColumnType modern, ValueReader oldReader, ValueWriter oldWriter) {
            this.modern = modern;
            this.oldReader = oldReader;
            this.oldWriter = oldWriter;
        }

        @Override
        public void read(ResultSet result, int index, Row row) throws SQLException {
            if (!refused) {
                try {
                    modern.reader().read(result, index, row);
                    return;
                } catch (SQLException | AbstractMethodError e) {
                    refused = true;
                }
            }
            oldReader.read(result, index, row);
        }

        @Override
        public void write(PreparedStatement statement, int index, String value) throws SQLException {
            if (!refused) {
                try {
                    modern.writer().write(statement, index, value);
                    return;
                } catch (SQLException e) {
                    refused = true;
                }
            }
            oldWriter.write(statement, index, value);
        }
    }
}
