package dev.ladle.basic.process;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.Monitor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs a {@link SupervisedCommand}'s script in a shell, here or at the other end of ssh. */
public final class ChildProcess {
    /** Longer than the three seconds that the script gives a command between TERM and KILL. */
    private static final Duration TIME_TO_END = Duration.ofSeconds(10);

    private static final Duration POLL = Duration.ofMillis(100);

    private final Monitor monitor;
    private final Cancellation cancellation;

    public ChildProcess(Monitor monitor, Cancellation cancellation) {
        this.monitor = monitor;
        this.cancellation = cancellation;
    }

    /** Makes the builder's environment the given one. Variables that stay keep their bytes, whatever their encoding. */
    public static ProcessBuilder inEnvironment(ProcessBuilder builder, Map<String, String> environment) {
        Map<String, String> actual = builder.environment();
        actual.keySet().removeIf(name -> !environment.containsKey(name));
        environment.forEach((name, value) -> {
            if (!value.equals(System.getenv(name))) {
                actual.put(name, value);
            }
        });
        return builder;
    }

    /**
     * Waits for the command.
     *
     * @throws CancellationException after ending it and its children, on a cancellation or an interrupt
     */
    public ProcessExit run(ProcessBuilder shell, SupervisedCommand command, OutputCapture capture) throws IOException {
        cancellation.throwIfRequested();
        byte[] script = command.script();
        Process process = shell.start();
        ProcessOutput output = new ProcessOutput(monitor, capture);
        CompletableFuture<Void> read = CompletableFuture.allOf(
                inBackground(() -> output.readStandardOutput(process.getInputStream())),
                inBackground(() -> output.readStandardError(process.getErrorStream())));
        CompletableFuture<Void> sent = inBackground(() -> send(script, process));
        boolean finished = false;
        try {
            finished = await(process);
        } finally {
            if (!finished) {
                end(process, sent);
            }
        }
        // A daemon that left the process group may hold the pipes open for ever.
        read.completeOnTimeout(null, TIME_TO_END.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        if (!finished) {
            throw new CancellationException("killed");
        }
        return output.exit(process.exitValue());
    }

    private boolean await(Process process) {
        try {
            while (!process.waitFor(POLL.toMillis(), TimeUnit.MILLISECONDS)) {
                if (cancellation.requested()) {
                    return false;
                }
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static void send(byte[] script, Process process) {
        try {
            process.getOutputStream().write(script);
            process.getOutputStream().flush();
        } catch (IOException e) {
            // The shell never started. Its status and its standard error say why.
            throw new UncheckedIOException(e);
        }
    }

    /** The script ends the command when its input closes. Force is for a shell that never got that far. */
    private static void end(Process process, CompletableFuture<Void> sent) {
        Process ended = sent.thenRun(() -> closeInput(process))
                .exceptionally(notRunning -> null)
                .thenCompose(closed -> process.onExit())
                .completeOnTimeout(process, TIME_TO_END.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        if (ended.isAlive()) {
            ended.descendants().forEach(ProcessHandle::destroyForcibly);
            ended.toHandle().destroyForcibly();
        }
    }

    private static void closeInput(Process process) {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static CompletableFuture<Void> inBackground(Runnable work) {
        return CompletableFuture.runAsync(work, task -> {
            Thread thread = new Thread(task, "ladle-child");
            thread.setDaemon(true);
            thread.start();
        });
    }
}
