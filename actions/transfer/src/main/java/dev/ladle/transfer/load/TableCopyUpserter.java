package dev.ladle.transfer.load;

import dev.ladle.transfer.cursor.RowFingerprinter;
import dev.ladle.transfer.database.Loader;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.ValueException;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Merges a copy's rows into a table on exactly one key. For each batch it looks the keys up, updates the rows that it
 * finds, and inserts the others in bulk. Since the rows come in no fixed order, two with one key are an error.
 */
final class TableCopyUpserter implements AutoCloseable {
    private static final int BATCH_SIZE = 5000;

    private final TableLoadSqlBuilder statements;
    private final List<Integer> key;
    private final ExistingRowKeyLookup lookup;
    private final BatchedRecordStatement update;
    private final boolean wasEmpty;
    private final List<Boolean> isText;
    private final FingerprintSet seen = new FingerprintSet();

    /** Two keys may share a fingerprint, and would then be taken for one. With a new salt, the next run differs. */
    private final String salt = UUID.randomUUID().toString();

    private final Row saltedKey = new Row(1);
    private final RowFingerprinter fingerprinter = new RowFingerprinter(1);
    private long updated;

    TableCopyUpserter(TableLoadSqlBuilder statements, UpdateKeyMatching matching) throws SQLException {
        this.statements = statements;
        key = matching.keys().get(0);
        isText = key.stream()
                .map(at -> ExistingRowKeyLookup.isText(statements.types().get(at)))
                .toList();
        lookup = new ExistingRowKeyLookup(statements, matching);
        wasEmpty = !statements.database().hasRows(statements.table());
        update = statements.update(key);
    }

    /** A loader that merges, and leaves the new rows to another. */
    Loader insertingWith(Loader inserts) {
        return new Loader() {
            @Override
            public int batchSize() {
                return wasEmpty ? inserts.batchSize() : BATCH_SIZE;
            }

            @Override
            public long load(Records records) throws SQLException, IOException {
                Records distinct = () -> requireNewKey(records.next());
                return wasEmpty ? inserts.load(distinct) : merge(distinct, inserts);
            }
        };
    }

    long updated() {
        return updated;
    }

    private long merge(Loader.Records records, Loader inserts) throws SQLException, IOException {
        List<Row> batch = new ArrayList<>();
        for (Row row = records.next(); row != null; row = records.next()) {
            batch.add(row.copyOfValues());
        }
        List<Integer> positions = IntStream.range(0, key.size()).boxed().toList();
        Set<List<String>> stored = lookup.storedKeys(batch, row -> values(row, positions, true));
        List<Row> present = new ArrayList<>();
        List<Row> absent = new ArrayList<>();
        batch.forEach(row -> (stored.contains(values(row, key, true)) ? present : absent).add(row));
        present.forEach(row -> stored.remove(values(row, key, true)));
        if (!stored.isEmpty()) {
            throw sharedRow(stored.iterator().next());
        }
        for (Row row : present) {
            update.add(row);
        }
        int[] counts = update.run();
        for (int at = 0; at < counts.length; at++) {
            if (counts[at] > 1) {
                throw new TransferException(statements.table() + " has " + counts[at] + " rows with the merge key "
                        + values(present.get(at), key, false) + ". A merge key must be unique in the table.");
            }
        }
        List<Row> missed = UpsertLoader.missed(present, counts);
        absent.addAll(missed);
        updated += present.size() - missed.size();
        Iterator<Row> rest = absent.iterator();
        long inserted = absent.isEmpty() ? 0 : inserts.load(() -> rest.hasNext() ? rest.next() : null);
        return present.size() - missed.size() + inserted;
    }

    private @Nullable Row requireNewKey(@Nullable Row row) throws IOException {
        if (row == null) {
            return null;
        }
        for (int column : key) {
            if (row.isNull(column)) {
                throw new ValueException(statements.types().get(column).column(), "a merge key cannot be NULL.");
            }
        }
        List<String> values = values(row, key, false);
        saltedKey.clear();
        saltedKey.add(salt + String.join(salt, values));
        if (!seen.add(fingerprinter.of(saltedKey))) {
            throw new ValueException(
                    statements.types().get(key.get(0)).column(),
                    "another row of the source has the merge key " + values
                            + " too, so it is not known which is newer.");
        }
        return row;
    }

    /**
     * A key's values, spelled alike for the source's row and the table's.
     *
     * @param comparable leaves out the types that only the database can compare, such as a UUID, which has several spellings
     */
    private List<String> values(Row row, List<Integer> positions, boolean comparable) {
        List<String> values = new ArrayList<>(positions.size());
        for (int part = 0; part < positions.size(); part++) {
            ColumnType type = statements.types().get(key.get(part));
            String text = ExistingRowKeyLookup.unpadded(type, row, positions.get(part));
            if (type.kind() == Kind.DECIMAL && Character.isDigit(text.charAt(text.length() - 1))) {
                values.add(new BigDecimal(text).stripTrailingZeros().toPlainString());
            } else if (!comparable || type.kind() != Kind.STRING || isText.get(part)) {
                values.add(text);
            }
        }
        return values;
    }

    private TransferException sharedRow(List<String> stored) {
        return new TransferException(statements.table() + " has a row with the merge key " + stored + ", and takes a"
                + " different key of the source for the same, as a collation does that ignores case, accents or blanks."
                + " Give "
                + key.stream().map(at -> statements.types().get(at).name()).collect(Collectors.joining(", "))
                + " a binary collation without padding or, if the key has changed in the source, delete that row.");
    }

    @Override
    public void close() throws SQLException {
        update.close();
    }
}
