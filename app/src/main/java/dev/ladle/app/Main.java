package dev.ladle.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.app.terminal.CliInvocation;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.LogManager;

/** What {@code bin/ladle} starts. */
public final class Main {
    private static final Duration TIME_TO_REPORT = Duration.ofSeconds(10);

    private Main() {}

    public static void main(String[] arguments) {
        LibraryPreloader.begin();
        // Drivers log to standard error, where Ladle reports the same faults in its own words.
        LogManager.getLogManager().reset();
        CliInvocation invocation = new CliInvocation(
                System.getenv(),
                new PrintWriter(System.out, true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                Boolean.getBoolean("ladle.terminal"));
        CompletableFuture<Boolean> finished = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            invocation.stop();
            finished.completeOnTimeout(false, TIME_TO_REPORT.toSeconds(), TimeUnit.SECONDS)
                    .join();
        }));
        int exitCode;
        try (invocation) {
            exitCode = LadleRootCommand.execute(invocation, arguments);
        } finally {
            finished.complete(true);
        }
        System.exit(exitCode);
    }
}
