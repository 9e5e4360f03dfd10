package dev.ladle.transfer.cursor;

import java.util.Optional;

/**
 * Where an incremental import sets out from.
 *
 * @param name the cursor's, if it is kept
 * @param origin see {@link CursorState#origin}
 * @param wanted the values of which every row is to be read, up to whatever bound the import finds
 * @param continued whether the next run is sure to go on from this one's cursor
 * @param wholeDays whether the rows of a date that is not over wait for a later run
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
