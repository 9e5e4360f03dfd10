package dev.ladle.hive.session;

import dev.ladle.engine.error.LadleException;
import java.sql.SQLException;
import java.util.Objects;

/** A statement that Hive refused or failed at, or that it gave no answer to. */
public final class HiveException extends LadleException {
    private static final String TRANSPORT_FAILURE = "TTransportException";

    private final int code;
    private final boolean answered;

    HiveException(SQLException cause) {
        super(answered(cause) ? reason(cause) : "lost the connection to HiveServer2: " + reason(cause), cause);
        this.code = cause.getErrorCode();
        this.answered = answered(cause);
    }

    /** Hive's number for the error, such as 10001 for a missing table; 0 if it gave none. */
    public int code() {
        return code;
    }

    /** False if the connection broke. The statement may then have taken effect, or may still be running. */
    public boolean answered() {
        return answered;
    }

    /** Whether the session is over, because its connection broke or Hive has closed it for lying idle. */
    boolean sessionLost() {
        return !answered || String.valueOf(getMessage()).contains("Invalid SessionHandle");
    }

    /** Hive's message, without the stack trace that it may hold. */
    static String reason(Throwable failure) {
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString())
                .replaceFirst("(?s)\\R\\s+at .*", "")
                .replaceFirst("^Error while \\w+ statement: (FAILED: )?", "")
                .strip();
    }

    /** The SQL state does not tell: Hive uses 08S01 for failed queries too. */
    private static boolean answered(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause.getClass().getSimpleName().equals(TRANSPORT_FAILURE)) {
                return false;
            }
        }
        return true;
    }
}
