package dev.ladle.transfer.load;

import dev.ladle.transfer.database.InvalidValueExportSupport;
import dev.ladle.transfer.database.Loader;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.row.LargeValue;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.ValueException;
import java.io.IOException;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.DateTimeException;
import java.util.List;
import java.util.stream.IntStream;

/** A statement that is run in batches, once for each record. */
final class BatchedRecordStatement implements AutoCloseable {
    private final PreparedStatement statement;
    private final List<ColumnType> types;
    private final int[] columnOfParameter;
    private final InvalidValueExportSupport lenientValues;
    private int waiting;
    private boolean lenient;

    /** The statement has the placeholders of these columns, in this order. */
    BatchedRecordStatement(
            PreparedStatement statement,
            List<ColumnType> types,
            List<Integer> columns,
            InvalidValueExportSupport lenientValues) {
        this.lenientValues = lenientValues;
        this.statement = statement;
        this.types = types;
        columnOfParameter = columns.stream()
                .flatMapToInt(column -> types.get(column)
                        .placeholder()
                        .chars()
                        .filter(mark -> mark == '?')
                        .map(mark -> column))
                .toArray();
    }

    void add(Row row) throws SQLException {
        for (int parameter = 0; parameter < columnOfParameter.length; parameter++) {
            int column = columnOfParameter[parameter];
            ColumnType type = types.get(column);
            if (row.isNull(column)) {
                type.writer().writeNull(statement, parameter + 1, type.column().sqlType());
                continue;
            }
            try {
                LargeValue large = row.large(column);
                if (large == null || !type.writer().stream(statement, parameter + 1, large)) {
                    type.writer().write(statement, parameter + 1, type.input(type.text(row, column)));
                }
            } catch (IllegalArgumentException | DateTimeException e) {
                throw new ValueException(
                        type.column(),
                        ValidatedRecordBatches.shown(type, row, column) + " is no value of the type "
                                + type.column().typeName() + " in this database.");
            }
        }
        statement.addBatch();
        waiting++;
        lenient = lenientValues.needsLeniency(row);
    }

    /** Runs what was added. Returns for each record the rows that it changed, or {@link Statement#SUCCESS_NO_INFO}. */
    int[] run() throws SQLException {
        int added = waiting;
        waiting = 0;
        int[] counts = added == 0
                ? new int[0]
                : lenient ? lenientValues.executeLeniently(statement) : statement.executeBatch();
        if (counts.length != added || IntStream.of(counts).anyMatch(count -> count == Statement.EXECUTE_FAILED)) {
            throw new BatchUpdateException("the driver did not run every statement of a batch", counts);
        }
        return counts;
    }

    @Override
    public void close() throws SQLException {
        statement.close();
    }

    /** Runs one statement for each record. */
    static final class BatchLoader implements Loader {
        static final int BATCH_SIZE = 1000;

        private final BatchedRecordStatement statement;
        private final boolean countsRows;

        /** A call says nothing about rows, so each one that succeeds is counted. */
        BatchLoader(BatchedRecordStatement statement, boolean countsRows) {
            this.statement = statement;
            this.countsRows = countsRows;
        }

        @Override
        public int batchSize() {
            return BATCH_SIZE;
        }

        @Override
        public long load(Records records) throws SQLException, IOException {
            for (Row row = records.next(); row != null; row = records.next()) {
                statement.add(row);
            }
            return IntStream.of(statement.run())
                    .filter(count -> count != 0 || !countsRows)
                    .count();
        }

        @Override
        public void close() throws SQLException {
            statement.close();
        }
    }
}
