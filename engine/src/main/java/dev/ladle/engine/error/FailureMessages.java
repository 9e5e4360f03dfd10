package dev.ladle.engine.error;

import dev.ladle.metastore.MetastoreException;
import dev.ladle.schema.xml.DefinitionException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Distinguishes the failures that users can fix from bugs, and words them for display. */
public final class FailureMessages {
    /** How Hadoop says that a server does not answer. */
    private static final Pattern UNANSWERED_CALL =
            Pattern.compile("Call From \\S+ to (\\S+) failed on [^:]+: \\S+: ([^;]*); For more details see: +\\S+");

    /** A chain of causes may be cyclic. */
    private static final int MOST_CAUSES = 20;

    private FailureMessages() {}

    public static boolean expected(Throwable failure) {
        return failure instanceof LadleException
                || failure instanceof DefinitionException
                || failure instanceof MetastoreException
                || failure instanceof CancellationException
                || failure instanceof IOException
                || failure instanceof UncheckedIOException
                || lackOfMemory(failure).isPresent();
    }

    /** Libraries and executors wrap an OutOfMemoryError in their own exceptions. */
    private static Optional<Throwable> lackOfMemory(Throwable failure) {
        return Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .filter(OutOfMemoryError.class::isInstance)
                .findFirst();
    }

    /** One message for the user. It may still hold a password. */
    public static String message(Throwable failure) {
        if (failure instanceof UncheckedIOException unchecked) {
            return message(Objects.requireNonNull(unchecked.getCause()));
        }
        if (failure instanceof NoSuchFileException missing) {
            return missing.getFile() + ": no such file or directory";
        }
        if (failure instanceof AccessDeniedException denied) {
            return denied.getFile() + ": permission denied";
        }
        Optional<Throwable> lack = failure instanceof LadleException ? Optional.empty() : lackOfMemory(failure);
        if (lack.isPresent()) {
            return "out of memory (" + lack.get().getMessage() + "). Raise -Xmx in LADLE_OPTS, or use fewer mappers";
        }
        String message = failure.getMessage();
        return expected(failure) && message != null
                ? UNANSWERED_CALL
                        .matcher(message)
                        .replaceFirst("cannot reach the cluster at $1: $2. Check the name node's address,"
                                + " or try the application on this machine with --local-root DIR")
                : "internal error: " + failure;
    }

    public static String trace(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
