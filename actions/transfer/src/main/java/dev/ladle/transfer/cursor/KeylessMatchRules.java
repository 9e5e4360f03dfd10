package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndex;
import dev.ladle.transfer.cursor.index.EntryStream;
import dev.ladle.transfer.cursor.index.IndexEntry;
import dev.ladle.transfer.cursor.index.IndexSegment;
import dev.ladle.transfer.error.TransferException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Tells new rows from changed ones where a source declares no key. The {@link RowIdentity#key likely key} decides as far as
 * the delivered rows bear it out, and the user's {@link DoubtPolicy} setting decides the rest.
 */
final class KeylessMatchRules {
    /** So many rows of a table that all get other keys at once were more likely updated than replaced. */
    private static final int MANY_ROWS = 10;

    private static final int ROWS_THAT_PROVE_A_KEY = 1000;
    private static final int MOST_SAMPLED = 10_000;

    private final IndexedSource indexed;
    private final boolean derived;
    private final Map<Integer, Boolean> unique = new HashMap<>();

    KeylessMatchRules(IndexedSource indexed) {
        this.indexed = indexed;
        derived = indexed.context().source().derived();
    }

    /** Whether a row with this check value may have got another key. */
    boolean keyMayChange(long value) {
        return value != IndexEntry.NULL && !indexed.identity().namedId();
    }

    /** Judges a row that is equal to one that was delivered, and then seen to be gone. */
    boolean isNewThoughEqual(long value) {
        return !indexed.context().source().filtered()
                && doubt().importsOrStops(() -> "Rows with " + place(value) + " were imported and deleted, and equal"
                        + " ones are there now. Without a primary key Ladle cannot tell whether they are new.");
    }

    /**
     * Judges rows that share their check value and key with delivered rows that are gone.
     *
     * @param someKept whether other rows with that value and key are as they were, so that the key names no single row
     */
    boolean areNewUnderOneKey(long value, int rows, int gone, boolean someKept) {
        boolean keyNamesThem =
                !someKept && (derived || indexed.identity().isCheckColumn(indexed.check()) || keyLooksUnique(value));
        boolean changed = rows <= gone && (keyNamesThem || (isSettled(value) && (derived || !someKept)));
        return !changed && inDoubt(value, rows, gone);
    }

    /**
     * Judges rows that share only their check value with delivered rows that are gone.
     *
     * @param anyKeyKept whether that value has other rows, whose keys are as they were
     * @param sameContent whether one of the rows differs from one that is gone in nothing but its key
     */
    boolean areNewUnderOtherKeys(long value, long rows, long gone, boolean anyKeyKept, boolean sameContent) {
        IndexSegment segment = indexed.index().segment(indexed.index().segmentOf(value));
        boolean alone = !anyKeyKept && rows == 1 && gone == 1;
        // A query's check column is often its true key. Of a table it takes more rows to believe that.
        if (alone && segment.distinct() && (derived || segment.rows() >= ROWS_THAT_PROVE_A_KEY)) {
            return false;
        }
        // A query's first column may even differ at each reading.
        if (!anyKeyKept && (derived ? gone > 1 && rows >= gone : gone >= MANY_ROWS && rows == gone)) {
            return inDoubt(value, rows, gone);
        }
        if (keyLooksUnique(value)) {
            return true;
        }
        if (alone && sameContent && indexed.check().scale() != CheckValueScale.DATE) {
            return false;
        }
        return !(sameContent || isSettled(value)) || inDoubt(value, rows, gone);
    }

    /** Whether hardly any two share a key, of the delivered rows near a value, the newest, and those with no value. */
    boolean keyLooksUnique(long value) {
        DeliveryIndex index = indexed.index();
        return unique.computeIfAbsent(index.segmentOf(value), near -> {
            List<Long> keys = new ArrayList<>();
            for (int number : new TreeSet<>(List.of(DeliveryIndex.NULLS, near, index.top()))) {
                EntryStream entries = index.entries(number, indexed.pages()).filter(entry -> !entry.gone());
                for (int taken = 0; taken < MOST_SAMPLED && entries.hasNext(); taken++) {
                    keys.add(entries.next().key());
                }
            }
            return 100L * Set.copyOf(keys).size() >= 99L * keys.size();
        });
    }

    /** Asks about rows that have appeared somewhere while others have vanished. */
    boolean inDoubt(long value, long rows, long gone) {
        return doubt().importsOrStops(
                        () -> "Of the imported rows with " + place(value) + ", " + gone + " are gone, and "
                                + rows
                                + " others are there. Without a primary key Ladle cannot tell changed rows from new ones. It can if"
                                + " the first column, or one named id, identifies a row.");
    }

    TransferException tooManyToPair(long value) {
        return new TransferException(
                "The rows with " + place(value) + " have all changed, and are too many to skip one by"
                        + " one. Nothing was imported. Select a column that identifies a row, and name it id.");
    }

    private boolean isSettled(long value) {
        return value != IndexEntry.NULL && value < indexed.cursor().settled();
    }

    private DoubtPolicy doubt() {
        return indexed.context().limits().doubt();
    }

    private String place(long value) {
        return indexed.check().name() + " = " + indexed.check().ordinals().spell(value);
    }
}
