package dev.ladle.transfer.cursor;

import java.util.Optional;

/**
 * Where an incremental import starts.
 *
 * @param name the cursor's name; absent if the cursor is not stored
 * @param origin see {@link IncrementalCursorState#origin}
 * @param wanted the check values for which every row is to be read, up to the limit that the run finds
 * @param continued whether the next run is sure to continue from this run's cursor
 * @param wholeDays whether the rows of an unfinished day are left for a later run
 */
public record IncrementalStartPosition(
        IncrementalCursorState cursor,
        Optional<String> name,
        String origin,
        CheckValueRanges wanted,
        boolean continued,
        boolean wholeDays) {

    public IncrementalStartPosition inWholeDays() {
        return new IncrementalStartPosition(cursor, name, origin, wanted, continued, true);
    }
}
