package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndexEntry;
import dev.ladle.transfer.cursor.index.DeliveryIndexEntrySorter;
import dev.ladle.transfer.cursor.index.DeliveryIndexIterator;
import dev.ladle.transfer.cursor.index.DeliveryIndexSegment;
import dev.ladle.transfer.cursor.index.RowDigestMultiset;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Builds an {@link IncrementalRowSelection} from rows that are picked or skipped in order of check value. Picked rows that lie near each
 * other form a stretch, which the tasks read as one range and filter by a list of the rows. A long streak of picked rows with
 * no skipped row among them needs no list.
 */
final class RowSelectionBuilder implements Closeable {
    private static final int LEAST_UNLISTED = 1000;
    private static final int MOST_EXCLUDED = 250_000;
    private static final int MOST_LISTED_BY_CHOICE = 1_000_000;
    private static final int MOST_RANGES = 500;
    private static final int BY_KEY = 1;

    private final SourceIndexComparer indexed;
    private final CheckValueOrdinals ordinals;
    private final DeliveryIndexEntrySorter picked = new DeliveryIndexEntrySorter();
    private final RowDigestMultiset.Builder excluded = new RowDigestMultiset.Builder();
    private final List<Stretch> stretches = new ArrayList<>();
    private final List<DeliveryIndexSegment.Span> unlisted = new ArrayList<>();
    private CheckValueRanges whole = CheckValueRanges.NONE;
    private long[] wholeEdges = new long[0];
    private boolean listsAll;
    private final List<DeliveryIndexEntry> skippedAtValue = new ArrayList<>();
    private long currentValue = DeliveryIndexEntry.NULL;
    private long pickedAtValue;
    private long segmentEnd;
    private boolean inStretch;
    private long lastSkipped = DeliveryIndexEntry.NULL;
    private long streakStart;
    private long streakRows;
    private long rows;

    RowSelectionBuilder(SourceIndexComparer indexed) {
        this.indexed = indexed;
        this.ordinals = indexed.check().ordinals();
    }

    /** Selects every row with these values. Call it before picking any row that has a value, and pick none of these. */
    void selectAll(CheckValueRanges values) {
        whole = values;
        wholeEdges = values.edges().stream().mapToLong(ordinals::of).toArray();
    }

    /** Lists the rows of long streaks too, up to a limit, so that the tasks take no row that has appeared since. */
    void listAll() {
        listsAll = true;
    }

    void segment(int number) {
        endStreak(Long.MAX_VALUE);
        inStretch = false;
        segmentEnd = indexed.index().end(number);
    }

    void pick(DeliveryIndexEntry row, boolean byKey) {
        long value = row.value();
        moveTo(value);
        if (stretches.isEmpty() || startsStretch(value)) {
            endStreak(Long.MAX_VALUE);
            stretches.add(new Stretch(value));
        }
        inStretch = true;
        current().last = value;
        current().end = segmentEnd;
        if (value > lastSkipped && streakRows++ == 0) {
            streakStart = value;
        }
        picked.add(row.inBatch(byKey ? BY_KEY : 0));
        rows++;
        pickedAtValue++;
    }

    /** Records a row that must not be delivered, even if it has left the source for now. */
    void skip(DeliveryIndexEntry row) {
        long value = row.value();
        endStreak(value);
        lastSkipped = value;
        if (inStretch && value > current().last) {
            current().end = Math.min(current().end, value);
        }
        moveTo(value);
        if (indexed.identity().declared() && skippedAtValue.size() <= MOST_EXCLUDED) {
            skippedAtValue.add(row);
        }
    }

    /** Excludes a row that was picked, or that lies among the values that are selected whole. */
    void exclude(DeliveryIndexEntry row, boolean byKey) {
        excluded.add(byKey ? row.withoutContent() : row);
    }

    /** The rows that were picked, in order. */
    DeliveryIndexIterator picked() throws IOException {
        return picked.sorted();
    }

    static boolean byKey(DeliveryIndexEntry picked) {
        return picked.mark() == BY_KEY;
    }

