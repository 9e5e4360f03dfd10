package dev.ladle.transfer.cursor;

/** What to do with rows when Ladle cannot tell whether they have been delivered. */
public enum UncertainDeliveryPolicy {
    STOP,
    /** They count as delivered. */
    SKIP,
    /** They count as new. */
    IMPORT;

    public static final String SETTING = "ladle.cursor.doubtful-rows";
}
