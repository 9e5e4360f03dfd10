package dev.ladle.sqoop.tools;

import dev.ladle.connector.Argument;
import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagGroup;
import dev.ladle.connector.Tool;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.SqoopCommandParser;
import dev.ladle.sqoop.options.UserConsole;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** {@code help} and {@code version}, which need nothing but a console. */
record HelpTool(UserConsole console, ConnectorRegistry connectors) {
    private static final String ROW = "  %-43s %s";

    /** Scripts look for Sqoop's own first line. */
    void version() {
        console.println("Sqoop 1.4.7");
        console.println("as implemented by Ladle "
                + Objects.requireNonNullElse(HelpTool.class.getPackage().getImplementationVersion(), "(unpackaged)"));
    }

    void help(List<Argument> topic) {
        if (topic.isEmpty()) {
            overview();
        } else {
            describe(SqoopCommandParser.parse(topic.subList(0, 1), connectors).tool());
        }
    }

    private void overview() {
        console.println("usage: sqoop TOOL [GENERIC ARGUMENTS] [FLAGS]");
        console.println("");
        connectors.tools().forEach(tool -> console.println("  %-18s %s".formatted(tool, tool.summary())));
        console.println("");
        console.println("'sqoop help TOOL' lists a tool's flags. For example:");
        console.println("  " + example(Tool.IMPORT));
    }

    void describe(Tool tool) {
        console.println("usage: sqoop " + tool + " [GENERIC ARGUMENTS] [FLAGS]");
        console.println("");
        console.println(tool.summary() + ". For example:");
        console.println("  " + example(tool));
        connectors.flagsOf(tool).stream()
                .collect(Collectors.groupingBy(Flag::group, LinkedHashMap::new, Collectors.toList()))
                .forEach(this::section);
        console.println("");
        console.println("Generic arguments, straight after the tool's name:");
        row("-D NAME=VALUE", "A setting for Ladle, Sqoop or Hadoop");
        row("-conf FILE", "Settings in Hadoop's XML form");
        row("-fs URI", "The file system of paths that name none");
        row("-jt local|HOST:PORT", "Run on this machine, or under this resource manager");
        row("-libjars LIST", "Jars to add, such as a JDBC driver");
        row("-files LIST, -archives LIST", "Files that tasks on a cluster find in their directory");
        console.println("");
        console.println("Anywhere:");
        row("--options-file FILE", "Take more arguments from a file, one to a line");
    }

    private void section(FlagGroup group, List<Flag> flags) {
        console.println("");
        if (group.support() == FlagGroup.Support.REFUSED) {
            console.println("Not supported (" + group.title() + "): "
                    + flags.stream().map(Flag::toString).collect(Collectors.joining(" ")));
            return;
        }
        console.println(group.title() + ":");
        flags.forEach(flag -> row(flag.synopsis(), flag.summary()));
    }

    private void row(String term, String meaning) {
        console.println(ROW.formatted(term, meaning));
    }

    private static String example(Tool tool) {
        return ("sqoop " + tool + " " + tool.example()).strip();
    }
}
