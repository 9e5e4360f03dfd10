package dev.ladle.transfer.exporting;

import dev.ladle.transfer.database.Loader;
import dev.ladle.transfer.row.Row;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Updates the rows with a record's key, or inserts it if there are none. The database compares the keys, so no unique
 * index is needed and its collation holds. Of records with one key, the last wins.
 */
final class UpsertLoader implements Loader {
    private final RecordStatement update;
    private final RecordStatement insert;
    private final boolean insertChecksKey;

    /** MySQL lets a statement name a temporary table only once, so an insert into one cannot check the key. */
    UpsertLoader(Statements statements, List<Integer> keys, boolean temporaryTable) throws SQLException {
        insertChecksKey = !temporaryTable && statements.canInsertIfAbsent();
        update = statements.update(keys);
        insert = insertChecksKey ? statements.insertIfAbsent(keys) : statements.insert();
    }

    /** Two new records in one batch may share a key, which only an insert that checks the key notices. */
    @Override
    public int batchSize() {
        return insertChecksKey ? BatchLoader.BATCH_SIZE : 1;
    }

    @Override
    public long load(Records records) throws SQLException, IOException {
        List<Row> batch = new ArrayList<>();
        for (Row row = records.next(); row != null; row = records.next()) {
            update.add(row);
            batch.add(copy(row));
        }
        List<Row> unmatched = missed(batch, update.run());
        List<Row> repeated = run(insert, unmatched);
        return (long) batch.size() - run(update, repeated).size();
    }

    /** Returns the records that changed no row. */
    private static List<Row> run(RecordStatement statement, List<Row> rows) throws SQLException {
        for (Row row : rows) {
            statement.add(row);
        }
        return missed(rows, statement.run());
    }

    private static List<Row> missed(List<Row> rows, int[] counts) throws SQLException {
        if (IntStream.of(counts).anyMatch(count -> count == Statement.SUCCESS_NO_INFO)) {
            throw new SQLFeatureNotSupportedException(
                    "the driver does not say which statements of a batch found a row, which allowinsert must know",
                    "0A000");
        }
        return IntStream.range(0, counts.length)
                .filter(index -> counts[index] == 0)
                .mapToObj(rows::get)
                .toList();
    }

    private static Row copy(Row row) {
        Row copy = new Row(row.size());
        for (int column = 0; column < row.size(); column++) {
            copy.addFrom(row, column);
        }
        return copy;
    }

    @Override
    public void close() throws SQLException {
        try (insert) {
            update.close();
        }
    }
}
