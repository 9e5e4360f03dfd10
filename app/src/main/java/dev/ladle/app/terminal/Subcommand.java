package dev.ladle.app.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.engine.Engine;
import dev.ladle.engine.error.LadleException;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.ScopeType;

/** A command below {@code ladle}, from which it gets its streams and its engine. */
@Command(footerHeading = "%nExamples:%n")
public abstract class Subcommand {
    @ParentCommand
    private @Nullable Supplier<CliInvocation> ladleCommand;

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print the result as JSON.")
    private boolean json;

    /** If so, a command that has a result prints one JSON value, and nothing else, to standard output. */
    protected final boolean wantsJson() {
        return json;
    }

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

    /** Prints a result in the form that the user wants. */
    protected final void print(JsonNode result, Runnable asText) {
        if (json) {
            invocation().print(result);
        } else {
            asText.run();
        }
    }

    protected static void requireLimit(int limit) {
        if (limit < 1) {
            throw new LadleException("--limit must be 1 or more");
        }
    }
}