    long rows() {
        return rows;
    }

    /** The highest ordinal of each stretch. */
    List<Long> stretchEnds() {
        return stretches.stream()
                .map(stretch -> stretch.last)
                .filter(value -> value != DeliveryIndexEntry.NULL)
                .toList();
    }

    /** The stretches are clipped to {@code limit}. */
    IncrementalRowSelection build(CheckValueRanges limit, boolean allNulls, long settled) throws IOException {
        endStreak(Long.MAX_VALUE);
        moveTo(Long.MAX_VALUE);
        Queue<DeliveryIndexSegment.Span> gaps =
                new PriorityQueue<>(Comparator.comparingLong(DeliveryIndexSegment.Span::least));
        if (!listsAll || rows > MOST_LISTED_BY_CHOICE) {
            gaps.addAll(unlisted);
        }
        List<Long> sparse = new ArrayList<>();
        List<CheckValueRanges> ranges = new ArrayList<>();
        for (int i = 0; i < stretches.size(); i++) {
            Stretch stretch = stretches.get(i);
            long from = stretch.first;
            while (!gaps.isEmpty() && gaps.element().least() <= stretch.last) {
                DeliveryIndexSegment.Span gap = gaps.remove();
                sparse.addAll(from < gap.least() ? List.of(from, gap.least() - 1) : List.of());
                from = gap.greatest() + 1;
            }
            sparse.addAll(from <= stretch.last ? List.of(from, stretch.last) : List.of());
            long next = i + 1 < stretches.size() ? stretches.get(i + 1).first : Long.MAX_VALUE;
            ranges.add(ordinals.between(stretch.first, Math.min(stretch.end, next)));
        }
        RowDigestMultiset.Builder listed = new RowDigestMultiset.Builder();
        DeliveryIndexIterator each = picked();
        for (int i = 0; i < sparse.size(); i += 2) {
            each.slice(sparse.get(i), sparse.get(i + 1) + 1)
                    .forEach(row -> listed.add(byKey(row) ? row.withoutContent() : row));
        }
        return new IncrementalRowSelection(
                indexed.check(),
                indexed.identity(),
                settled,
                CheckValueRanges.joined(ranges).intersect(limit).union(whole),
                allNulls || stretches.stream().anyMatch(stretch -> stretch.first == DeliveryIndexEntry.NULL),
                sparse,
                listed.build(),
                excluded.build());
    }

    @Override
    public void close() throws IOException {
        picked.close();
    }

    private boolean startsStretch(long value) {
        long last = current().last;
        for (long edge : wholeEdges) {
            if (last < value && last <= edge && edge <= value) {
                return true;
            }
        }
        return !inStretch && (stretches.size() < MOST_RANGES || last == DeliveryIndexEntry.NULL);
    }

    /** Ends the current streak below the given ordinal, and leaves it unlisted if it is long enough. */
    private void endStreak(long below) {
        if (streakRows >= LEAST_UNLISTED && streakStart < below) {
            unlisted.add(new DeliveryIndexSegment.Span(streakStart, Math.min(current().last, below - 1)));
        }
        streakRows = 0;
    }

    /** If the finished value has very many picked rows and few skipped ones, as a day may, lists the skipped instead. */
    private void moveTo(long next) {
        if (next == currentValue) {
            return;
        }
        if (pickedAtValue > MOST_EXCLUDED && !skippedAtValue.isEmpty() && skippedAtValue.size() <= MOST_EXCLUDED) {
            unlisted.add(new DeliveryIndexSegment.Span(currentValue, currentValue));
            skippedAtValue.forEach(row -> exclude(row, true));
        }
        currentValue = next;
        pickedAtValue = 0;
        skippedAtValue.clear();
    }

    private Stretch current() {
        return stretches.get(stretches.size() - 1);
    }

    /** The ordinals of a stretch's first and last picked row, and the exclusive end of the range that is read for it. */
    private static final class Stretch {
        final long first;
        long last;
        long end;

        Stretch(long first) {
            this.first = first;
        }
    }
}
