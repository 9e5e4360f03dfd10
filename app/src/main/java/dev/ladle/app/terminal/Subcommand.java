package dev.ladle.app.terminal;

import dev.ladle.engine.Engine;
import dev.ladle.engine.error.LadleException;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

/** A command below {@code ladle}, from which it gets its streams and its engine. */
@Command(footerHeading = "%nExamples:%n")
public abstract class Subcommand {
    @ParentCommand
    private @Nullable Supplier<CliInvocation> ladleCommand;

    protected final CliInvocation invocation() {
        return Objects.requireNonNull(ladleCommand).get();
    }

    protected final Engine ladle() {
        return invocation().ladle();
    }

    /** Prints a line of the result, without control characters. */
    protected final void println(String line) {
        invocation().out().println(TerminalFormat.printable(line));
    }

    /** Prints a remark for the user, which is no part of the result. */
    protected final void remark(String line) {
        invocation().err().println(TerminalFormat.printable(line));
    }

    protected final void print(TextTable table) {
        table.print(invocation().out());
    }

    protected static void requireLimit(int limit) {
        if (limit < 1) {
            throw new LadleException("--limit must be 1 or more");
        }
    }
}
