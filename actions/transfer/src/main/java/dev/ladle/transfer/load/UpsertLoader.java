package dev.ladle.transfer.load;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Loader;
import dev.ladle.transfer.load.BatchedRecordStatement.BatchLoader;
import dev.ladle.transfer.load.TableLoadRowCounts.LoadCounts;
import dev.ladle.transfer.row.Row;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Updates the rows with a record's key and, if that is allowed, inserts a record that has none. Of the records for one
 * row, the last wins. To count the others, it remembers the stored keys of the rows that it has written.
 */
final class UpsertLoader implements Loader {
    private final Database database;
    private final UpdateKeyMatching matching;
    private final BatchedRecordStatement write;
    private final @Nullable BatchedRecordStatement insert;
    private final boolean insertChecksKey;
    private final ExistingRowKeyLookup lookup;
    private final FingerprintSet written = new FingerprintSet();
    private long accepted;
    private long inserted;
    private long superseded;
    private long olderRowsFound;

    /** From the first record on whose key the database generates: the condition that leaves out rows with such keys. */
    private Optional<String> notGenerated = Optional.empty();

    /** MySQL lets a statement name a temporary table only once, so an insert into one cannot check the key. */
    UpsertLoader(TableLoadSqlBuilder statements, UpdateKeyMatching matching, boolean temporaryTable)
            throws SQLException {
        this.matching = matching;
        database = statements.database();
        lookup = new ExistingRowKeyLookup(statements, matching);
        insertChecksKey = !temporaryTable && statements.canInsertIfAbsent();
        if (matching.upsert().isPresent()) {
            database.execute(matching.upsert().get().resetMatches());
            write = statements.insert(matching.upsert().get().clause());
            insert = null;
        } else {
            List<Integer> key = matching.keys().get(0);
            write = statements.update(key);
            insert = !matching.allowInsert()
                    ? null
                    : insertChecksKey ? statements.insertIfAbsent(key) : statements.insert("");
        }
    }

    /** Two new records in one batch may share a key, which only an insert that checks the key notices. */
    @Override
    public int batchSize() {
        return insert == null || insertChecksKey ? BatchLoader.BATCH_SIZE : 1;
    }

    @Override
    public long load(Records records) throws SQLException, IOException {
        List<Row> batch = new ArrayList<>();
        for (Row row = records.next(); row != null; row = records.next()) {
            write.add(row);
            batch.add(row.copyOfValues());
        }
        if (matching.allowInsert() && notGenerated.isEmpty()) {
            notGenerated = lookup.beforeGeneratedNumbers(batch);
        }
        return notGenerated.isPresent() ? storeAmongGeneratedKeys(batch) : store(batch);
    }

    private long store(List<Row> batch) throws SQLException, IOException {
        long taken = matching.upsert().isPresent() ? upsert(batch) : update(batch);
        accepted += taken;
        return taken;
    }

    /**
     * Generated keys are not among those that are remembered, so the batch is counted in another way: a record that found
     * a row has superseded another, unless it was the first to find a row that is older than this export.
     */
    private long storeAmongGeneratedKeys(List<Row> batch) throws SQLException, IOException {
        long older = lookup.rowsOf(batch, notGenerated).stream()
                .filter(row -> !written.contains(row))
                .count();
        long matchedBefore = matched();
        long supersededBefore = superseded;
        long olderBefore = olderRowsFound;
        long taken = store(batch);
        olderRowsFound = olderBefore + older;
        if (matching.untraceableKeys().isEmpty()) {
            superseded = supersededBefore + Math.max(0, matched() - matchedBefore - older);
        }
        return taken;
    }

    /** How many records so far have found a row. */
    private long matched() throws SQLException {
        return matching.upsert().isPresent()
                ? Long.parseLong(database.strings(matching.upsert().get().selectMatches())
                        .get(0))
                : accepted - inserted;
    }

    /** The counts for all batches so far, which held so many records. */
    LoadCounts counts(long records) throws SQLException {
        long matched = matched();
        // A trigger that changes a key hides the row from the lookup, which must not make an insert look superseded.
        long overwritten = Math.min(superseded, matched);
        long updated = matched - overwritten;
        long untraced = matching.untraceableKeys().isEmpty() ? 0 : Math.max(0, updated - olderRowsFound);
        return new LoadCounts(records, new TableLoadRowCounts(accepted - matched, updated, overwritten), untraced);
    }

    /** The database's own upsert also overwrites keys, so a row that was written is recognised before it changes. */
    private long upsert(List<Row> batch) throws SQLException, IOException {
        Set<Long> before = lookup.rowsOf(batch);
        long writtenBefore = before.stream().filter(written::contains).count();
        write.run();
        Set<Long> after = lookup.rowsOf(batch);
        remember(after);
        olderRowsFound += before.size() - writtenBefore;
        superseded += Math.max(0, batch.size() - withoutKey(batch) - (after.size() - writtenBefore));
        return batch.size();
    }

    private long update(List<Row> batch) throws SQLException, IOException {
        int[] counts = write.run();
        if (insert == null && IntStream.of(counts).anyMatch(count -> count == Statement.SUCCESS_NO_INFO)) {
            return batch.size();
        }
        List<Row> unmatched = missed(batch, counts);
        long keyless = 0;
        if (insert != null) {
            List<Row> repeated = run(insert, unmatched);
            inserted += unmatched.size() - repeated.size();
            keyless = withoutKey(batch);
            unmatched = run(write, repeated);
        }
        batch.removeAll(Set.copyOf(unmatched));
        long taken = batch.size();
        superseded += Math.max(0, taken - keyless - remember(lookup.rowsOf(batch)));
        return taken;
    }

    private long withoutKey(List<Row> batch) {
        return batch.stream().filter(record -> !lookup.canMatch(record)).count();
    }

    /** Returns how many of the rows had not been written before. */
    private long remember(Set<Long> rows) throws IOException {
        long added = 0;
        for (long row : rows) {
            added += written.add(row) ? 1 : 0;
        }
        return added;
    }

    /** Returns the records that changed no row. */
    private static List<Row> run(BatchedRecordStatement statement, List<Row> rows) throws SQLException {
        for (Row row : rows) {
            statement.add(row);
        }
        return missed(rows, statement.run());
    }

    static List<Row> missed(List<Row> rows, int[] counts) throws SQLException {
        if (IntStream.of(counts).anyMatch(count -> count == Statement.SUCCESS_NO_INFO)) {
            throw new SQLFeatureNotSupportedException(
                    "the driver does not say which statements of a batch found a row, which an upsert must know",
                    "0A000");
        }
        return IntStream.range(0, counts.length)
                .filter(index -> counts[index] == 0)
                .mapToObj(rows::get)
                .toList();
    }

    @Override
    public void close() throws SQLException {
        try (insert) {
            write.close();
        }
    }
}
