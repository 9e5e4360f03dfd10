package dev.ladle.transfer.work;

import dev.ladle.engine.run.DaemonThreadFactory;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs pieces of work on threads of this process. */
public final class ParallelWork {
    private ParallelWork() {}

    /** Returns the results in their order. It waits for all the work, also after a failure, since that may share a resource. */
    public static <T> List<T> run(List<UserErrors.FileWork<T>> pieces, int threads, String threadName)
            throws IOException {
        ExecutorService pool = Executors.newFixedThreadPool(threads, DaemonThreadFactory.daemons(threadName));
        try {
            List<CompletableFuture<T>> results = pieces.stream()
                    .map(piece -> CompletableFuture.supplyAsync(() -> resultOf(piece), pool))
                    .toList();
            CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new))
                    .join();
            return results.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException e) {
            if (e.getCause() instanceof IOException unreadable) {
                throw unreadable;
            } else if (e.getCause() instanceof Error fatal) {
                throw fatal;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            pool.shutdown();
        }
    }

    private static <T> T resultOf(UserErrors.FileWork<T> piece) {
        try {
            return piece.run();
        } catch (IOException e) {
            throw new CompletionException(e);
        }
    }
}
