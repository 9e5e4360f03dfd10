package dev.ladle.app.runs;

import dev.ladle.app.terminal.CliInvocation;
import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.engine.error.LadleException;
import java.time.Duration;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "purge",
        description = "Delete old runs and their logs. Saved jobs and cursors stay.",
        footerHeading = "%nExample:%n",
        footer = "  ladle purge --older-than 90")
public final class PurgeCommand implements Runnable {
    private final CliInvocation invocation;

    @Option(
            names = "--older-than",
            required = true,
            paramLabel = "DAYS",
            description = "Delete the runs that ended more than DAYS days ago.")
    private int days;

    public PurgeCommand(CliInvocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        if (days < 0) {
            throw new LadleException("--older-than cannot be negative");
        }
        int purged = invocation.ladle().purge(Instant.now().minus(Duration.ofDays(days)));
        invocation.out().println("Deleted " + TerminalFormat.count(purged, "run") + ".");
    }
}
