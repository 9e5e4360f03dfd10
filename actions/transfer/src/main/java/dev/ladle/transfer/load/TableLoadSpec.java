package dev.ladle.transfer.load;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.pipeline.Split;

/**
 * What one load does. As JSON it holds the password.
 *
 * @param validate whether every record must become, or find, a row
 * @param rounds whether a number or a time with more digits than its column is rounded, and not refused
 */
record TableLoadSpec(ConnectionOptions connection, TargetTable target, Split input, boolean validate, boolean rounds) {

    TableLoadHooks hooks() {
        return input instanceof TableCopyRows rows ? rows.hooks() : TableLoadHooks.NONE;
    }

    /** Whether the input is another table's rows. Those come in no fixed order, and are merged on exactly the update key. */
    boolean isCopy() {
        return input instanceof TableCopyRows;
    }

    /** The start of the message for a failure. */
    String failed() {
        return "Cannot " + (isCopy() ? "copy" : "export") + " to " + target.name();
    }
}
