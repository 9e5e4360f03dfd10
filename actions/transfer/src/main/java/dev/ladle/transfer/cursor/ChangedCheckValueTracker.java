package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndex;
import dev.ladle.transfer.cursor.index.DeliveryIndexEntry;
import dev.ladle.transfer.cursor.index.DeliveryIndexEntrySorter;
import dev.ladle.transfer.cursor.index.DeliveryIndexIterator;
import dev.ladle.transfer.cursor.index.DeliveryIndexSegment;
import dev.ladle.transfer.error.TransferException;
import java.io.Closeable;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * Keeps an append from delivering a row again after its check value has changed from NULL, or has gone down. A row whose value
 * rises above the last value is delivered again, as under Sqoop.
 *
 * <p>It joins the picked rows with older index entries by key. A {@link DeliveryIndexEntrySorter} sorts by check value, so the entries in
 * its sorters have their value and key swapped.
 */
final class ChangedCheckValueTracker implements Closeable {
    private static final int MOST_VALUES_IN_A_QUERY = 500;

    /** If a segment's keys span less than this, they are taken to be real numbers and not hashes. */
    private static final double WIDEST_NUMBERED_SPAN = 1e11;

    private final SourceIndexComparer indexed;
    private final KeylessMatchRules rules;
    private final boolean declared;
    private final boolean applies;
    private final int firstTrustedBatch;
    private final DeliveryIndexEntrySorter former = new DeliveryIndexEntrySorter();
    private final DeliveryIndexEntrySorter stillNull = new DeliveryIndexEntrySorter();
    private final DeliveryIndexEntrySorter delivered = new DeliveryIndexEntrySorter();
    private boolean anyStillNull;
    private boolean nullsVanished;

    /** Entries from before the given batch are ignored, since their keys may have been reused. */
    ChangedCheckValueTracker(SourceIndexComparer indexed, int firstTrustedBatch) {
        this.firstTrustedBatch = firstTrustedBatch;
        this.indexed = indexed;
        rules = new KeylessMatchRules(indexed);
        declared = indexed.identity().declared();
        applies = !indexed.context().merged()
                && !indexed.check().byClock()
                && !indexed.identity().key().contains(indexed.check().name());
    }

    /** Records a delivered row that the source still has. */
    void present(DeliveryIndexEntry row) {
        if (applies && declared && row.value() == DeliveryIndexEntry.NULL) {
            stillNull.add(swapped(row));
            anyStillNull = true;
        }
    }

    /** Records a delivered row that has vanished. Returns true if {@link #exclude} will update its entry. */
    boolean trackVanished(DeliveryIndexEntry entry) {
        boolean tracked = applies && entry.value() == DeliveryIndexEntry.NULL;
        if (tracked) {
            former.add(swapped(entry));
            nullsVanished |= !entry.gone();
        }
        return tracked;
    }

    /** Whether rows with a NULL check value have vanished since the last run. Any new row may then be one of them. */
    boolean nullsVanished() {
        return nullsVanished;
    }

    /** Excludes the picked rows that were delivered under another check value. Call it once, after the comparison. */
    void exclude(RowSelectionBuilder selection, DeliveryIndexChanges changes) throws IOException {
        if (applies) {
            findEarlierValues(selection);
        }
        DeliveryIndexIterator entries = former.sorted();
        if (!entries.hasNext()) {
            return;
        }
        try (DeliveryIndexEntrySorter byKey = new DeliveryIndexEntrySorter()) {
            selection.picked().forEach(row -> byKey.add(swapped(row)));
            DeliveryIndexIterator rows = byKey.sorted();
            while (entries.hasNext()) {
                long key = entries.peek().value();
                join(take(entries, key), take(rows, key), selection, changes);
            }
        }
    }

    /** Records a row that a task has delivered. */
    void delivered(DeliveryIndexEntry row) {
        if (anyStillNull) {
            delivered.add(swapped(row));
        }
    }

