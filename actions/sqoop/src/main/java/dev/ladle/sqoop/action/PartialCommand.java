package dev.ladle.sqoop.action;

import dev.ladle.schema.xml.Element;
import dev.ladle.sqoop.arguments.Argument;
import dev.ladle.sqoop.arguments.CommandParser;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.arguments.FlagToken;
import dev.ladle.sqoop.arguments.OptionsFiles;
import dev.ladle.sqoop.arguments.SqoopCommand;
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
record PartialCommand(SqoopCommand command, boolean allWordsKnown, boolean whole) {
    static final String UNKNOWN = "${...}";

    private static final Pattern EXPRESSION = Pattern.compile("(?<!\\\\)[$#]\\{(?:[^}'\"]++|'[^']*+'|\"[^\"]*+\")*+}");

    /** Empty if not even the tool is known. */
    static Optional<PartialCommand> of(Element body, Map<String, String> configuration) {
        List<Argument> all = new ArrayList<>();
        List<Argument> known = new ActionArguments(PartialCommand::blankOut, words -> {
                    all.clear();
                    all.addAll(words);
                    return known(words);
                })
                .of(body, configuration);
        if (known.isEmpty() && !all.isEmpty()) {
            return Optional.empty();
        }
        boolean allKnown = known.size() == all.size();
        // In a <command>, any variable may hold further words.
        boolean whole =
                allKnown && !blankOut(body.childText("command").orElse("")).contains(UNKNOWN);
        return Optional.of(new PartialCommand(CommandParser.parse(known), allKnown, whole));
    }

    /** The command that a {@code job} saves, or the overrides that it runs with. */
    Optional<PartialCommand> nested() {
        return CommandParser.parseNested(command)
                .map(nested -> new PartialCommand(nested, allWordsKnown, whole && command.has(Flag.CREATE)));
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
        if (flag == Flag.MAP_COLUMN_JAVA || flag == Flag.COMPRESSION_CODEC || flag == Flag.TABLE_HINTS) {
            return command.without(flag);
        }
        return switch (flag.operand()) {
            case NUMBER, CHAR -> command.with(flag, "1");
            case URL -> command.with(flag, value.startsWith("jdbc:") ? value : "jdbc:" + UNKNOWN);
            case SQL -> command.with(flag, value + " $CONDITIONS");
            case BOOLEAN, INCREMENTAL_MODE, UPDATE_POLICY ->
                command.with(flag, flag.operand().choices().get(0));
            case CLASS -> flag == Flag.CLASS_NAME || flag == Flag.DRIVER ? command : command.without(flag);
            default -> command;
        };
    }

    private static String blankOut(String text) {
        return EXPRESSION.matcher(text).replaceAll(Matcher.quoteReplacement(UNKNOWN));
    }

    private static boolean creates(List<Argument> words) {
        return words.stream()
                .flatMap(word -> FlagToken.of(word.text()).stream())
                .anyMatch(spelling -> spelling.flag() == Flag.CREATE);
    }

    /** Leaves out each unknown word that stands where a flag could, with the values that may belong to it. */
    private static List<Argument> known(List<Argument> words) {
        List<Argument> known = new ArrayList<>();
        boolean skipping = false;
        for (int index = 0; index < words.size(); index++) {
            String text = words.get(index).text();
            String before = index == 0 ? "" : words.get(index - 1).text();
            boolean value = FlagToken.of(before).filter(FlagToken::awaitsValue).isPresent()
                    || before.matches("--?(conf|fs|jt|libjars|files|archives)");
            boolean unknownDefinition = text.equals("-D")
                    && index + 1 < words.size()
                    && words.get(index + 1).text().contains(UNKNOWN);
            boolean unknown = text.contains(UNKNOWN) && FlagToken.of(text).isEmpty();
            skipping = !value
                    && (unknown
                            || unknownDefinition
                            || OptionsFiles.isFlag(text)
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
