package dev.ladle.transfer.verify;

import dev.ladle.transfer.verify.Verification.Difference;
import dev.ladle.transfer.verify.Verification.Findings;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongConsumer;

/** Classifies how the rows of each key differ, and keeps the totals and the first keys of each class. */
final class DiffCollector {
    /** Shorter keys come first, so that whole numbers sort by value. */
    private static final Comparator<String> KEY_ORDER =
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

    private final boolean versioned;
    private final int listed;
    private final LongConsumer missing;
    private final Map<Difference, Long> rows = new EnumMap<>(Difference.class);
    private final Map<Difference, TreeSet<String>> keys = new EnumMap<>(Difference.class);

    DiffCollector(boolean versioned, int listed, LongConsumer missing) {
        this.missing = missing;
        this.versioned = versioned;
        this.listed = listed;
    }

    void add(ChecksumJoin.Pair pair) {
        Map<Long, Integer> balance = new HashMap<>();
        pair.source().forEach(checksum -> balance.merge(checksum, -1, Integer::sum));
        Set<Long> inSource = Set.copyOf(balance.keySet());
        pair.destination().forEach(checksum -> balance.merge(checksum, 1, Integer::sum));
        int lacking = 0;
        int copies = 0;
        int others = 0;
        for (Map.Entry<Long, Integer> entry : balance.entrySet()) {
            int surplus = entry.getValue();
            int other = inSource.contains(entry.getKey()) ? 0 : 1;
            lacking += Math.max(0, -surplus);
            copies += Math.max(0, surplus - other);
            others += other;
        }
        int changed = Math.min(lacking, others);
        int left = others - changed;
        int unmatched = pair.source().isEmpty() ? 1 : 0;
        balance.entrySet().stream()
                .flatMap(entry -> Collections.nCopies(Math.max(0, -entry.getValue()), entry.getKey()).stream())
                .limit(lacking - changed)
                .forEach(missing::accept);
        count(Difference.MISSING, pair, lacking - changed);
        count(Difference.CHANGED, pair, changed);
        count(Difference.ONLY_IN_DESTINATION, pair, unmatched);
        count(Difference.REPEATED, pair, copies + (versioned ? 0 : left - unmatched));
    }

    Map<Difference, Findings> findings() {
        Map<Difference, Findings> all = new EnumMap<>(Difference.class);
        keys.forEach((difference, first) ->
                all.put(difference, new Findings(rows.getOrDefault(difference, 0L), List.copyOf(first))));
        return all;
    }

    private void count(Difference difference, ChecksumJoin.Pair pair, long count) {
        if (count > 0) {
            rows.merge(difference, count, Long::sum);
            TreeSet<String> first = keys.computeIfAbsent(difference, absent -> new TreeSet<>(KEY_ORDER));
            first.add(pair.key());
            if (first.size() > listed) {
                first.pollLast();
            }
        }
    }
}
