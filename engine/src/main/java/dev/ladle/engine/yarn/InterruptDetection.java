package dev.ladle.engine.yarn;

import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.Objects;
import java.util.stream.Stream;

/** Hadoop's clients turn an interrupt into a failed call, and do not always keep the thread's flag. */
final class InterruptDetection {
    private InterruptDetection() {}

    static boolean caused(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof InterruptedException
                        || cause instanceof ClosedByInterruptException
                        // Its subclasses are time-outs.
                        || cause.getClass() == InterruptedIOException.class);
    }
}
