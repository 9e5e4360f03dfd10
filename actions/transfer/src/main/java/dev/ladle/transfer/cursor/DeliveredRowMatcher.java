package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndexEntry;
import dev.ladle.transfer.cursor.index.DeliveryIndexIterator;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Joins the source's rows with the delivered ones. Both are sorted, so little is held in memory.
 *
 * <p>With a declared key the join is exact, and a merge simply takes every row that differs. Otherwise a row that appears where
 * another has vanished may be the same row after an update, and {@link KeylessMatchRules} decides.
 */
final class DeliveredRowMatcher {
    private static final int MOST_DEFERRED = 100_000;

    private final KeylessMatchRules rules;
    private final boolean declared;
    private final boolean keyIsGuessed;
    private final boolean filtered;
    private final Listener listener;

    // The unmatched rows of the current check value and key.
    private final List<DeliveryIndexEntry> appeared = new ArrayList<>();
    private final List<DeliveryIndexEntry> vanished = new ArrayList<>();

    // The rows of the current check value whose key is unmatched. They wait here, as a guessed key can be updated.
    private final List<DeliveryIndexEntry> newKeys = new ArrayList<>();
    private final List<DeliveryIndexEntry> lostKeys = new ArrayList<>();
    private boolean deferring;
    private boolean anyKeyKept;
    private long newKeyCount;
    private long lostKeyCount;

    DeliveredRowMatcher(SourceIndexComparer indexed, Listener listener) {
        rules = new KeylessMatchRules(indexed);
        declared = indexed.identity().declared();
        keyIsGuessed = !declared && !indexed.context().merged();
        filtered = indexed.context().source().filtered();
        this.listener = listener;
    }

    void match(DeliveryIndexIterator source, DeliveryIndexIterator delivered) {
        while (source.hasNext() || delivered.hasNext()) {
            long value = lower(source, delivered).value();
            boolean keyMayChange =
                    keyIsGuessed && rules.keyMayChange(value) && source.isAt(value) && delivered.isAt(value);
            deferring = keyMayChange;
            anyKeyKept = false;
            newKeyCount = 0;
            lostKeyCount = 0;
            while (source.isAt(value) || delivered.isAt(value)) {
                matchKey(source, delivered, value, lower(source, delivered).key());
            }
            if (keyMayChange && newKeyCount > 0 && lostKeyCount > 0) {
                decideValue(value);
            }
            flushDeferred();
        }
    }

    private static DeliveryIndexEntry lower(DeliveryIndexIterator one, DeliveryIndexIterator other) {
        return !other.hasNext() || (one.hasNext() && one.peek().compareTo(other.peek()) <= 0)
                ? one.peek()
                : other.peek();
    }

    private void matchKey(DeliveryIndexIterator source, DeliveryIndexIterator delivered, long value, long key) {
        if (!delivered.isAt(value, key)) {
            newKeyCount++;
            onNewKey(source.next());
            return;
        }
        if (!source.isAt(value, key)) {
            lostKeyCount += delivered.peek().gone() ? 0 : 1;
            onLostKey(delivered.next());
            return;
        }
        anyKeyKept = true;
        boolean someKept = false;
        while (source.isAt(value, key) && delivered.isAt(value, key)) {
            if (source.peek().sameRow(delivered.peek())) {
                someKept = true;
                onEqualRows(source.next(), delivered.next());
            } else if (source.peek().content() < delivered.peek().content()) {
                appeared.add(source.next());
            } else {
                vanished.add(delivered.next());
            }
        }
        while (source.isAt(value, key)) {
            appeared.add(source.next());
        }
        while (delivered.isAt(value, key)) {
            vanished.add(delivered.next());
        }
        if (!appeared.isEmpty() || !vanished.isEmpty()) {
            decideKey(value, someKept);
        }
    }

