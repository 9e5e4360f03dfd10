package dev.ladle.transfer.format;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.storage.Location;
import java.io.EOFException;

/** A file whose container or compression is broken, or whose storage failed. */
public final class UnreadableFileException extends TransferException {
    public UnreadableFileException(String place, String format, Exception cause) {
        super(place + " cannot be read as " + format + ": " + reason(cause) + ". Is the file whole?", cause);
    }

    /** The failure itself if it is worded for users already. */
    public static TransferException unlessExplained(Location file, String format, Exception failure) {
        return failure instanceof TransferException explained
                ? explained
                : new UnreadableFileException(file.toString(), format, failure);
    }

    private static String reason(Exception cause) {
        if (cause instanceof EOFException || cause.getCause() instanceof EOFException) {
            return "it ends too early";
        }
        // Decoders run into these when a length or an index in the file is wrong, and their messages do not say so.
        boolean badIndex = cause instanceof IndexOutOfBoundsException
                || cause instanceof NegativeArraySizeException
                || cause instanceof NullPointerException
                || cause instanceof ArithmeticException;
        return badIndex || cause.getMessage() == null
                ? "its contents are damaged"
                : cause.getMessage().replaceFirst("[.!]$", "");
    }
}
