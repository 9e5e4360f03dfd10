package dev.ladle.transfer.cursor;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;

/** Rows that share check values with others, known by their fingerprints. A row that occurs twice is listed twice. */
record Ties(Identity identity, SortedMap<BigDecimal, List<Long>> rows) {
    static final Ties NONE = new Ties(new Identity(List.of(), false), Collections.emptySortedMap());

    List<Long> at(BigDecimal value) {
        return rows.getOrDefault(value, List.of());
    }

    Ranges values() {
        return Ranges.points(rows.keySet());
    }
}
