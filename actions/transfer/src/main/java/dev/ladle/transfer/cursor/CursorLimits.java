package dev.ladle.transfer.cursor;

import java.time.Duration;

/**
 * What an incremental import spends on late rows, and what it does when it cannot tell them.
 *
 * @param overlap how far below the newest row {@code lastmodified} notices a change that leaves the check value as it is
 * @param comparedRows how many older rows each run compares with the source. It also compares half as many of the newest
 * @param stopAtNulls whether rows with no check value stop an import that has only a last value to go by
 * @param landing whether a saved job's directory is meant to be emptied before each run, whatever its name
 */
public record CursorLimits(
        Duration overlap, int comparedRows, DoubtPolicy doubt, boolean stopAtNulls, boolean landing) {
    public static final CursorLimits DEFAULT =
            new CursorLimits(Duration.ofMinutes(10), 200_000, DoubtPolicy.STOP, true, false);
    public static final String LANDING = "ladle.cursor.landing-directory";

    /** These limits with another answer to doubt. */
    public CursorLimits inDoubt(DoubtPolicy answer) {
        return new CursorLimits(overlap, comparedRows, answer, stopAtNulls, landing);
    }
}
