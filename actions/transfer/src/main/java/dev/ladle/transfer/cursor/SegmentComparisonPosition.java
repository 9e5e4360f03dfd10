package dev.ladle.transfer.cursor;

import java.util.List;

/**
 * The stored state by which each run continues comparing older segments where the one before stopped.
 *
 * @param next the rotation continues with the segment that holds this ordinal, and moves down from there
 * @param credit the unspent budget of earlier runs, which adds up for a segment that is too large for one run
 * @param lateAt the ordinals at which late rows were last found, since more tend to follow there
 * @param weight how many ordinary rows one row of this source counts as, going by the bytes that a comparison reads
 */
record SegmentComparisonPosition(long next, long credit, List<Long> lateAt, int weight) {
    static final SegmentComparisonPosition START = new SegmentComparisonPosition(Long.MAX_VALUE, 0, List.of(), 1);

    private static final int SEGMENTS_PER_RUN = 4;
    private static final int ORDINARY_ROW_BYTES = 100;
    private static final int LATE_PLACES = 2;

    public SegmentComparisonPosition {
        lateAt = List.copyOf(lateAt);
    }

    /** How many older rows of this source one run compares. */
    int budget(CursorLimits limits) {
        return Math.max(SEGMENTS_PER_RUN, limits.comparedRows() / weight);
    }

    int segmentRows(CursorLimits limits) {
        return budget(limits) / SEGMENTS_PER_RUN;
    }

    /** The state after a run that found late rows at the given ascending ordinals, and delivered {@code rows} in all. */
    SegmentComparisonPosition after(List<Long> late, long rows, long bytesHashed, long rowsBefore) {
        // The weight is measured again only if this run's rows are at least 1% of the index.
        boolean representative = rows > 0 && rows * 100 >= rowsBefore;
        return new SegmentComparisonPosition(
                next,
                credit,
                late.isEmpty() ? lateAt : late.subList(Math.max(0, late.size() - LATE_PLACES), late.size()),
                representative ? (int) (bytesHashed / rows / ORDINARY_ROW_BYTES) + 1 : weight);
    }
}
