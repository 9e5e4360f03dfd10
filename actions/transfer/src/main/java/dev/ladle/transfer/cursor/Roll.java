package dev.ladle.transfer.cursor;

import java.util.ArrayList;
import java.util.List;

/** Calls rows that were delivered against those that the source now has in their place. */
final class Roll {
    private final Bag unmet;
    private final int listed;
    private final List<Long> matched = new ArrayList<>();
    private final List<Long> firstOthers = new ArrayList<>();
    private long others;

    Roll(List<Long> rows) {
        unmet = new Bag(rows);
        listed = rows.size();
    }

    /** A row's fingerprint differs from its former one if the source's columns have changed. */
    void meet(long formerFingerprint, long fingerprint) {
        if (unmet.take(formerFingerprint)) {
            matched.add(fingerprint);
        } else if (++others <= listed) {
            firstOthers.add(fingerprint);
        }
    }

    List<Long> matched() {
        return matched;
    }

    /** By their former fingerprints. */
    List<Long> missing() {
        return unmet.rest();
    }

    /** How many rows were not on the list. */
    long others() {
        return others;
    }

    /** Whether the others are as many as the missing. Without a key to tell by, they are then the old ones, changed. */
    boolean balanced() {
        return matched.size() + others == listed;
    }

    /** The matched rows and, if the roll is {@link #balanced}, all others. */
    List<Long> all() {
        List<Long> all = new ArrayList<>(matched);
        all.addAll(firstOthers);
        return all;
    }
}
