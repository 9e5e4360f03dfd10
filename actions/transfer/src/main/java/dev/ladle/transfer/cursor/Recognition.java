package dev.ladle.transfer.cursor;

import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.source.Source;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The rows that a source now has in some ranges, set against a list of rows that were delivered.
 *
 * @param known the listed rows, under their present identity
 * @param strangers the values that have rows besides
 */
record Recognition(Ties known, SortedSet<BigDecimal> strangers) {

    /** Memory grows with the list and with the number of values, not with the rows that the source has gained. */
    static Recognition of(Source source, CheckColumn check, Ranges ranges, Ties listed, Identity identity)
            throws IOException {
        Identity former = listed.identity().in(source);
        SortedMap<BigDecimal, Roll> rolls = new TreeMap<>();
        listed.rows().forEach((value, rows) -> {
            if (ranges.contains(value)) {
                rolls.put(value, new Roll(rows));
            }
        });
        List<String> columns = Stream.of(List.of(check.name()), former.columns(), identity.columns())
                .flatMap(List::stream)
                .distinct()
                .toList();
        if (!ranges.isEmpty()) {
            Fingerprinter then = new Fingerprinter(former.columns(), columns);
            Fingerprinter now = new Fingerprinter(identity.columns(), columns);
            try (RowReader reader = source.read(columns, check.within(Selection.coarse(ranges)))) {
                for (Row row = new Row(columns.size()); reader.next(row); ) {
                    Optional<BigDecimal> value = row.isNull(0)
                            ? Optional.empty()
                            : check.scale().parse(row.text(0)).filter(ranges::contains);
                    if (value.isPresent()) {
                        rolls.computeIfAbsent(value.get(), key -> new Roll(List.of()))
                                .meet(then.of(row), now.of(row));
                    }
                }
            }
        }
        Recognition result = new Recognition(new Ties(identity, new TreeMap<>()), new TreeSet<>());
        rolls.forEach((value, roll) -> result.enter(value, roll, former, check.byClock()));
        return result;
    }

    private void enter(BigDecimal value, Roll roll, Identity former, boolean versioned) {
        boolean changed = !former.keyed() && roll.balanced();
        List<Long> rows = new ArrayList<>(changed ? roll.all() : roll.matched());
        if (!changed && roll.others() > 0) {
            strangers.add(value);
        }
        if (!versioned && former.keyed() && former.equals(known.identity())) {
            // A row that is absent now must not count as new if it comes back. A version that comes back is news.
            rows.addAll(roll.missing());
        }
        if (!rows.isEmpty()) {
            known.rows().put(value, rows);
        }
    }
}
