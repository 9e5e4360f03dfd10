package dev.ladle.transfer.verify;

import dev.ladle.transfer.cursor.Fingerprinter;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Compares row counts and checksums for each range of the key, and then single rows in the ranges that differ. */
public final class ChecksumComparison {
    private final Schema schema;
    private final KeyBuckets ranges;
    private final boolean versioned;
    private final Fingerprinter checksum;

    /** In a versioned destination each change of a row is a row of its own. */
    public ChecksumComparison(Schema schema, KeyBuckets ranges, boolean versioned) {
        this.schema = schema;
        this.ranges = ranges;
        this.versioned = versioned;
        checksum = new Fingerprinter(schema.names(), schema.names());
    }

    /**
     * Opens each side once if they agree, and twice if not. Lists at most {@code listed} keys of each difference.
     *
     * @param missing gets the fingerprint of all the columns of each missing row
     */
    public Verification of(
            Supplier<RowReader> source, Supplier<RowReader> destination, int listed, LongConsumer missing)
            throws IOException {
        Totals expected = total(source);
        Totals found = total(destination);
        BitSet differing = new BitSet();
        int filled = 0;
        long rowsToCompare = 0;
        for (int range = 0; range < KeyBuckets.COUNT; range++) {
            filled += expected.rows[range] + found.rows[range] > 0 ? 1 : 0;
            if (expected.rows[range] != found.rows[range] || expected.sums[range] != found.sums[range]) {
                differing.set(range);
                rowsToCompare += expected.rows[range] + found.rows[range];
            }
        }
        DiffCollector differences = new DiffCollector(versioned, listed, missing);
        if (rowsToCompare > 0) {
            try (ChecksumJoin join = new ChecksumJoin(rowsToCompare)) {
                spill(source, true, differing, join);
                spill(destination, false, differing, join);
                join.forEachKey(differences::add);
            }
        }
        return new Verification(
                ranges.key(),
                Arrays.stream(expected.rows).sum(),
                Arrays.stream(found.rows).sum(),
                filled,
                differing.cardinality(),
                differences.findings());
    }

    private Totals total(Supplier<RowReader> side) throws IOException {
        Totals totals = new Totals();
        try (RowReader reader = side.get()) {
            for (Row row = new Row(schema.columns().size()); reader.next(row); ) {
                int range = ranges.rangeOf(row);
                totals.rows[range]++;
                totals.sums[range] += checksum.of(row);
            }
        }
        return totals;
    }

    private void spill(Supplier<RowReader> side, boolean fromSource, BitSet differing, ChecksumJoin join)
            throws IOException {
        try (RowReader reader = side.get()) {
            for (Row row = new Row(schema.columns().size()); reader.next(row); ) {
                if (differing.get(ranges.rangeOf(row))) {
                    join.add(ranges.fingerprint(row), ranges.show(row), fromSource, checksum.of(row));
                }
            }
        }
    }

    private static final class Totals {
        final long[] rows = new long[KeyBuckets.COUNT];
        final long[] sums = new long[KeyBuckets.COUNT];
    }
}
