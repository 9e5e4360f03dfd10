package dev.ladle.engine;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Work that goes on on a thread of its own. Any thread may use the handle. */
public sealed class Handle<T> permits RunHandle {
    private final Runnable killer;
    private final CompletableFuture<T> result;

    Handle(Runnable killer, CompletableFuture<T> result) {
        this.killer = killer;
        this.result = result;
    }

    /** Waits for the result, or throws what the work threw. An interrupt leaves the work running. */
    public T await() throws InterruptedException {
        return await(ChronoUnit.FOREVER.getDuration()).orElseThrow();
    }

    /** As {@link #await()}, and empty if the time passes first. The work then goes on. */
    public Optional<T> await(Duration timeout) throws InterruptedException {
        try {
            return Optional.of(result.get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS));
        } catch (TimeoutException e) {
            return Optional.empty();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new CompletionException(e.getCause());
        }
    }

    /** A new future of the result. Cancelling or completing it does not affect the work. */
    public CompletableFuture<T> future() {
        return result.copy();
    }

    /** Asks the work to stop, and returns at once. It does nothing to work that has ended. */
    public void kill() {
        if (!result.isDone()) {
            killer.run();
        }
    }
}
