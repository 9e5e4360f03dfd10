package dev.ladle.sqoop.tools;

import dev.ladle.connector.Argument;
import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagGroup;
import dev.ladle.connector.HadoopGenericArguments;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.error.ShellQuoting;
import dev.ladle.sqoop.options.ArgumentSecrets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** An import that has stopped because its rows no longer fit its directory, with the ways in which it can go on. */
final class DriftStop extends LadleException {
    private final String problem;
    private final transient List<Remedy> remedies;

    /**
     * One way to go on.
     *
     * @param purpose completes "To go on"
     * @param flags those to add or change. A saved job keeps its own last value, unless it is to start over
     * @param startsOver whether all rows are to be read again
     */
    record Remedy(String purpose, Map<Flag, String> flags, boolean startsOver) {}

    DriftStop(String problem, List<Remedy> remedies, Throwable cause) {
        this(
                problem,
                remedies,
                advice(remedies, "give the import these flags", remedy -> ShellQuoting.command(words(remedy.flags()))),
                cause);
    }

    private DriftStop(String problem, List<Remedy> remedies, String advice, Throwable cause) {
        super(problem + " Nothing was imported." + advice, cause);
        this.problem = problem;
        this.remedies = remedies;
    }

    /** This stop with the commands for the user who made the given call. */
    DriftStop forCall(ToolInvocation call) {
        SqoopCommand command = call.command();
        Optional<String> rerun =
                call.origin().map(origin -> "\nThen run: ladle rerun " + ShellQuoting.word(origin.runId()));
        String advice;
        if (command.has(Flag.EXEC)) {
            advice = advice(remedies, "change the job", remedy -> jobCommands(call, remedy))
                    + (command.trailing().isEmpty()
                            ? ""
                            : "\nFlags after --exec's own -- outweigh the job's, so change those too.")
                    + rerun.orElse("\nThen run the job again.");
        } else if (rerun.isPresent()) {
            advice = advice(
                            remedies,
                            "give the action these flags",
                            remedy -> ShellQuoting.command(words(remedy.flags())))
                    + rerun.get();
        } else {
            advice = advice(remedies, "run", remedy -> wholeCommand(command, remedy));
        }
        return new DriftStop(problem, remedies, advice, this);
    }

    private static String advice(List<Remedy> remedies, String verb, Function<Remedy, String> command) {
        return remedies.stream()
                .map(remedy -> "\nTo go on " + remedy.purpose() + ", " + verb + ":\n  " + command.apply(remedy))
                .collect(Collectors.joining());
    }

    private static String jobCommands(ToolInvocation call, Remedy remedy) {
        SqoopCommand command = call.command();
        Map<Flag, String> job = new LinkedHashMap<>(Map.of(Flag.UPDATE, command.required(Flag.EXEC)));
        command.text(Flag.META_CONNECT).ifPresent(url -> job.put(Flag.META_CONNECT, url));
        Map<Flag, String> changed = new LinkedHashMap<>(remedy.flags());
        // With another check column, the update itself gives the job its new start.
        boolean newCursor = changed.containsKey(Flag.CHECK_COLUMN);
        if (!newCursor) {
            changed.remove(Flag.LAST_VALUE);
        }
        String update = "sqoop job " + ShellQuoting.command(words(job)) + " -- " + ShellQuoting.command(words(changed));
        if (newCursor || !remedy.startsOver()) {
            return update;
        }
        String cursor = call.jobName(Flag.EXEC).key();
        return update + " && "
                + ShellQuoting.command(List.of(
                        "ladle", "cursors", "set", cursor, remedy.flags().getOrDefault(Flag.LAST_VALUE, "")));
    }

    /** A password that the command held is asked for instead. */
    private static String wholeCommand(SqoopCommand command, Remedy remedy) {
        Map<Flag, String> flags = new LinkedHashMap<>(command.flags());
        if (flags.remove(Flag.PASSWORD) != null) {
            flags.put(Flag.P, "");
        }
        if (remedy.flags().containsKey(Flag.TARGET_DIR)) {
            flags.remove(Flag.WAREHOUSE_DIR);
        }
        flags.putAll(remedy.flags());
        List<String> words = new ArrayList<>(List.of("sqoop", command.tool().toString()));
        HadoopGenericArguments generic = command.generic();
        new TreeMap<>(generic.settings())
                .forEach((name, value) -> words.addAll(List.of("-D", name + "=" + ArgumentSecrets.shown(name, value))));
        generic.configurations().forEach(path -> words.addAll(List.of("-conf", path)));
        generic.jars().forEach(path -> words.addAll(List.of("-libjars", path)));
        generic.files().forEach(path -> words.addAll(List.of("-files", path)));
        generic.archives().forEach(path -> words.addAll(List.of("-archives", path)));
        words.addAll(words(flags));
        return ShellQuoting.command(words);
    }

    private static List<String> words(Map<Flag, String> flags) {
        List<String> words = new ArrayList<>();
        List<String> trailing = new ArrayList<>(List.of("--"));
        flags.forEach((flag, value) -> {
            List<String> place = flag.group().equals(FlagGroup.TRAILING) ? trailing : words;
            place.add(flag.toString());
            if (flag.takesValue()) {
                String shown = ArgumentSecrets.shown(flag, value);
                // The parser strips one pair of quotes, and takes a word with a dash in front for a flag.
                place.add(Argument.unquoted(shown).equals(shown) && !shown.startsWith("-") ? shown : '"' + shown + '"');
            }
        });
        words.addAll(trailing.size() > 1 ? trailing : List.of());
        return words;
    }
}
