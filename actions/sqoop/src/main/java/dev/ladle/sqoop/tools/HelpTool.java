package dev.ladle.sqoop.tools;

import dev.ladle.sqoop.arguments.Argument;
import dev.ladle.sqoop.arguments.CommandParser;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.arguments.FlagGroup;
import dev.ladle.sqoop.arguments.Tool;
import dev.ladle.sqoop.console.UserConsole;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** {@code help} and {@code version}, which need nothing but a console. */
final class HelpTool {
    private static final String ROW = "  %-43s %s";

    private final UserConsole console;

    HelpTool(UserConsole console) {
        this.console = console;
    }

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
            describe(CommandParser.parse(topic.subList(0, 1)).tool());
        }
    }

    private void overview() {
        console.println("usage: sqoop TOOL [GENERIC ARGUMENTS] [FLAGS]");
        console.println("");
        Arrays.stream(Tool.values())
                .filter(Tool::supported)
                .forEach(tool -> console.println("  %-18s %s".formatted(tool, tool.summary())));
        console.println("");
        console.println("'sqoop help TOOL' lists a tool's flags. For example:");
        console.println("  " + example(Tool.IMPORT));
    }

    void describe(Tool tool) {
        console.println("usage: sqoop " + tool + " [GENERIC ARGUMENTS] [FLAGS]");
        console.println("");
        console.println(tool.summary() + ". For example:");
        console.println("  " + example(tool));
        for (FlagGroup topic : FlagGroup.values()) {
            List<Flag> flags =
                    Flag.of(tool).stream().filter(flag -> flag.topic() == topic).toList();
            if (!flags.isEmpty()) {
                console.println("");
                section(topic, flags);
            }
        }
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

    private void section(FlagGroup topic, List<Flag> flags) {
        if (topic.support() == FlagGroup.Support.REFUSED) {
            console.println("Not supported (" + topic.title() + "): "
                    + flags.stream().map(Flag::toString).collect(Collectors.joining(" ")));
            return;
        }
        console.println(topic.title() + ":");
        flags.forEach(flag -> row(flag.synopsis(), flag.summary()));
    }

    private void row(String term, String meaning) {
        console.println(ROW.formatted(term, meaning));
    }

    private static String example(Tool tool) {
        String login = " --connect jdbc:postgresql://db/shop --username etl -P";
        return "sqoop " + tool
                + switch (tool) {
                    case IMPORT -> login + " --table orders --target-dir landing/orders";
                    case IMPORT_ALL_TABLES -> login + " --warehouse-dir landing";
                    case EXPORT -> login + " --table totals --export-dir reports/totals";
                    case CQL_IMPORT, CQL_EXPORT ->
                        login + " --table orders --cassandra-keyspace shop --cassandra-table orders";
                    case EVAL -> login + " --query 'SELECT count(*) FROM orders'";
                    case CREATE_HIVE_TABLE -> login + " --table orders --hive-table shop.orders";
                    case CODEGEN -> login + " --table orders --bindir classes";
                    case LIST_DATABASES, LIST_TABLES -> login;
                    case JOB ->
                        " --create orders -- import" + login + " --table orders --incremental append --check-column id";
                    case MERGE ->
                        " --new-data new --onto old --target-dir merged --merge-key id"
                                + " --jar-file classes/orders.jar --class-name orders";
                    case HELP -> " import";
                    default -> "";
                };
    }
}
