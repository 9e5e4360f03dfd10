package dev.ladle.engine.error;

/**
 * A failure that a user or operator can fix. Its message stands alone: the place, the cause, then what to do. It is
 * shown without a stack trace.
 */
public class LadleException extends RuntimeException {
    public LadleException(String message) {
        super(message);
    }

    public LadleException(String message, Throwable cause) {
        super(message, cause);
    }
}