    private void onEqualRows(DeliveryIndexEntry row, DeliveryIndexEntry delivered) {
        if (keyIsGuessed && delivered.gone() && rules.isReappearedRowNew(row.value())) {
            listener.replaced(delivered);
            listener.missing(row, false);
        } else {
            listener.known(row, declared, delivered);
        }
    }

    private void decideKey(long value, boolean someKept) {
        vanished.stream().filter(DeliveryIndexEntry::gone).forEach(entry -> listener.vanished(entry, true));
        vanished.removeIf(DeliveryIndexEntry::gone);
        // If no row with this key is unchanged, the key is enough to find them, even if their content differs at each
        // read.
        boolean byKey = !someKept || declared;
        if (appeared.isEmpty() || vanished.isEmpty()) {
            vanished.forEach(entry -> listener.vanished(entry, someKept || !filtered));
            appeared.forEach(row -> listener.missing(row, byKey));
        } else if (!keyIsGuessed || rules.areNewWithSameKey(value, appeared.size(), vanished.size(), someKept)) {
            appeared.forEach(row -> listener.missing(row, byKey));
            vanished.forEach(listener::replaced);
        } else {
            pair(appeared, vanished, byKey);
        }
        appeared.clear();
        vanished.clear();
    }

    private void decideValue(long value) {
        Set<Long> lostContents =
                lostKeys.stream().map(DeliveryIndexEntry::content).collect(Collectors.toSet());
        boolean sameContent = newKeys.stream().anyMatch(row -> lostContents.contains(row.content()));
        if (!rules.areNewWithOtherKeys(value, newKeyCount, lostKeyCount, anyKeyKept, sameContent)) {
            if (!deferring) {
                throw rules.tooManyToPair(value);
            }
            pair(newKeys, lostKeys, true);
            newKeys.clear();
            lostKeys.clear();
        }
    }

    /** Reports the rows as updated versions of the delivered ones. */
    private void pair(List<DeliveryIndexEntry> rows, List<DeliveryIndexEntry> delivered, boolean byKey) {
        for (int i = 0; i < rows.size(); i++) {
            listener.known(rows.get(i), byKey, i < delivered.size() ? delivered.get(i) : null);
        }
        delivered.stream().skip(rows.size()).forEach(listener::replaced);
    }

    private void onNewKey(DeliveryIndexEntry row) {
        if (deferring) {
            defer(row, newKeys);
        } else {
            listener.missing(row, true);
        }
    }

    private void onLostKey(DeliveryIndexEntry delivered) {
        if (deferring && !delivered.gone()) {
            defer(delivered, lostKeys);
        } else {
            listener.vanished(delivered, !filtered);
        }
    }

    private void defer(DeliveryIndexEntry entry, List<DeliveryIndexEntry> list) {
        list.add(entry);
        if (list.size() > MOST_DEFERRED) {
            flushDeferred();
        }
    }

    private void flushDeferred() {
        if (deferring) {
            deferring = false;
            newKeys.forEach(this::onNewKey);
            lostKeys.forEach(this::onLostKey);
            newKeys.clear();
            lostKeys.clear();
        }
    }

    /**
     * Receives the result for each row, in order of check value. If {@code byKey} is true, the row's check value and key are
     * enough to find it again.
     */
    interface Listener {
        /** Called before the rows of each segment. */
        default void segment(int number) {}

        /** A row that has not been delivered. */
        default void missing(DeliveryIndexEntry row, boolean byKey) {}

        /** A row that counts as delivered, though it may have changed. It has no entry if only the doubt policy says so. */
        default void known(DeliveryIndexEntry row, boolean byKey, @Nullable DeliveryIndexEntry delivered) {}

        /** A delivered row that is not in the source. Unless it is {@code deleted}, a query or condition may be hiding it. */
        default void vanished(DeliveryIndexEntry delivered, boolean deleted) {}

        /** A delivered row that a new row has replaced. */
        default void replaced(DeliveryIndexEntry delivered) {}
    }
}
