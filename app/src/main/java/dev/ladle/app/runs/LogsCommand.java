package dev.ladle.app.runs;

import dev.ladle.app.terminal.CliInvocation;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.runs.Run;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "logs",
        description = "Print the logs of a run's attempts, and of the runs that it started.",
        footerHeading = "%nExamples:%n",
        footer = {"  ladle logs 12", "  ladle logs 12 export"})
public final class LogsCommand implements Callable<Integer> {
    private final CliInvocation invocation;

    @Mixin
    private RunIdParameter id = new RunIdParameter();

    @Parameters(index = "1", arity = "0..1", paramLabel = "NODE", description = "Only this step.")
    private @Nullable String node;

    public LogsCommand(CliInvocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        Run run = invocation.ladle().runStore().get(id.value());
        RunLogReader log = new RunLogReader(invocation.ladle(), (runId, line) -> line, invocation.out()::println);
        if (node == null) {
            log.print(run);
        } else if (!log.print(run, node)) {

            throw new LadleException("run " + run.id() + " has not come to a step " + node + ". 'ladle show "
                    + id.value() + "' lists its steps");
        }

        return 0;
    }
}
