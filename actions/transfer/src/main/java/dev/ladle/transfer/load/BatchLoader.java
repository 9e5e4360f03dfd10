package dev.ladle.transfer.load;

import dev.ladle.transfer.database.Loader;
import dev.ladle.transfer.row.Row;
import java.io.IOException;
import java.sql.SQLException;
import java.util.stream.IntStream;

/** Runs one statement for each record. */
final class BatchLoader implements Loader {
    static final int BATCH_SIZE = 1000;

    private final RecordStatement statement;
    private final boolean countsRows;

    /** A call says nothing about rows, so each one that succeeds is counted. */
    BatchLoader(RecordStatement statement, boolean countsRows) {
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
