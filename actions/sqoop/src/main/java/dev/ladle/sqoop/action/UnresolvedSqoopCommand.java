package dev.ladle.sqoop.action;

import dev.ladle.connector.Argument;
import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.schema.xml.Element;
import dev.ladle.sqoop.arguments.ArgumentException;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.FlagToken;
import dev.ladle.sqoop.arguments.OptionsFileExpander;
import dev.ladle.sqoop.arguments.SqoopCommandParser;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What can be known of an action's command before it runs, while expressions and options files are still unread.
 *
 * @param command a value may hold {@link #UNKNOWN}
 * @param allWordsKnown whether no word had to be left out
 * @param whole whether a flag that is absent is really missing
 */
record UnresolvedSqoopCommand(SqoopCommand command, boolean allWordsKnown, boolean whole) {
    static final String UNKNOWN = "${...}";

    private static final Pattern EXPRESSION = Pattern.compile("(?<!\\\\)[$#]\\{(?:[^}'\"]++|'[^']*+'|\"[^\"]*+\")*+}");

    /** Empty if not even the tool is known. */
    static Optional<UnresolvedSqoopCommand> of(
            Element body, Map<String, String> configuration, ConnectorRegistry connectors) {
        List<Argument> all = new ArrayList<>();
        List<Argument> known = new SqoopActionArguments(
                        UnresolvedSqoopCommand::blankOut,
                        words -> {
                            all.clear();
                            all.addAll(words);
                            return known(words, connectors);
                        },
                        connectors)
                .of(body, configuration);
        if (known.isEmpty() && !all.isEmpty()) {
            return Optional.empty();
        }
        boolean allKnown = known.size() == all.size();
        // In a <command>, any variable may hold further words.
        boolean whole =
                allKnown && !blankOut(body.childText("command").orElse("")).contains(UNKNOWN);
        try {
            SqoopCommand command = SqoopCommandParser.parse(known, connectors);
            SqoopCommandParser.parseNested(command, connectors);
            return Optional.of(new UnresolvedSqoopCommand(command, allKnown, whole));
        } catch (ArgumentException e) {
            // The jars are fetched only when the action starts, and a connector in them may know the word.
            if (FlagToken.of(e.word().text(), connectors).isEmpty()
                    && known.stream().anyMatch(word -> word.text().matches("(?s)--?libjars(=.*)?"))) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** The command that a {@code job} saves, or the overrides that it runs with. */
    Optional<UnresolvedSqoopCommand> nested(ConnectorRegistry connectors) {
        return SqoopCommandParser.parseNested(command, connectors)
                .map(nested -> new UnresolvedSqoopCommand(nested, allWordsKnown, whole && command.has(Flag.CREATE)));
    }

    /** The command with a harmless value in place of each unknown one, so that rules find only real faults. */
    SqoopCommand assumed() {
        SqoopCommand assumed = command;
        for (Map.Entry<Flag, String> given : command.flags().entrySet()) {
            if (given.getValue().contains(UNKNOWN)) {
                assumed = assume(assumed, given.getKey(), given.getValue());
            }
        }
        return assumed;
    }

    private static SqoopCommand assume(SqoopCommand command, Flag flag, String value) {
        if (flag.equals(Flag.MAP_COLUMN_JAVA) || flag.equals(Flag.COMPRESSION_CODEC) || flag.equals(Flag.TABLE_HINTS)) {
            return command.without(flag);
        }
        return switch (flag.type()) {
            case NUMBER, CHAR -> command.with(flag, "1");
            case URL -> command.with(flag, value.startsWith("jdbc:") ? value : "jdbc:" + UNKNOWN);
            case SQL -> command.with(flag, value + " $CONDITIONS");
            case BOOLEAN, INCREMENTAL_MODE, UPDATE_POLICY ->
                command.with(flag, flag.type().choices().get(0));
            case CLASS -> flag.equals(Flag.CLASS_NAME) || flag.equals(Flag.DRIVER) ? command : command.without(flag);
            default -> command;
        };
    }

    private static String blankOut(String text) {
        return EXPRESSION.matcher(text).replaceAll(Matcher.quoteReplacement(UNKNOWN));
    }

    private static boolean creates(List<Argument> words) {
        return words.stream()
                .flatMap(word -> FlagToken.of(word.text()).stream())
                .anyMatch(spelling -> spelling.flag().equals(Flag.CREATE));
    }

    /** Leaves out each word with an expression in a flag's position, and the words after it that may be its values. */
    private static List<Argument> known(List<Argument> words, ConnectorRegistry connectors) {
        List<Argument> known = new ArrayList<>();
        boolean skipping = false;
        for (int index = 0; index < words.size(); index++) {
            String text = words.get(index).text();
            String before = index == 0 ? "" : words.get(index - 1).text();
            boolean value = FlagToken.of(before, connectors)
                            .filter(FlagToken::awaitsValue)
                            .isPresent()
                    || before.matches("--?(conf|fs|jt|libjars|files|archives)");
            boolean unknownDefinition = text.equals("-D")
                    && index + 1 < words.size()
                    && words.get(index + 1).text().contains(UNKNOWN);
            boolean unknown =
                    text.contains(UNKNOWN) && FlagToken.of(text, connectors).isEmpty();
            skipping = !value
                    && (unknown
                            || unknownDefinition
                            || OptionsFileExpander.isFlag(text)
                            || (skipping && !text.matches("-\\D.*")));
            boolean toolsPlace = index == 0
                    || (before.equals("--")
                            && creates(known)
                            && known.stream()
                                            .filter(word -> word.text().equals("--"))
                                            .count()
                                    == 1);
            if (skipping && toolsPlace) {
                return known;
            }
            if (!skipping) {
                known.add(words.get(index));
            }
        }
        return known;
    }
}
