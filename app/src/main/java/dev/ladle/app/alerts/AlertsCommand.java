package dev.ladle.app.alerts;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.ladle.app.terminal.Subcommand;
import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.app.terminal.TextTable;
import dev.ladle.engine.alerts.Alerts;
import dev.ladle.engine.alerts.Channel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

@Command(
        name = "alerts",
        description = "List or send the alerts that wait, or try their channels.",
        footer = {"  ladle alerts test", "  ladle alerts list --json"})
public final class AlertsCommand extends Subcommand implements Callable<Integer> {
    @Option(
            names = "--limit",
            scope = ScopeType.INHERIT,
            paramLabel = "N",
            description = "List at most so many, oldest first. Default: 100.")
    private int limit = 100;

    @Override
    public Integer call() {
        return list();
    }

    @Command(name = "list", description = "List the alerts and notifications that are not delivered yet, and why.")
    int list() {
        printUndelivered();
        return 0;
    }

    @Command(name = "send", description = "Send all that waits now, digests too. Exit 1 if any is left.")
    int send() {
        requireLimit(limit);
        alerts().sendNow();
        return printUndelivered().isEmpty() ? 0 : 1;
    }

    @Command(name = "test", description = "Send a test alert through each channel. Exit 1 if any fails.")
    int test() {
        Map<Channel, Optional<String>> errors = alerts().test();
        if (wantsJson()) {
            ArrayNode results = JsonNodeFactory.instance.arrayNode();
            errors.forEach((channel, error) -> results.addObject()
                    .put("channel", channel.label())
                    .put("sent", error.isEmpty())
                    .put("error", error.orElse(null)));
            invocation().print(results);
        } else {
            errors.forEach((channel, error) -> println(channel.label() + ": " + error.orElse("sent")));
        }
        return errors.values().stream().allMatch(Optional::isEmpty) ? 0 : 1;
    }

    private List<Alerts.Undelivered> printUndelivered() {
        requireLimit(limit);
        List<Alerts.Undelivered> waiting = alerts().undelivered(limit);
        if (wantsJson()) {
            ArrayNode messages = JsonNodeFactory.instance.arrayNode();
            waiting.forEach(message -> messages.addObject()
                    .put("created", message.created().toString())
                    .put("receiver", message.receiver())
                    .put("summary", message.summary())
                    .put("nextTry", message.nextTry().toString())
                    .put("failures", message.failures())
                    .put("error", message.error().orElse(null)));
            invocation().print(messages);
            return waiting;
        }
        TextTable table = new TextTable("CREATED", "RECEIVER", "NEXT TRY", "MESSAGE");
        waiting.forEach(message -> table.add(
                TerminalFormat.time(message.created()),
                message.receiver(),
                TerminalFormat.time(message.nextTry()),
                message.summary()));
        print(table);
        waiting.stream()
                .flatMap(message -> message.error().map((message.receiver() + ": ")::concat).stream())
                .distinct()
                .forEach(this::println);
        if (waiting.isEmpty()) {
            remark("No alert or notification waits.");
        }
        return waiting;
    }

    private Alerts alerts() {
        return ladle().installation().alerts();
    }
}
