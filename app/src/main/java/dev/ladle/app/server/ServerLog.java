package dev.ladle.app.server;

import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.engine.run.RunListener;
import dev.ladle.metastore.runs.Run;
import java.time.Clock;
import java.util.function.Consumer;

/** The server's own log: a line for each run that starts or ends. What actions say is in their own logs. */
record ServerLog(Consumer<String> lines, Clock clock) implements RunListener {
    @Override
    public void runStarted(Run run) {
        write(run, "runs");
    }

    @Override
    public void runEnded(Run run) {
        write(
                run,
                run.status().ended()
                        ? run.status() + run.error().map(": "::concat).orElse("")
                        : "is left for the next server");
    }

    void write(String line) {
        lines.accept(TerminalFormat.time(clock.instant()) + " "
                + TerminalFormat.printable(line).replace('\n', ' '));
    }

    private void write(Run run, String news) {
        write(run.id() + " " + run.name() + " " + news);
    }
}
