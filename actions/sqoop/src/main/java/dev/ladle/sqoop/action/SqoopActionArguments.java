package dev.ladle.sqoop.action;

import dev.ladle.connector.Argument;
import dev.ladle.engine.action.ActionException;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.Settings;
import dev.ladle.schema.text.ShellWordSplitter;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Place;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.SqoopCommandParser;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Turns an action's {@code <command>} or {@code <arg>} elements into words.
 *
 * @param text applied to each element's text before it is split
 * @param expansion applied to the words, as options files are
 */
record SqoopActionArguments(
        UnaryOperator<String> text, UnaryOperator<List<Argument>> expansion, ConnectorRegistry connectors) {
    private static final String SHELLSPLITTER = "oozie.action.sqoop.shellsplitter";

    static Place place(Element body) {
        return body.child("command").orElse(body).place();
    }

    List<Argument> of(Element body, Map<String, String> configuration) {
        Optional<String> command = body.childText("command").map(text);
        if (command.isEmpty()) {
            return finish(body.children("arg").stream()
                    .map(arg -> new Argument(text.apply(arg.text()), arg.place().toString()))
                    .toList());
        }
        Element element = body.requiredChild("command");
        if (new Settings(configuration).flag(SHELLSPLITTER, false)) {
            return finish(placed(splitAsShellsplitter(command.get()), element));
        }
        return asOozieSplits(command.get(), element)
                .orElseGet(() -> finish(placed(splitAsPasted(command.get()), element)));
    }

    /**
     * Empty if Sqoop would reject the words. Only then is the text split another way, so commands that worked keep
     * their meaning.
     */
    private Optional<List<Argument>> asOozieSplits(String command, Element element) {
        List<String> split = splitOnSpaces(command);
        // The parser would accept a name with a line end attached, but no such table or directory exists.
        if (split.stream().anyMatch(word -> word.length() > 1 && !word.equals(word.strip()))) {
            return Optional.empty();
        }
        try {
            List<Argument> words = finish(placed(split, element));
            if (!words.isEmpty()) {
                SqoopCommandParser.parseNested(SqoopCommandParser.parse(words, connectors), connectors);
            }
            return Optional.of(words);
        } catch (LadleException e) {
            return Optional.empty();
        }
    }

    private List<Argument> finish(List<Argument> words) {
        boolean launcher = words.size() > 1 && words.get(0).text().equalsIgnoreCase("sqoop");
        return expansion.apply(launcher ? words.subList(1, words.size()) : words);
    }

    private static List<Argument> placed(List<String> words, Element command) {
        return Argument.numbered(words).stream()
                .map(word -> new Argument(word.text(), command.place() + ", " + word.place()))
                .toList();
    }

    /** Oozie's default: only the space character separates, and nothing quotes. */
    private static List<String> splitOnSpaces(String text) {
        return Arrays.stream(text.strip().split(" "))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    /** Oozie's {@code shellsplitter}: a backslash escapes any character, except between single quotes. */
    private static List<String> splitAsShellsplitter(String text) {
        return split(text, (quote, next) -> true);
    }

    /**
     * For a command that was pasted from a script. Continued lines are joined. A backslash escapes only what needs it,
     * so {@code \t} and {@code \\N} outside quotes mean the same as with Oozie's own splitting.
     */
    private static List<String> splitAsPasted(String text) {
        return split(
                text.replaceAll("(?<=\\s)\\\\[ \\t]*\\R", " "),
                (quote, next) -> "\"$`".indexOf(next) >= 0 || next == (quote == 0 ? '\'' : '\\'));
    }

    private static List<String> split(String text, ShellWordSplitter.Escaping escaping) {
        return ShellWordSplitter.split(
                text,
                escaping,
                quote ->
                        new ActionException("SQOOP002", "<command> opens a " + quote + " quote and does not close it"));
    }
}
