package dev.ladle.transfer.cursor;

import dev.ladle.transfer.error.TransferException;
import java.util.function.Supplier;

/** What to do with rows when Ladle cannot tell whether they have been delivered. */
public enum DoubtPolicy {
    STOP,
    /** They count as delivered. */
    SKIP,
    /** They count as new. */
    IMPORT;

    public static final String SETTING = "ladle.cursor.doubtful-rows";

    /**
     * Returns whether to import the doubtful rows.
     *
     * @param problem describes the doubt in whole sentences
     * @throws TransferException if the policy is {@link #STOP}, the default
     */
    public boolean importsOrStops(Supplier<String> problem) {
        if (this == STOP) {
            throw new TransferException(problem.get() + " Nothing was imported. To go on, give -D " + SETTING
                    + "=skip if the rows have been imported, or -D " + SETTING + "=import if they are new.");
        }
        return this == IMPORT;
    }
}
