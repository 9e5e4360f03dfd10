package dev.ladle.transfer.cursor.index;

import dev.ladle.transfer.commit.CursorStatePageStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a cursor has delivered, in order of check value.
 *
 * @param segments first the segment for NULL, then at least one more. Together they span all ordinals
 */
public record DeliveryIndex(List<DeliveryIndexSegment> segments) {
    /** The number of the segment for rows whose check value is NULL. */
    public static final int NULLS = 0;

    public static final DeliveryIndex EMPTY = new DeliveryIndex(List.of(
            DeliveryIndexSegment.empty(DeliveryIndexEntry.NULL),
            DeliveryIndexSegment.empty(DeliveryIndexEntry.LOWEST)));

    public DeliveryIndex {
        segments = List.copyOf(segments);
    }

    public DeliveryIndexSegment segment(int number) {
        return segments.get(number);
    }

    /** The number of the segment with the highest values. */
    public int top() {
        return segments.size() - 1;
    }

    /** The ordinal at which the next segment starts. */
    public long end(int number) {
        return number == top() ? Long.MAX_VALUE : segment(number + 1).from();
    }

    /** The number of the segment whose range holds an ordinal. */
    public int segmentOf(long value) {
        int found = Collections.binarySearch(
                segments, DeliveryIndexSegment.empty(value), Comparator.comparingLong(DeliveryIndexSegment::from));
        return found >= 0 ? found : -found - 2;
    }

    public long rows() {
        return segments.stream().mapToLong(DeliveryIndexSegment::rows).sum();
    }

    public Set<String> pageNames() {
        return segments.stream().flatMap(segment -> segment.pages().stream()).collect(Collectors.toSet());
    }

    /** This index with the given segments emptied. */
    public DeliveryIndex emptied(Set<Integer> numbers) {
        List<DeliveryIndexSegment> left = new ArrayList<>(segments);
        numbers.forEach(number ->
                left.set(number, DeliveryIndexSegment.empty(segment(number).from())));
        return new DeliveryIndex(left);
    }

    /** A segment's entries, in order. One page is in memory at a time. */
    public DeliveryIndexIterator entries(int number, CursorStatePageStore pages) {
        DeliveryIndexSegment segment = segment(number);
        if (segment.inline().isPresent()) {
            return DeliveryIndexCodec.unpack(segment.inline().get());
        }
        Iterator<String> names = segment.pages().iterator();
        return new DeliveryIndexIterator(new Supplier<@Nullable DeliveryIndexEntry>() {
            private DeliveryIndexIterator page = DeliveryIndexIterator.of(List.of());

            @Override
            public @Nullable DeliveryIndexEntry get() {
                if (!page.hasNext() && names.hasNext()) {
                    page = DeliveryIndexCodec.unpack(pages.read(names.next()));
                }
                return page.hasNext() ? page.next() : null;
            }
        });
    }
}
