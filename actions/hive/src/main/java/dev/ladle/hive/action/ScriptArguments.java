package dev.ladle.hive.action;

import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** An action's {@code <param>} and {@code <argument>} elements, which were meant for Hive's command line. */
final class ScriptArguments {
    /** These change only how Hive's clients print. */
    private static final Pattern DISPLAY = Pattern.compile("(?i)-[vs]|--?(verbose|silent|color|showHeader|showWarnings"
            + "|showNestedErrs|showElapsedTime|showDbInPrompt|headerInterval|outputformat|numberFormat|delimiterForDSV"
            + "|nullemptystring|truncateTable|maxWidth|maxColumnWidth|incremental|fastConnect|autosave)");

    private final Map<String, String> variables = new LinkedHashMap<>();
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<Element> firstScripts = new ArrayList<>();
    private final List<Element> refused = new ArrayList<>();
    private Optional<String> database = Optional.empty();

    private ScriptArguments() {}

    /** @throws DefinitionException for an element that Hive's clients would reject too */
    static ScriptArguments of(List<Element> params, List<Element> arguments) {
        ScriptArguments read = new ScriptArguments();
        params.forEach(param -> assign(param, read.variables));
        Deque<Element> rest = new ArrayDeque<>(arguments);
        while (!rest.isEmpty() && read.refused.isEmpty()) {
            read.take(rest.remove(), rest);
        }
        return read;
    }

    static String flag(Element argument) {
        return argument.text().split("[=\\s]", 2)[0];
    }

    Map<String, String> variables() {
        return variables;
    }

    Map<String, String> settings() {
        return settings;
    }

    List<Element> firstScripts() {
        return firstScripts;
    }

    Optional<String> database() {
        return database;
    }

    /** The first argument that Ladle does not implement. What follows it has not been read. */
    Optional<Element> refused() {
        return refused.stream().findFirst();
    }

    private void take(Element argument, Deque<Element> rest) {
        String flag = flag(argument);
        switch (flag.replaceFirst("^--", "-")) {
            case "-hivevar", "-define", "-d" -> assign(value(argument, rest), variables);
            case "-hiveconf" -> assign(value(argument, rest), settings);
            case "-i" -> firstScripts.add(value(argument, rest));
            case "-database" -> database = Optional.of(value(argument, rest).text());
            default -> {
                if (!flag.isEmpty()
                        && !DISPLAY.matcher(flag).matches()
                        && !argument.text().equals("--force=false")) {
                    refused.add(argument);
                }
            }
        }
    }

    /** The rest of the flag's own element, or else the next element. */
    private static Element value(Element argument, Deque<Element> rest) {
        String[] parts = argument.text().split("=|\\s+", 2);
        if (parts.length > 1) {
            return new Element(argument.namespace(), argument.name(), Map.of(), parts[1], List.of(), argument.place());
        }
        if (rest.isEmpty()) {
            throw new DefinitionException(argument.place(), parts[0] + " needs a value in the next <argument>");
        }
        return rest.remove();
    }

    private static void assign(Element assignment, Map<String, String> values) {
        String[] parts = assignment.text().split("=", 2);
        if (parts.length < 2 || parts[0].isBlank()) {
            throw new DefinitionException(
                    assignment.place(), "this <" + assignment.name() + "> must be given as NAME=VALUE");
        }
        values.put(parts[0].strip(), parts[1]);
    }
}
