package dev.ladle.transfer.cursor;

import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.source.Condition;
import dev.ladle.transfer.source.Source;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The rows that now have no check value, set against those that were delivered so.
 *
 * @param known those of them that were delivered, under their present identity
 * @param missing the listed rows that have been deleted or changed, or have a value now
 * @param grown whether there are, or may be, rows besides the known
 */
record NullCensus(NullRows present, List<Long> known, List<Long> missing, boolean grown) {
    static NullCensus of(Source source, CheckColumn check, NullRows delivered, Identity identity, int limit)
            throws IOException {
        Identity former = delivered.identity().in(source);
        List<String> columns = Stream.concat(former.columns().stream(), identity.columns().stream())
                .distinct()
                .toList();
        Roll roll = new Roll(delivered.rows());
        NullRows.Collector present = new NullRows.Collector(identity, limit);
        long formerSum = 0;
        if (source.column(check.name()).nullable()) {
            Fingerprinter then = new Fingerprinter(former.columns(), columns);
            Fingerprinter now = new Fingerprinter(identity.columns(), columns);
            try (RowReader reader = source.read(columns, Condition.isNull(check.name()))) {
                for (Row row = new Row(columns.size()); reader.next(row); ) {
                    long fingerprint = now.of(row);
                    long formerFingerprint = former.equals(identity) ? fingerprint : then.of(row);
                    roll.meet(formerFingerprint, fingerprint);
                    present.add(fingerprint);
                    formerSum += formerFingerprint;
                }
            }
        }
        NullRows found = present.result();
        if (!delivered.listed()) {
            return new NullCensus(
                    found, List.of(), List.of(), found.count() != delivered.count() || formerSum != delivered.sum());
        }
        // Rows come and go here all the time, so equal numbers mean changed rows only if none is the same as before.
        if (!former.keyed() && roll.balanced() && roll.matched().isEmpty()) {
            return new NullCensus(found, roll.all(), List.of(), false);
        }
        return new NullCensus(found, roll.matched(), roll.missing(), roll.others() > 0);
    }
}
