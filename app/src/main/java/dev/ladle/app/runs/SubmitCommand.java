package dev.ladle.app.runs;

import dev.ladle.app.terminal.ApplicationOptions;
import dev.ladle.app.terminal.CliInvocation;
import dev.ladle.engine.Engine;
import dev.ladle.metastore.runs.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "submit",
        description = {
            "Hand a workflow, coordinator or bundle to the server, and print its id.",
            "It goes through the metastore, so it needs no address or token."
        },
        footerHeading = "%nExample:%n",
        footer = "  ladle submit nightly/job.properties")
public final class SubmitCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(700);

    private final CliInvocation invocation;

    @Mixin
    private ApplicationOptions application = new ApplicationOptions();

    @Option(names = "--json", description = "Print the run as one JSON object.")
    private boolean json;

    public SubmitCommand(CliInvocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() throws InterruptedException {
        Engine ladle = invocation.ladle();
        Run run = ladle.submit(application.request());

        Instant deadline = Instant.now().plus(PATIENCE);
        while (run.abandoned() && Instant.now().isBefore(deadline)) {
            Thread.sleep(PAUSE.toMillis());
            run = ladle.runStore().get(run.id());
        }
        if (json) {
            invocation.print(RunJson.of(run));
        } else {
            invocation.out().println(run.id());
        }
        if (run.abandoned()) {
            invocation
                    .err()
                    .println(
                            "No server has taken it yet. It is stored, and starts once 'ladle server' runs on this metastore.");
        }
        return 0;
    }
}
