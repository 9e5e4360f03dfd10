package dev.ladle.basic.ssh;

import dev.ladle.basic.process.CommandWords;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What an ssh action runs. Its {@code <command>} is a line for the remote shell; its arguments are text.
 *
 * @param line without line ends, which Oozie reads as blanks
 */
record RemoteCommand(String line, List<String> arguments) {
    private static final Pattern QUOTED = Pattern.compile("(?s)'[^']*'|\"[^\"]*\"");
    private static final Pattern ONCE_EXPANDED = Pattern.compile("(?s)~.*|[^'].*[*`].*|\\*.*|(?!').*\\$[A-Za-z_({].*");

    static RemoteCommand of(Element body) {
        List<String> arguments = new ArrayList<>();
        body.children("args").forEach(args -> arguments.addAll(split(args)));
        body.childTexts("arg").forEach(arg -> arguments.add(whole(arg)));
        return new RemoteCommand(line(body.requiredChild("command")), arguments);
    }

    static String line(Element command) {
        if (command.text().isEmpty()) {
            throw new DefinitionException(command.place(), "<command> is empty");
        }
        return command.text().replaceAll("\\R", " ");
    }

    /** Oozie's rule for {@code <args>}: quotes are removed, and then every blank separates, even one that they held. */
    static List<String> split(Element args) {
        return CommandWords.split(args.text(), args.place()).stream()
                .flatMap(Pattern.compile("\\s+")::splitAsStream)
                .filter(word -> !word.isEmpty())
                .toList();
    }

    /** Oozie's rule for {@code <arg>}: one argument, less the quotes round all of it. */
    private static String whole(String arg) {
        return QUOTED.matcher(arg).matches() ? arg.substring(1, arg.length() - 1) : arg;
    }

    /** The arguments that Oozie would have let the remote shell expand. */
    static List<Element> onceExpanded(Element body) {
        return Stream.concat(body.children("args").stream(), body.children("arg").stream())
                .filter(argument -> ONCE_EXPANDED.matcher(argument.text()).matches())
                .toList();
    }

    List<String> words() {
        List<String> words =
                new ArrayList<>(List.of("bash", "-c", arguments.isEmpty() ? line : line + " \"$@\"", "bash"));
        words.addAll(arguments);
        return words;
    }

    @Override
    public String toString() {
        return "remote command";
    }
}
