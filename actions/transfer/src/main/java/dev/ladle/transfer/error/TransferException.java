package dev.ladle.transfer.error;

import dev.ladle.engine.error.LadleException;

/** A failure of a transfer that a user can mend. Dialects, formats and connectors throw it. */
public class TransferException extends LadleException {
    public TransferException(String message) {
        super(message);
    }

    public TransferException(String message, Throwable cause) {
        super(message, cause);
    }
}
