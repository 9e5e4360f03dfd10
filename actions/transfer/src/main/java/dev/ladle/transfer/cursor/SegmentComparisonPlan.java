package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndex;
import dev.ladle.transfer.cursor.index.DeliveryIndexSegment;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/** Chooses the segments of the index that a run compares with the source, and the check values to read for each. */
final class SegmentComparisonPlan {
    /** For a segment without gaps only its surroundings are read, which costs about its rows divided by this. */
    private static final int DENSE_DISCOUNT = 20;

    private final SourceIndexComparer indexed;
    private final DeliveryIndex index;
    private final CheckValueRanges within;
    private final Map<Integer, CheckValueRanges> rangesBySegment = new HashMap<>();
    private final NavigableSet<Integer> chosen = new TreeSet<>();

    /** Only check values in {@code within} are compared. */
    SegmentComparisonPlan(SourceIndexComparer indexed, CheckValueRanges within) {
        this.indexed = indexed;
        this.index = indexed.index();
        this.within = within;
    }

    void addAll(CheckValueRanges ranges) {
        chosen.addAll(indexed.segmentsIn(ranges));
    }

    /**
     * Adds the segments that every run compares: the newest, and those just below the database's clock, each for half the
     * budget, and those where late rows were last found. The first two differ only if rows are dated in the future.
     */
    void addRecent(Optional<BigDecimal> now, long budget) {
        List<Long> anchors = new ArrayList<>(List.of(Long.MAX_VALUE));
        now.map(indexed.check().ordinals()::of).ifPresent(anchors::add);
        NavigableSet<Integer> recent = new TreeSet<>();
        for (long anchor : anchors) {
            long spent = 0;
            for (int number = index.segmentOf(anchor); number > DeliveryIndex.NULLS && spent < budget / 2; number--) {
                spent += cost(number);
                recent.add(number);
            }
        }
        indexed.cursor().rotation().lateAt().forEach(value -> recent.add(index.segmentOf(value)));
        recent.removeIf(number -> cost(number) > budget && !mayHaveChanged(number));
        chosen.addAll(recent);
    }

    /** Adds older segments in rotation until the budget is spent, and returns where the next run continues. */
    SegmentComparisonPosition addInRotation(long budget) {
        SegmentComparisonPosition rotation = indexed.cursor().rotation();
        long left = rotation.credit() + budget;
        int number = index.segmentOf(rotation.next());
        for (int visited = 0; visited < index.top(); visited++) {
            long price = chosen.contains(number) ? 0 : cost(number);
            if (price > left) {
                return new SegmentComparisonPosition(
                        index.segment(number).from(), left, rotation.lateAt(), rotation.weight());
            }
            left -= price;
            chosen.add(number);
            number = number == DeliveryIndex.NULLS + 1 ? index.top() : number - 1;
        }
        return new SegmentComparisonPosition(rotation.next(), 0, rotation.lateAt(), rotation.weight());
    }

    CheckValueRanges ranges() {
        return CheckValueRanges.joined(chosen.stream().map(this::rangesOf).toList());
    }

    void compare(DeliveredRowMatcher.Listener listener) throws IOException {
        indexed.compare(chosen, this::rangesOf, listener);
    }

    /**
     * Checks a segment that exceeds the budget because so many rows share one value. It is compared now only if it is recent or
     * its row count has changed, and otherwise when the rotation reaches it.
     */
    private boolean mayHaveChanged(int number) {
        DeliveryIndexSegment segment = index.segment(number);
        CheckValueBound position = indexed.cursor().position();
        CheckColumn check = indexed.check();
        if (check.byClock() && position.finite()) {
            BigDecimal present = check.scale()
                    .earlier(position.value(), indexed.context().limits().overlap());
            if (segment.values().greatest() >= check.ordinals().of(present)) {
                return true;
            }
        }
        return indexed.context().count(rangesOf(number)) != segment.rows();
    }

    private long cost(int number) {
        long rows = index.segment(number).rows();
        return rangesOf(number).isEmpty() ? 0 : hasNoGaps(number) ? rows / DENSE_DISCOUNT : rows;
    }

    private CheckValueRanges rangesOf(int number) {
        return rangesBySegment.computeIfAbsent(number, any -> {
            CheckValueRanges range = indexed.range(number).intersect(within);
            if (!hasNoGaps(number)) {
                return range;
            }
            DeliveryIndexSegment.Span values = index.segment(number).values();
            return range.minus(CheckValueRanges.closed(values.least(), values.greatest()))
                    .containingIntegers();
        });
    }

    /** Whether the segment has every key from its first to its last, so that no late row can appear among them. */
    private boolean hasNoGaps(int number) {
        DeliveryIndexSegment segment = index.segment(number);
        return indexed.identity().declared()
                && indexed.identity().isCheckColumn(indexed.check())
                && indexed.check().scale() == CheckColumnType.INTEGER
                && segment.dense()
                && CheckValueOrdinals.areExact(segment.values());
    }
}
