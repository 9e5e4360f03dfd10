package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndex;
import dev.ladle.transfer.cursor.index.IndexSegment;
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
final class ComparisonPlan {
    /** For a segment without gaps only its surroundings are read, which costs about its rows divided by this. */
    private static final int DENSE_DISCOUNT = 20;

    private final IndexedSource indexed;
    private final DeliveryIndex index;
    private final CheckValueRanges within;
    private final Map<Integer, CheckValueRanges> parts = new HashMap<>();
    private final NavigableSet<Integer> chosen = new TreeSet<>();

    /** Only check values in {@code within} are compared. */
    ComparisonPlan(IndexedSource indexed, CheckValueRanges within) {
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
        indexed.cursor().rotation().recent(index, anchors, budget, this::cost).stream()
                .filter(number -> cost(number) <= budget || mayHaveChanged(number))
                .forEach(chosen::add);
    }

    /** Adds older segments in rotation until the budget is spent, and returns where the next run continues. */
    SegmentRotation addTurn(long budget) {
        return indexed.cursor().rotation().turn(index, chosen, budget, this::cost);
    }

    CheckValueRanges ranges() {
        return CheckValueRanges.joined(chosen.stream().map(this::part).toList());
    }

    void compare(RowMatcher.Listener listener) throws IOException {
        indexed.compare(chosen, this::part, listener);
    }

    /**
     * Checks a segment that exceeds the budget because so many rows share one value. It is compared now only if it is recent or
     * its row count has changed, and otherwise when the rotation reaches it.
     */
    private boolean mayHaveChanged(int number) {
        IndexSegment segment = index.segment(number);
        Bound position = indexed.cursor().position();
        CheckColumn check = indexed.check();
        if (check.byClock() && position.finite()) {
            BigDecimal present = check.scale()
                    .earlier(position.value(), indexed.context().limits().overlap());
            if (segment.values().greatest() >= check.ordinals().of(present)) {
                return true;
            }
        }
        return indexed.context().count(part(number)) != segment.rows();
    }

    private long cost(int number) {
        long rows = index.segment(number).rows();
        return part(number).isEmpty() ? 0 : isFull(number) ? rows / DENSE_DISCOUNT : rows;
    }

    private CheckValueRanges part(int number) {
        return parts.computeIfAbsent(number, any -> {
            CheckValueRanges range = indexed.range(number).intersect(within);
            if (!isFull(number)) {
                return range;
            }
            IndexSegment.Span values = index.segment(number).values();
            return range.minus(CheckValueRanges.between(
                            Bound.before(BigDecimal.valueOf(values.least())),
                            Bound.after(BigDecimal.valueOf(values.greatest()))))
                    .holdingIntegers();
        });
    }

    /** Whether the segment has every key from its first to its last, so that no late row can appear among them. */
    private boolean isFull(int number) {
        IndexSegment segment = index.segment(number);
        return indexed.identity().declared()
                && indexed.identity().isCheckColumn(indexed.check())
                && indexed.check().scale() == CheckValueScale.INTEGER
                && segment.dense()
                && CheckValueOrdinals.isOwnOrdinal(segment.values().least())
                && CheckValueOrdinals.isOwnOrdinal(segment.values().greatest());
    }
}
