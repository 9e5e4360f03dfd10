package dev.ladle.transfer.cursor.index;

import dev.ladle.transfer.commit.CursorStatePageStore;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;

/** Makes a new index from an old one and its changes. Only the segments that change are written again. */
public final class DeliveryIndexWriter {
    private static final int MOST_IN_A_PAGE = 100_000;
    // Encoded entries up to these lengths stay in the cursor. The longer is for segments that change in most runs.
    private static final int SHORT_INLINE = 200;
    private static final int LONG_INLINE = 64_000;

    /** Pages are written this many characters at a time, since each transaction also rewrites neighbouring data. */
    private static final int WRITTEN_AT_ONCE = 3_000_000;

    private final CursorStatePageStore pages;
    private final int segmentRows;
    private final String prefix = UUID.randomUUID().toString().substring(0, 8);
    private final Map<String, String> unwritten = new HashMap<>();
    private long unwrittenLength;
    private int written;

    /** A segment gets about {@code segmentRows} rows, but the rows of one check value are never divided. */
    public DeliveryIndexWriter(CursorStatePageStore pages, int segmentRows) {
        this.pages = pages;
        this.segmentRows = segmentRows;
    }

    public DeliveryIndex apply(DeliveryIndex index, Changes changes) {
        List<DeliveryIndexSegment> segments = new ArrayList<>();
        for (int number = 0; number <= index.top(); number++) {
            DeliveryIndexSegment old = index.segment(number);
            long end = index.end(number);
            if (changes.added().hasBelow(end) || changes.removed().hasBelow(end)) {
                DeliveryIndexIterator entries = changes.appliedTo(index.entries(number, pages), old.from(), end);
                divide(entries, old.from(), number == DeliveryIndex.NULLS || number == index.top(), segments);
            } else {
                segments.add(old);
            }
        }
        flush();
        // The segment before an empty one takes over its range.
        segments.removeIf(segment -> segment.rows() == 0 && segment.from() > DeliveryIndexEntry.LOWEST);
        return new DeliveryIndex(segments);
    }

    /** Divides entries into segments. It looks ahead, so that one late row does not split a tiny segment off a full one. */
    private void divide(
            DeliveryIndexIterator entries, long from, boolean changesOften, List<DeliveryIndexSegment> segments) {
        int least = Math.max(1, segmentRows / 2);
        Queue<DeliveryIndexEntry> ahead = new ArrayDeque<>();
        Builder builder = new Builder(from);
        while (entries.hasNext()) {
            ahead.add(entries.next());
            if (ahead.size() == least) {
                DeliveryIndexEntry entry = ahead.remove();
                if (builder.rows >= segmentRows && entry.value() != builder.values.getMax()) {
                    segments.add(builder.build(SHORT_INLINE));
                    builder = new Builder(entry.value());
                }
                builder.add(entry);
            }
        }
        ahead.forEach(builder::add);
        segments.add(builder.build(changesOften ? LONG_INLINE : SHORT_INLINE));
    }

    private String store(String page) {
        String name = prefix + "-" + written++;
        unwritten.put(name, page);
        unwrittenLength += page.length();
        if (unwrittenLength >= WRITTEN_AT_ONCE) {
            flush();
        }
        return name;
    }

    private void flush() {
        if (!unwritten.isEmpty()) {
            pages.write(Map.copyOf(unwritten));
            unwritten.clear();
            unwrittenLength = 0;
        }
    }

    /**
     * The changes of one run. Both streams are sorted.
     *
     * @param readAgain tests for the ordinals at which an added row may already be in the index, and is not listed twice
     * @param toStored converts an entry to the form in which it is stored
     */
    public record Changes(
            DeliveryIndexIterator added,
            DeliveryIndexIterator removed,
            LongPredicate readAgain,
            UnaryOperator<DeliveryIndexEntry> toStored) {

        public static Changes adding(DeliveryIndexIterator added) {
            return new Changes(added, DeliveryIndexIterator.of(List.of()), value -> false, UnaryOperator.identity());
        }

        private DeliveryIndexIterator appliedTo(DeliveryIndexIterator old, long from, long end) {
            DeliveryIndexIterator more = added.slice(from, end);
            DeliveryIndexIterator less = removed.slice(from, end);
            return new DeliveryIndexIterator(() -> {
                while (old.hasNext() && less.hasNext() && less.peek().compareTo(old.peek()) <= 0) {
                    if (less.next().equals(old.peek())) {
                        old.next();
                    }
                }
                if (!old.hasNext() || !more.hasNext()) {
                    return old.hasNext()
                            ? toStored.apply(old.next())
                            : more.hasNext() ? toStored.apply(more.next()) : null;
                }
                if (old.peek().sameRow(more.peek()) && readAgain.test(old.peek().value())) {
                    return toStored.apply(more.next().inBatch(old.next().batch()));
                }
                return toStored.apply(old.peek().compareTo(more.peek()) <= 0 ? old.next() : more.next());
            });
        }
    }

    private final class Builder {
        private final long from;
        private final List<DeliveryIndexEntry> page = new ArrayList<>();
        private final List<String> names = new ArrayList<>();
        private final LongSummaryStatistics values = new LongSummaryStatistics();
        private final LongSummaryStatistics keys = new LongSummaryStatistics();
        private final LongSummaryStatistics batches = new LongSummaryStatistics();
        private long rows;
        private long checksum;
        private boolean distinct = true;

        Builder(long from) {
            this.from = from;
        }

        void add(DeliveryIndexEntry entry) {
            if (page.size() == MOST_IN_A_PAGE) {
                names.add(store(DeliveryIndexCodec.pack(page)));
                page.clear();
            }
            page.add(entry);
            distinct &= rows == 0 || entry.value() != values.getMax();
            rows++;
            checksum += DeliveryIndexEntry.mix(entry.value());
            values.accept(entry.value());
            keys.accept(entry.key());
            batches.accept(entry.batch());
        }

        DeliveryIndexSegment build(int longestInline) {
            if (rows == 0) {
                return DeliveryIndexSegment.empty(from);
            }
            String last = DeliveryIndexCodec.pack(page);
            Optional<String> inline =
                    Optional.of(last).filter(text -> names.isEmpty() && text.length() <= longestInline);
            if (inline.isEmpty()) {
                names.add(store(last));
            }
            return new DeliveryIndexSegment(
                    from, rows, checksum, distinct, span(values), span(keys), span(batches), names, inline);
        }

        private static DeliveryIndexSegment.Span span(LongSummaryStatistics numbers) {
            return new DeliveryIndexSegment.Span(numbers.getMin(), numbers.getMax());
        }
    }
}
