package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndex;
import dev.ladle.transfer.cursor.index.DeliveryIndexEntry;
import dev.ladle.transfer.cursor.index.DeliveryIndexIterator;
import dev.ladle.transfer.cursor.index.DeliveryIndexSegment;
import dev.ladle.transfer.error.TransferException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Tells new rows from changed ones when the source declares no key. The {@link RowIdentityColumns#key guessed key} decides where the
 * delivered rows suggest that it is a true key, and the {@link UncertainDeliveryPolicy} decides the rest.
 */
final class KeylessMatchRules {
    /** If this many rows of a table all get new keys at once, they may well have been updated, not replaced. */
    private static final int MANY_ROWS = 10;

    private static final int ROWS_THAT_PROVE_A_KEY = 1000;
    private static final int MOST_SAMPLED = 10_000;

    private final SourceIndexComparer indexed;
    private final boolean derived;
    private final Map<Integer, Boolean> unique = new HashMap<>();

    KeylessMatchRules(SourceIndexComparer indexed) {
        this.indexed = indexed;
        derived = indexed.context().source().derived();
    }

    /** Whether an update may have changed the guessed key of a row with this check value. */
    boolean keyMayChange(long value) {
        return value != DeliveryIndexEntry.NULL && !indexed.identity().namedId();
    }

    /** Whether a row is new although it equals one that was delivered and later found to be deleted. */
    boolean isReappearedRowNew(long value) {
        return !indexed.context().source().filtered()
                && indexed.context()
                        .importsOrStops(() -> "Rows with " + place(value) + " were imported and deleted, and equal"
                                + " ones are there now. Without a primary key Ladle cannot tell whether they are new.");
    }

    /**
     * Whether rows are new, given that delivered rows with the same check value and key are gone.
     *
     * @param someKept whether other rows with that value and key are unchanged, which shows that the key is not unique
     */
    boolean areNewWithSameKey(long value, int rows, int gone, boolean someKept) {
        boolean keyIsUnique =
                !someKept && (derived || indexed.identity().isCheckColumn(indexed.check()) || keyLooksUnique(value));
        boolean changed = rows <= gone && (keyIsUnique || (isSettled(value) && (derived || !someKept)));
        return !changed && askDoubtPolicy(value, rows, gone);
    }

    /**
     * Whether rows are new, given that delivered rows with the same check value but other keys are gone.
     *
     * @param anyKeyKept whether other rows with that value still have their keys
     * @param sameContent whether one of the rows differs from a row that is gone only in its key
     */
    boolean areNewWithOtherKeys(long value, long rows, long gone, boolean anyKeyKept, boolean sameContent) {
        DeliveryIndexSegment segment = indexed.index().segment(indexed.index().segmentOf(value));
        boolean alone = !anyKeyKept && rows == 1 && gone == 1;
        // A query's check column is often its true key. For a table, it must have been unique over many rows.
        if (alone && segment.distinct() && (derived || segment.rows() >= ROWS_THAT_PROVE_A_KEY)) {
            return false;
        }
        // The guessed key of a query may be computed, and differ each time that the query runs.
        if (!anyKeyKept && (derived ? gone > 1 && rows >= gone : gone >= MANY_ROWS && rows == gone)) {
            return askDoubtPolicy(value, rows, gone);
        }
        if (keyLooksUnique(value)) {
            return true;
        }
        if (alone && sameContent && indexed.check().scale() != CheckColumnType.DATE) {
            return false;
        }
        return !(sameContent || isSettled(value)) || askDoubtPolicy(value, rows, gone);
    }

    /** Whether the key is at least 99% unique in a sample of this value's segment, the newest and the one for NULL. */
    boolean keyLooksUnique(long value) {
        DeliveryIndex index = indexed.index();
        return unique.computeIfAbsent(index.segmentOf(value), near -> {
            List<Long> keys = new ArrayList<>();
            for (int number : new TreeSet<>(List.of(DeliveryIndex.NULLS, near, index.top()))) {
                DeliveryIndexIterator entries =
                        index.entries(number, indexed.pages()).filter(entry -> !entry.gone());
                for (int taken = 0; taken < MOST_SAMPLED && entries.hasNext(); taken++) {
                    keys.add(entries.next().key());
                }
            }
            return 100L * Set.copyOf(keys).size() >= 99L * keys.size();
        });
    }

    /** Lets the {@link UncertainDeliveryPolicy} decide whether rows that appeared where others vanished are new. */
    boolean askDoubtPolicy(long value, long rows, long gone) {
        return indexed.context()
                .importsOrStops(() -> "Of the imported rows with " + place(value) + ", " + gone + " are gone, and "
                        + rows
                        + " others are there. Without a primary key Ladle cannot tell changed rows from new ones. It can if"
                        + " the first column, or one named id, identifies a row.");
    }

    TransferException tooManyToPair(long value) {
        return new TransferException(
                "The rows with " + place(value) + " have all changed, and are"
                        + " too many to match with the imported ones. Nothing was imported. Select a column that identifies a row, and name it id.");
    }

    private boolean isSettled(long value) {
        return value != DeliveryIndexEntry.NULL && value < indexed.cursor().settled();
    }

    private String place(long value) {
        return indexed.check().name() + " = " + indexed.check().ordinals().format(value);
    }
}
