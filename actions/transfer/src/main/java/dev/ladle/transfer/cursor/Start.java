package dev.ladle.transfer.cursor;

/**
 * Where an incremental import sets out from.
 *
 * @param wanted the values to read, up to whatever bound the import finds
 * @param merged whether a row that is delivered twice does no harm
 */
public record Start(Cursor cursor, Ranges wanted, Keeping keeping, boolean merged) {
    boolean remembered() {
        return keeping != Keeping.NONE;
    }

    /** What the next run will know of this one. */
    public enum Keeping {
        /** Only the last value, which its user passes on. */
        NONE,
        /** The cursor, unless each run has a new directory and a last value of its own. */
        UNTRIED,
        LASTING
    }
}
