package dev.ladle.engine.yarn;

import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Bounds calls to Hadoop's clients, which retry for many minutes and have no single setting against it. */
final class TimeLimitedCall {
    private TimeLimitedCall() {}

    /** An interrupt does not cut the call short, so it also serves for clearing up after one. */
    static <T> T call(Duration limit, Callable<T> call) throws IOException {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread caller = new Thread(
                () -> {
                    try {
                        result.complete(call.call());
                    } catch (Throwable e) {
                        result.completeExceptionally(e);
                    }
                },
                "ladle-cluster-call");
        caller.setDaemon(true);
        caller.start();
        try {
            return result.orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS).join();
        } catch (CompletionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            if (cause instanceof TimeoutException) {
                caller.interrupt();
                throw new IOException("no answer in " + limit.toSeconds() + " s", cause);
            }
            throw new IOException(YarnDiagnostics.of(cause), cause);
        }
    }
}
