package dev.ladle.app;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.ladle.app.terminal.Subcommand;
import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagGroup;
import dev.ladle.connector.Tool;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

@Command(
        name = "completion",
        description = "Print a script with which bash or zsh completes the words of ladle and sqoop.",
        footerHeading = "%nExample:%n",
        footer = {"  ladle completion > ~/.ladle-completion", "  echo '. ~/.ladle-completion' >> ~/.bashrc"})
final class ShellCompletionCommand extends Subcommand implements Runnable {

    private final Supplier<CommandLine> ladle;

    /** {@code ladle} gives the command line with all its commands. */
    ShellCompletionCommand(Supplier<CommandLine> ladle) {

        this.ladle = ladle;
    }

    @Override
    public void run() {
        String script = AutoComplete.bash("ladle", ladle.get()) + "\n" + AutoComplete.bash("sqoop", sqoop());
        print(
                JsonNodeFactory.instance.objectNode().put("script", script),
                () -> invocation().out().println(script));
    }

    /** Picocli never parses Sqoop's words. This only describes them to it. */
    private static CommandLine sqoop() {
        CommandSpec sqoop = CommandSpec.create().name("sqoop");
        ConnectorRegistry connectors = ConnectorRegistry.builtIn();
        for (Tool tool : connectors.tools()) {
            CommandSpec spec = CommandSpec.create();
            connectors.flagsOf(tool).stream()
                    .filter(flag -> flag.group().support() == FlagGroup.Support.IMPLEMENTED)
                    .forEach(flag -> spec.addOption(option(flag)));
            sqoop.addSubcommand(tool.toString(), spec);
        }
        return new CommandLine(sqoop);
    }

    private static OptionSpec option(Flag flag) {
        List<String> names = new ArrayList<>(List.of(flag.toString()));
        flag.letter().ifPresent(letter -> names.add("-" + letter));
        OptionSpec.Builder option = OptionSpec.builder(names.toArray(String[]::new))
                .type(flag.takesValue() ? String.class : boolean.class)
                .paramLabel(flag.type().name());
        List<String> choices = flag.type().choices();
        return (choices.isEmpty() ? option : option.completionCandidates(choices)).build();
    }
}
