package dev.ladle.transfer.cursor;

import dev.ladle.transfer.commit.CursorStatePageStore;
import dev.ladle.transfer.cursor.index.DeliveryIndex;
import dev.ladle.transfer.cursor.index.DeliveryIndexEntry;
import dev.ladle.transfer.cursor.index.DeliveryIndexEntrySorter;
import dev.ladle.transfer.cursor.index.DeliveryIndexIterator;
import dev.ladle.transfer.cursor.index.DeliveryIndexSegment;
import dev.ladle.transfer.cursor.index.DeliveryIndexWriter;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.row.Row;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A source together with its cursor's index, and the means to compare the two.
 *
 * @param keyChanged whether the index was made from other columns than those that identify a row now
 * @param rebuilt whether part of the index was just rebuilt from the source, and so has no batch numbers
 */
record SourceIndexComparer(
        IncrementalImportContext context,
        IncrementalCursorState cursor,
        RowIdentityColumns identity,
        DeliveryIndex index,
        boolean keyChanged,
        boolean rebuilt) {
    private static final int SEGMENTS_IN_A_QUERY = 200;
    private static final int USUAL_SEGMENTS = 2000;
    private static final int MOST_SEGMENT_ROWS = 500_000;

    /** First rebuilds the index where needed: if the cursor is of version 1, pages are lost, or the key has changed. */
    static SourceIndexComparer open(IncrementalImportContext context, IncrementalCursorState cursor)
            throws IOException {
        SourceIndexComparer stored = asStored(context, cursor);
        if (cursor.unconverted().isPresent()) {
            try (DeliveryIndexEntrySorter delivered = new DeliveryIndexEntrySorter()) {
                cursor.unconverted().get().listDelivered(stored, delivered::add);
                return stored.rebuiltWith(stored.index, delivered.sorted());
            }
        }
        NavigableSet<Integer> unusable = stored.unusableSegments();
        SourceIndexComparer usable = unusable.isEmpty() ? stored : stored.withSegmentsRebuilt(unusable);
        // A merge may take each recent row once more, but an append would repeat them.
        boolean staleContent = !stored.keyChanged
                && !context.merged()
                && cursor.formerIdentity(context)
                        .filter(former -> former.hasLostContent(context.source()))
                        .isPresent();
        return staleContent ? usable.withoutContent() : usable;
    }

    /** Like {@link #open}, but absent if the index would have to be rebuilt. */
    static Optional<SourceIndexComparer> ifUsable(IncrementalImportContext context, IncrementalCursorState cursor) {
        return Optional.of(asStored(context, cursor))
                .filter(stored -> cursor.unconverted().isEmpty()
                        && stored.unusableSegments().isEmpty());
    }

    static SourceIndexComparer asStored(IncrementalImportContext context, IncrementalCursorState cursor) {
        RowIdentityColumns fresh =
                RowIdentityColumns.of(context).withSpellings(cursor.formerSpellings(context), context.source());
        Optional<RowIdentityColumns> kept =
                cursor.formerIdentity(context).flatMap(former -> former.continuedAs(fresh, context));
        boolean keyChanged = cursor.identity().isPresent() && kept.isEmpty();
        return new SourceIndexComparer(context, cursor, kept.orElse(fresh), cursor.index(), keyChanged, false);
    }

    CheckColumn check() {
        return context.check();
    }

    CursorStatePageStore pages() {
        return context.pages().apply(cursor.epoch());
    }

    /** A very large index gets larger segments, so that the cursor, which lists them all, stays small. */
    DeliveryIndexWriter writer(SegmentComparisonPosition rotation, long moreRows) {
        long share = Math.min(MOST_SEGMENT_ROWS, (index.rows() + moreRows) / USUAL_SEGMENTS);
        return new DeliveryIndexWriter(pages(), (int) Math.max(rotation.segmentRows(context.limits()), share));
    }

    /** The check values that a segment spans. It does not apply to the segment for NULL. */
    CheckValueRanges range(int number) {
        return check().ordinals().between(index.segment(number).from(), index.end(number));
    }

    /** The numbers of the segments that overlap the ranges. */
    NavigableSet<Integer> segmentsIn(CheckValueRanges ranges) {
        NavigableSet<Integer> numbers = new TreeSet<>();
        for (int range = 0; range < ranges.count(); range++) {
            IntStream.rangeClosed(
                            index.segmentOf(check().ordinals().of(ranges.from(range))),
                            index.segmentOf(check().ordinals().of(ranges.to(range))))
                    .forEach(numbers::add);
        }
        return numbers;
    }

    /** Computes the index entries of the source's rows, reading only the columns that they need. */
    void scan(CheckValueRanges ranges, boolean nulls, Consumer<DeliveryIndexEntry> each) throws IOException {
        read(ranges, nulls, cursor.settled(), columns -> {
            DeliveryIndexRowHasher hasher = hasher(columns);
            return row -> each.accept(hasher.entry(row));
        });
    }

    /** Reads the columns that entries need. Given their names, {@code handler} returns the consumer of such rows. */
    void read(CheckValueRanges ranges, boolean nulls, long settled, Function<List<String>, Consumer<Row>> handler)
            throws IOException {
        CheckValueRanges byKeyAlone = identity.declared() && !identity.content().isEmpty()
                ? ranges.intersect(CheckValueRanges.below(check().ordinals().start(settled)))
                : CheckValueRanges.NONE;
        List<String> keys = identity.columns(check(), false);
        List<String> all = identity.columns(check(), true);
        context.read(keys, byKeyAlone, false, handler.apply(keys));
        context.read(all, ranges.minus(byKeyAlone), nulls, handler.apply(all));
    }

    DeliveryIndexRowHasher hasher(List<String> columns) {
        return new DeliveryIndexRowHasher(check(), identity, cursor.settled(), columns);
    }

    /** Compares the rows whose check value is NULL with the index. */
    void compareNulls(DeliveredRowMatcher.Listener listener) throws IOException {
        compare(List.of(DeliveryIndex.NULLS), CheckValueRanges.NONE, context.nullable(), listener);
    }

    /** Compares some segments with the source. {@code part} gives the check values to read for each. */
    void compare(
            NavigableSet<Integer> segments, IntFunction<CheckValueRanges> part, DeliveredRowMatcher.Listener listener)
            throws IOException {
        List<Integer> due = segments.stream()
                .filter(number -> !part.apply(number).isEmpty())
                .toList();
        for (int first = 0; first < due.size(); first += SEGMENTS_IN_A_QUERY) {
            List<Integer> some = due.subList(first, Math.min(due.size(), first + SEGMENTS_IN_A_QUERY));
            compare(some, CheckValueRanges.joined(some.stream().map(part::apply).toList()), false, listener);
        }
    }

    private void compare(
            List<Integer> segments, CheckValueRanges ranges, boolean nulls, DeliveredRowMatcher.Listener listener)
            throws IOException {
        DeliveredRowMatcher matcher = new DeliveredRowMatcher(this, listener);
        try (DeliveryIndexEntrySorter present = new DeliveryIndexEntrySorter()) {
            scan(ranges, nulls, present::add);
            DeliveryIndexIterator rows = present.sorted();
            for (int number : segments) {
                DeliveryIndexSegment segment = index.segment(number);
                DeliveryIndexIterator slice = rows.slice(segment.from(), index.end(number));
                // An append with a declared key ignores deletes, and so a segment without source rows.
                if (slice.hasNext() || number == DeliveryIndex.NULLS || !identity.declared() || context.merged()) {
                    listener.segment(number);
                    matcher.match(slice, index.entries(number, pages()));
                }
            }
        }
    }

    /** Whether any row that the source has in these ranges is in the index. */
    boolean hasDeliveredRows(CheckValueRanges ranges) throws IOException {
        AtomicBoolean found = new AtomicBoolean();
        compare(segmentsIn(ranges), number -> range(number).intersect(ranges), new DeliveredRowMatcher.Listener() {
            @Override
            public void known(DeliveryIndexEntry row, boolean byKey, @Nullable DeliveryIndexEntry delivered) {
                found.set(true);
            }
        });
        return found.get();
    }

    private NavigableSet<Integer> unusableSegments() {

        Set<String> kept = index.pageNames().isEmpty() ? Set.of() : pages().names();
        NavigableSet<Integer> unusable = new TreeSet<>();
        for (int number = 0; number <= index.top(); number++) {
            DeliveryIndexSegment segment = index.segment(number);
            if (segment.rows() > 0 && (keyChanged || !kept.containsAll(segment.pages()))) {
                unusable.add(number);
            }
        }
        return unusable;
    }

    /** Rebuilds segments from the source. Its rows count as delivered if their check values are the recorded ones. */
    private SourceIndexComparer withSegmentsRebuilt(NavigableSet<Integer> segments) throws IOException {
        CheckValueRanges ranges = CheckValueRanges.joined(segments.tailSet(DeliveryIndex.NULLS + 1).stream()
                .map(this::range)
                .toList());
        Set<Integer> delivered = new HashSet<>();
        try (DeliveryIndexEntrySorter present = new DeliveryIndexEntrySorter()) {
            scan(ranges.intersect(cursor.covered()), segments.contains(DeliveryIndex.NULLS), present::add);
            DeliveryIndexIterator rows = present.sorted();
            for (int number : segments) {
                DeliveryIndexSegment segment = index.segment(number);
                LongSummaryStatistics found = new LongSummaryStatistics();
                rows.slice(segment.from(), index.end(number))
                        .forEach(row -> found.accept(DeliveryIndexEntry.mix(row.value())));
                boolean same = found.getCount() == segment.rows() && found.getSum() == segment.checksum();
                if (same || (found.getCount() > 0 && !context.merged() && !importsOrStops(segment, found.getCount()))) {
                    delivered.add(number);
                }
            }
            return rebuiltWith(
                    index.emptied(segments),
                    present.sorted().filter(row -> delivered.contains(index.segmentOf(row.value()))));
        }
    }

    /** Has the recent rows, and those without a check value, known by their declared key alone. Older ones are already. */
    private SourceIndexComparer withoutContent() throws IOException {
        NavigableSet<Integer> segments = new TreeSet<>(Set.of(DeliveryIndex.NULLS));
        IntStream.rangeClosed(index.segmentOf(cursor.settled()), index.top()).forEach(segments::add);
        try (DeliveryIndexEntrySorter entries = new DeliveryIndexEntrySorter()) {
            segments.forEach(
                    number -> index.entries(number, pages()).forEach(entry -> entries.add(entry.withoutContent())));
            DeliveryIndex keysAlone = rebuiltWith(index.emptied(segments), entries.sorted()).index;
            return new SourceIndexComparer(context, cursor, identity, keysAlone, false, rebuilt);
        }
    }

    private boolean importsOrStops(DeliveryIndexSegment segment, long present) {
        CheckValueOrdinals ordinals = check().ordinals();
        return context.importsOrStops(
                () -> "The cursor's list of the " + segment.rows() + " rows with " + check().name() + " from "
                        + ordinals.format(segment.values().least()) + " to "
                        + ordinals.format(segment.values().greatest())
                        + " cannot be used: it is not in this job store, or the source's key or columns have changed."
                        + " The " + present + " rows that the source has there now are not the same ones. After"
                        + " skipping them, 'ladle verify " + TransferOption.REPAIR
                        + "' brings any that a saved job's directory lacks.");
    }

    private SourceIndexComparer rebuiltWith(DeliveryIndex rest, DeliveryIndexIterator delivered) {
        DeliveryIndex whole = writer(cursor.rotation(), 0).apply(rest, DeliveryIndexWriter.Changes.adding(delivered));
        return new SourceIndexComparer(context, cursor, identity, whole, false, true);
    }
}
