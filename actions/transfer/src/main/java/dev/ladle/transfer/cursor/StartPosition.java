package dev.ladle.transfer.cursor;

import java.util.Optional;

/**
 * Where an incremental import starts.
 *
 * @param name the cursor's name; absent if the cursor is not stored
 * @param origin see {@link CursorState#origin}
 * @param wanted the check values for which every row is to be read, up to the limit that the run finds
 * @param continued whether the next run is sure to continue from this run's cursor
 * @param wholeDays whether the rows of an unfinished day are left for a later run
 */
public record StartPosition(
        CursorState cursor,
        Optional<String> name,
        String origin,
        CheckValueRanges wanted,
        boolean continued,
        boolean wholeDays) {

    public StartPosition inWholeDays() {
        return new StartPosition(cursor, name, origin, wanted, continued, true);
    }
}
