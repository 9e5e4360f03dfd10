package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndex;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntToLongFunction;

/**
 * The stored state by which each run continues comparing older segments where the one before stopped.
 *
 * @param next the rotation continues with the segment that holds this ordinal, and moves down from there
 * @param credit the unspent budget of earlier runs, which adds up for a segment that is too large for one run
 * @param lateAt the ordinals at which late rows were last found, since more tend to follow there
 * @param weight how many ordinary rows one row of this source counts as, going by the bytes that a comparison reads
 */
public record SegmentRotation(long next, long credit, List<Long> lateAt, int weight) {
    static final SegmentRotation START = new SegmentRotation(Long.MAX_VALUE, 0, List.of(), 1);

    private static final int SEGMENTS_IN_A_TURN = 4;
    private static final int ORDINARY_ROW_BYTES = 100;
    private static final int LATE_PLACES = 2;

    public SegmentRotation {
        lateAt = List.copyOf(lateAt);
    }

    /** How many older rows of this source one run compares. */
    int budget(CursorLimits limits) {
        return Math.max(SEGMENTS_IN_A_TURN, limits.comparedRows() / weight);
    }

    int segmentRows(CursorLimits limits) {
        return budget(limits) / SEGMENTS_IN_A_TURN;
    }

    /**
     * The segments that every run compares: from each anchor downwards, until they cost half the budget.
     *
     * @param cost what comparing a segment costs, in rows
     */
    NavigableSet<Integer> recent(DeliveryIndex index, List<Long> anchors, long budget, IntToLongFunction cost) {
        NavigableSet<Integer> chosen = new TreeSet<>();
        for (long anchor : anchors) {
            long spent = 0;
            for (int number = index.segmentOf(anchor); number > DeliveryIndex.NULLS && spent < budget / 2; number--) {
                spent += cost.applyAsLong(number);
                chosen.add(number);
            }
        }
        lateAt.forEach(value -> chosen.add(index.segmentOf(value)));
        return chosen;
    }

    /** Adds the segments whose turn it is to those that are chosen, and returns where the next run goes on. */
    SegmentRotation turn(DeliveryIndex index, Set<Integer> chosen, long budget, IntToLongFunction cost) {
        long left = credit + budget;
        int number = index.segmentOf(next);
        for (int visited = 0; visited < index.top(); visited++) {
            long price = chosen.contains(number) ? 0 : cost.applyAsLong(number);
            if (price > left) {
                return new SegmentRotation(index.segment(number).from(), left, lateAt, weight);
            }
            left -= price;
            chosen.add(number);
            number = number == DeliveryIndex.NULLS + 1 ? index.top() : number - 1;
        }
        return new SegmentRotation(next, 0, lateAt, weight);
    }

    /** The state after a run that found late rows at the given ascending ordinals, and delivered {@code rows} in all. */
    SegmentRotation after(List<Long> late, long rows, long bytesHashed, long rowsBefore) {
        // The weight is measured again only if this run's rows are at least 1% of the index.
        boolean telling = rows > 0 && rows * 100 >= rowsBefore;
        return new SegmentRotation(
                next,
                credit,
                late.isEmpty() ? lateAt : late.subList(Math.max(0, late.size() - LATE_PLACES), late.size()),
                telling ? (int) (bytesHashed / rows / ORDINARY_ROW_BYTES) + 1 : weight);
    }
}
