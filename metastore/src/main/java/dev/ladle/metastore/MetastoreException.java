package dev.ladle.metastore;

/** A fault in the metastore or its key that an operator can fix. */
public class MetastoreException extends RuntimeException {
    public MetastoreException(String message) {
        super(message);
    }

    public MetastoreException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Refuses what a newer Ladle has stored. */
    public static void requireKnownFormat(String what, long format, int newestKnown) {
        if (format > newestKnown) {
            throw new MetastoreException(what + " was written by a newer Ladle (format " + format
                    + "; this one reads up to " + newestKnown + "). Upgrade Ladle to use it");
        }
    }
}
