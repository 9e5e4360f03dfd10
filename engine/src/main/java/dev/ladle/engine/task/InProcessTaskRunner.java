package dev.ladle.engine.task;

import dev.ladle.engine.error.FailureMessages;
import dev.ladle.engine.error.LadleException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs tasks on threads of this process. */
public record InProcessTaskRunner(TaskRunnerEnvironment environment) implements TaskRunner {

    @Override
    public List<String> run(TaskJob job) {
        Cancellation stop = new Cancellation();
        AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();
        ExecutorService threads =
                Executors.newFixedThreadPool(Math.max(1, job.parallelism()), work -> new Thread(work, "ladle-task"));
        List<String> results;
        try (Cancellation.Registration ignored = environment.cancellation().onRequest(stop::request)) {
            List<CompletableFuture<String>> tasks = job.inputs().stream()
                    .map(input -> CompletableFuture.supplyAsync(() -> attempt(job, input, stop, firstFailure), threads))
                    .toList();
            results = tasks.stream().map(CompletableFuture::join).toList();
        } finally {
            threads.shutdown();
        }
        Throwable failure = firstFailure.get();
        if (failure == null) {
            // Even after a cancellation: a task may have committed something that the caller must record.
            return results;
        }
        environment.cancellation().throwIfRequested();
        throw failure instanceof RuntimeException unchecked
                ? unchecked
                : new LadleException(FailureMessages.message(failure), failure);
    }

    @Override
    public boolean remote() {
        return false;
    }

    private String attempt(
            TaskJob job, String input, Cancellation stop, AtomicReference<@Nullable Throwable> firstFailure) {
        try {
            stop.throwIfRequested();
            Thread.currentThread().setContextClassLoader(environment.classLoader());
            TaskContext context = new TaskContext(
                    "local-" + UUID.randomUUID(),
                    environment.workingDirectory(),
                    environment.jars(),
                    environment.classLoader(),
                    environment.hadoop(),
                    environment.monitor(),
                    stop);
            return job.task().getConstructor().newInstance().run(input, context);
        } catch (Exception | Error e) {
            firstFailure.compareAndSet(null, e);
            stop.request();
            return "";
        }
    }
}
