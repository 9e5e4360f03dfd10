package dev.ladle.sqoop.arguments;

import dev.ladle.connector.Argument;
import dev.ladle.engine.error.LadleException;

/** A word that the parser cannot take. */
public final class ArgumentException extends LadleException {
    private final transient Argument word;
    private final String problem;

    ArgumentException(Argument word, String problem) {
        super(word.place() + ": " + problem);
        this.word = word;
        this.problem = problem;
    }

    public Argument word() {
        return word;
    }

    /** The message without the word's place. */
    public String problem() {
        return problem;
    }
}
