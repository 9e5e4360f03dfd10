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

/**
 * An action's {@code <param>} and {@code <argument>} elements, which were meant for Hive's command line.
 *
 * @param refused the first argument that Ladle does not implement. What follows it has not been read
 */
record HiveScriptArguments(
        Map<String, String> variables,
        Map<String, String> settings,
        List<Element> firstScripts,
        Optional<String> database,
        Optional<Element> refused) {
    /** These change only how Hive's clients print. */
    private static final Pattern DISPLAY = Pattern.compile("(?i)-[vs]|--?(verbose|silent|color|showHeader|showWarnings"
            + "|showNestedErrs|showElapsedTime|showDbInPrompt|headerInterval|outputformat|numberFormat|delimiterForDSV"
            + "|nullemptystring|truncateTable|maxWidth|maxColumnWidth|incremental|fastConnect|autosave)");

    /** @throws DefinitionException for an element that Hive's clients would reject too */
    static HiveScriptArguments of(List<Element> params, List<Element> arguments) {
        Map<String, String> variables = new LinkedHashMap<>();
        Map<String, String> settings = new LinkedHashMap<>();
        List<Element> firstScripts = new ArrayList<>();
        Optional<String> database = Optional.empty();
        Optional<Element> refused = Optional.empty();
        params.forEach(param -> assign(param, variables));
        for (Deque<Element> rest = new ArrayDeque<>(arguments); !rest.isEmpty() && refused.isEmpty(); ) {
            Element argument = rest.remove();
            switch (flag(argument).replaceFirst("^--", "-")) {
                case "-hivevar", "-define", "-d" -> assign(value(argument, rest), variables);
                case "-hiveconf" -> assign(value(argument, rest), settings);
                case "-i" -> firstScripts.add(value(argument, rest));
                case "-database" -> database = Optional.of(value(argument, rest).text());
                default -> refused = isHarmless(argument) ? Optional.empty() : Optional.of(argument);
            }
        }
        return new HiveScriptArguments(variables, settings, firstScripts, database, refused);
    }

    static String flag(Element argument) {
        return argument.text().split("[=\\s]", 2)[0];
    }

    private static boolean isHarmless(Element argument) {
        String flag = flag(argument);
        return flag.isEmpty()
                || DISPLAY.matcher(flag).matches()
                || argument.text().equals("--force=false");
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
