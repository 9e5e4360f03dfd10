package dev.ladle.metastore.access;

import java.time.Instant;

/**
 * A change that somebody made.
 *
 * @param caller the name of the token that was used
 * @param action a verb, such as {@code kill}
 * @param subject a run's id, or the name of whatever else was changed
 * @param detail how it was asked for, without any property's value; may be empty
 */
public record AuditEntry(Instant time, String caller, String action, String subject, String detail) {
    /** The caller of a change made on the machine itself. No token's name holds a colon. */
    public static String localCaller() {
        return "os:" + System.getProperty("user.name");
    }

    public static AuditEntry local(Instant time, String action, String subject, String detail) {
        return new AuditEntry(time, localCaller(), action, subject, detail);
    }
}
