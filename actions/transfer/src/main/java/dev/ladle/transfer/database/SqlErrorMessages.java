package dev.ladle.transfer.database;

import java.io.IOException;
import java.sql.BatchUpdateException;

/** Makes one line of what a driver threw. */
final class SqlErrorMessages {
    private static final int LONGEST = 1000;

    private SqlErrorMessages() {}

    static String of(Throwable thrown) {
        Throwable error = thrown;
        if (thrown instanceof BatchUpdateException batch && batch.getNextException() != null) {
            // The batch's own message repeats the statement with all its values.
            error = batch.getNextException();
        }
        String message = error.getMessage() == null ? error.toString() : error.getMessage();
        Throwable root = error;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        if (root instanceof IOException && !message.contains(String.valueOf(root.getMessage()))) {
            message += " (" + root.getClass().getSimpleName()
                    + (root.getMessage() == null ? "" : ": " + root.getMessage()) + ")";
        }
        // The position is dropped, since it also counts the SQL that Ladle wrote around the user's.
        return message.replaceFirst("^(\\(conn=\\d+\\) |ERROR: |FATAL: )", "")
                .replaceAll("\\R\\s*Position: \\d+", "")
                .replaceAll("\\s*\\R\\s*", " ")
                .strip()
                .replaceFirst("([^.?!])$", "$1.");
    }

    /** Only after masking: cutting first could leave a part of a password that the mask no longer matches. */
    static String shortened(String message) {
        return message.length() <= LONGEST ? message : message.substring(0, LONGEST) + "...";
    }
}
