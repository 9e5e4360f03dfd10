package dev.ladle.sqoop.arguments;

import dev.ladle.engine.error.LadleException;

/** A command that Sqoop would accept and Ladle cannot run. */
public final class UnsupportedCommandException extends LadleException {
    private final String subject;

    public UnsupportedCommandException(String subject, String message) {
        super(message);
        this.subject = subject;
    }

    /** What a validation summary groups it under. */
    public String subject() {
        return subject;
    }
}