    /** Fails if a task, reading a later snapshot than the comparison, delivered a row again that had just got a value. */
    void requireNoneDelivered() throws IOException {
        DeliveryIndexIterator nulls = stillNull.sorted();
        for (DeliveryIndexIterator rows = delivered.sorted(); rows.hasNext(); ) {
            if (!take(nulls, rows.next().value()).isEmpty()) {
                throw new TransferException(
                        "A row that was imported with a NULL " + indexed.check().name()
                                + " got its value while this import was reading. Nothing was imported. Run it again.");
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (former;
                stillNull) {
            delivered.close();
        }
    }

    /**
     * Looks up the picked rows' keys in the index. A hashed key could be in any segment, and slightly late rows are common, so
     * the hashed keys of such rows are looked for only in the newest segments.
     */
    private void findEarlierValues(RowSelectionBuilder selection) throws IOException {
        IncrementalCursorState cursor = indexed.cursor();
        DeliveryIndex index = indexed.index();
        long[] backdated = keys(selection.picked().slice(DeliveryIndexEntry.NULL, cursor.settled()));
        long position = indexed.check().ordinals().of(cursor.position());
        long[] all = keys(selection.picked().slice(DeliveryIndexEntry.NULL, position + 1));
        List<DeliveryIndexEntry> unconfirmed = new ArrayList<>();
        for (int number = DeliveryIndex.NULLS + 1; number <= index.top(); number++) {
            DeliveryIndexSegment.Span span = index.segment(number).keys();
            boolean numbered = (double) span.greatest() - span.least() < WIDEST_NUMBERED_SPAN;
            long[] sought = numbered || number >= index.segmentOf(cursor.settled()) ? all : backdated;
            int place = Arrays.binarySearch(sought, span.least());
            int first = place >= 0 ? place : -place - 1;
            if (first < sought.length && span.holds(sought[first])) {
                index.entries(number, indexed.pages())
                        .filter(entry ->
                                entry.batch() >= firstTrustedBatch && Arrays.binarySearch(sought, entry.key()) >= 0)
                        .filter(entry -> declared || (!entry.gone() && rules.keyLooksUnique(entry.value())))
                        .forEach(declared ? entry -> former.add(swapped(entry)) : unconfirmed::add);
            }
        }
        for (int from = 0; from < unconfirmed.size(); from += MOST_VALUES_IN_A_QUERY) {
            addIfGone(unconfirmed.subList(from, Math.min(unconfirmed.size(), from + MOST_VALUES_IN_A_QUERY)));
        }
    }

    /** Two rows may share a guessed key, so a row counts as moved only if it is gone from its former check value. */
    private void addIfGone(List<DeliveryIndexEntry> entries) throws IOException {
        CheckValueOrdinals ordinals = indexed.check().ordinals();
        List<BigDecimal> values = entries.stream()
                .map(entry -> ordinals.start(entry.value()))
                .filter(CheckValueBound::finite)
                .map(CheckValueBound::value)
                .toList();
        Set<DeliveryIndexEntry> gone = entries.stream()
                .map(entry -> entry.withoutContent().inBatch(0))
                .collect(Collectors.toCollection(HashSet::new));
        indexed.scan(CheckValueRanges.points(values), false, row -> gone.remove(row.withoutContent()));
        entries.stream()
                .filter(entry -> gone.contains(entry.withoutContent().inBatch(0)))
                .forEach(entry -> former.add(swapped(entry)));
    }

    /** Pairs the former entries of one key with its picked rows: first those with equal content, then the rest. */
    private void join(
            List<DeliveryIndexEntry> entries,
            List<DeliveryIndexEntry> rows,
            RowSelectionBuilder selection,
            DeliveryIndexChanges changes) {
        boolean onlyRow = rows.size() == 1;
        BiConsumer<DeliveryIndexEntry, DeliveryIndexEntry> moved = (entry, row) -> {
            selection.exclude(row, onlyRow && RowSelectionBuilder.byKey(row));
            changes.add(row.inBatch(entry.batch()));
            if (entry.value() == DeliveryIndexEntry.NULL) {
                changes.remove(entry);
            }
        };
        Map<Long, Queue<DeliveryIndexEntry>> byContent = new HashMap<>();
        rows.forEach(row -> byContent
                .computeIfAbsent(row.content(), any -> new ArrayDeque<>(1))
                .add(row));
        Queue<DeliveryIndexEntry> unpaired = new ArrayDeque<>();
        for (DeliveryIndexEntry entry : entries) {
            DeliveryIndexEntry row =
                    byContent.getOrDefault(entry.content(), new ArrayDeque<>(0)).poll();
            if (row != null) {
                moved.accept(entry, row);
            } else if (!entry.gone()) {
                unpaired.add(entry);
            }
        }
        List<DeliveryIndexEntry> others =
                byContent.values().stream().flatMap(Queue::stream).toList();
        if (!unpaired.isEmpty() && !others.isEmpty() && !areNew(unpaired, others)) {
            others.stream().limit(unpaired.size()).forEach(row -> moved.accept(unpaired.remove(), row));
        }
        unpaired.stream()
                .filter(entry -> entry.value() == DeliveryIndexEntry.NULL)
                .forEach(entry -> changes.replace(entry, entry.asGone()));
    }

    private boolean areNew(Queue<DeliveryIndexEntry> entries, List<DeliveryIndexEntry> rows) {
        long value = entries.element().value();
        if (value != DeliveryIndexEntry.NULL && !indexed.identity().namedId()) {
            return true;
        }
        boolean keyIsUnique =
                indexed.identity().namedId() || (indexed.index().rows() > 1 && rules.keyLooksUnique(value));
        return !(entries.size() == 1 && rows.size() == 1 && keyIsUnique)
                && rules.askDoubtPolicy(value, rows.size(), entries.size());
    }

    private static long[] keys(DeliveryIndexIterator rows) {
        LongStream.Builder keys = LongStream.builder();
        rows.forEach(row -> keys.add(row.key()));
        return keys.build().sorted().toArray();
    }

    /** Skips to a key in a stream of swapped entries, and returns that key's entries, swapped back. */
    private static List<DeliveryIndexEntry> take(DeliveryIndexIterator entries, long key) {
        while (entries.hasBelow(key)) {
            entries.next();
        }
        List<DeliveryIndexEntry> taken = new ArrayList<>();
        while (entries.isAt(key)) {
            taken.add(swapped(entries.next()));
        }
        return taken;
    }

    private static DeliveryIndexEntry swapped(DeliveryIndexEntry entry) {
        return new DeliveryIndexEntry(entry.key(), entry.value(), entry.content(), entry.mark());
    }
}
