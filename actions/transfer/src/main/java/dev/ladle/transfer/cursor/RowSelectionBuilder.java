package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.EntrySet;
import dev.ladle.transfer.cursor.index.EntrySorter;
import dev.ladle.transfer.cursor.index.EntryStream;
import dev.ladle.transfer.cursor.index.IndexEntry;
import dev.ladle.transfer.cursor.index.IndexSegment;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Builds a {@link RowSelection} from rows that are picked or skipped in order of check value. Picked rows that lie near each
 * other form a stretch, which the tasks read as one range and filter by a list of the rows. A long streak of picked rows with
 * no skipped row among them needs no list.
 */
final class RowSelectionBuilder implements Closeable {
    private static final int LEAST_UNLISTED = 1000;
    private static final int MOST_EXCLUDED = 250_000;
    private static final int MOST_LISTED_BY_CHOICE = 1_000_000;
    private static final int MOST_RANGES = 500;
    private static final int BY_KEY = 1;

    private final IndexedSource indexed;
    private final CheckValueOrdinals ordinals;
    private final EntrySorter picked = new EntrySorter();
    private final EntrySet.Builder excluded = new EntrySet.Builder();
    private final List<Stretch> stretches = new ArrayList<>();
    private final List<IndexSegment.Span> unlisted = new ArrayList<>();
    private CheckValueRanges whole = CheckValueRanges.NONE;
    private long[] wholeEdges = new long[0];
    private boolean listsAll;
    private final List<IndexEntry> skippedAtValue = new ArrayList<>();
    private long currentValue = IndexEntry.NULL;
    private long pickedAtValue;
    private long segmentEnd;
    private boolean inStretch;
    private long lastSkipped = IndexEntry.NULL;
    private long streakStart;
    private long streakRows;
    private long rows;

    RowSelectionBuilder(IndexedSource indexed) {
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

    void pick(IndexEntry row, boolean byKey) {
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
    void skip(IndexEntry row) {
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
    void exclude(IndexEntry row, boolean byKey) {
        excluded.add(byKey ? row.withoutContent() : row);
    }

    /** The rows that were picked, in order. */
    EntryStream picked() throws IOException {
        return picked.sorted();
    }

    static boolean byKey(IndexEntry picked) {
        return picked.mark() == BY_KEY;
    }

    long rows() {
        return rows;
    }

    /** The highest ordinal of each stretch. */
    List<Long> stretchEnds() {
        return stretches.stream()
                .map(stretch -> stretch.last)
                .filter(value -> value != IndexEntry.NULL)
                .toList();
    }

    /** The stretches are clipped to {@code limit}. */
    RowSelection build(CheckValueRanges limit, boolean allNulls, long settled) throws IOException {
        endStreak(Long.MAX_VALUE);
        moveTo(Long.MAX_VALUE);
        Queue<IndexSegment.Span> gaps = new PriorityQueue<>(Comparator.comparingLong(IndexSegment.Span::least));
        if (!listsAll || rows > MOST_LISTED_BY_CHOICE) {
            gaps.addAll(unlisted);
        }
        List<Long> sparse = new ArrayList<>();
        List<CheckValueRanges> ranges = new ArrayList<>();
        for (int i = 0; i < stretches.size(); i++) {
            Stretch stretch = stretches.get(i);
            long from = stretch.first;
            while (!gaps.isEmpty() && gaps.element().least() <= stretch.last) {
                IndexSegment.Span gap = gaps.remove();
                sparse.addAll(from < gap.least() ? List.of(from, gap.least() - 1) : List.of());
                from = gap.greatest() + 1;
            }
            sparse.addAll(from <= stretch.last ? List.of(from, stretch.last) : List.of());
            long next = i + 1 < stretches.size() ? stretches.get(i + 1).first : Long.MAX_VALUE;
            ranges.add(ordinals.between(stretch.first, Math.min(stretch.end, next)));
        }
        EntrySet.Builder listed = new EntrySet.Builder();
        EntryStream each = picked();
        for (int i = 0; i < sparse.size(); i += 2) {
            each.slice(sparse.get(i), sparse.get(i + 1) + 1)
                    .forEach(row -> listed.add(byKey(row) ? row.withoutContent() : row));
        }
        return new RowSelection(
                indexed.check(),
                indexed.identity(),
                settled,
                CheckValueRanges.joined(ranges).intersect(limit).union(whole),
                allNulls || stretches.stream().anyMatch(stretch -> stretch.first == IndexEntry.NULL),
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
        return !inStretch && (stretches.size() < MOST_RANGES || last == IndexEntry.NULL);
    }

    /** Ends the current streak below the given ordinal, and leaves it unlisted if it is long enough. */
    private void endStreak(long below) {
        if (streakRows >= LEAST_UNLISTED && streakStart < below) {
            unlisted.add(new IndexSegment.Span(streakStart, Math.min(current().last, below - 1)));
        }
        streakRows = 0;
    }

    /** If the finished value has very many picked rows and few skipped ones, as a day may, lists the skipped instead. */
    private void moveTo(long next) {
        if (next == currentValue) {
            return;
        }
        if (pickedAtValue > MOST_EXCLUDED && !skippedAtValue.isEmpty() && skippedAtValue.size() <= MOST_EXCLUDED) {
            unlisted.add(new IndexSegment.Span(currentValue, currentValue));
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
