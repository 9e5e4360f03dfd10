package dev.ladle.sqoop.arguments;

import dev.ladle.engine.error.LadleException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads words the way Sqoop does. Its errors give a word's place, and never repeat what might be a password. */
public final class CommandParser {
    private final Tool tool;
    private final Deque<Argument> words;
    private final Map<Flag, String> flags = new EnumMap<>(Flag.class);
    private final List<Argument> trailing = new ArrayList<>();
    private Optional<Flag> previous = Optional.empty();

    private CommandParser(Tool tool, List<Argument> words) {
        this.tool = tool;
        this.words = new ArrayDeque<>(words);
    }

    /** Parses words that start with the tool's name. Options files must have been expanded. */
    public static SqoopCommand parse(List<Argument> words) {
        if (words.isEmpty()) {
            throw new LadleException("No tool is named. 'sqoop help' lists them");
        }
        Tool tool = Tool.named(words.get(0).text()).orElseThrow(() -> TypoDiagnosis.unknownTool(words.get(0)));
        return parse(tool, words.subList(1, words.size()));
    }

    /** Parses what follows the tool's name. */
    public static SqoopCommand parse(Tool tool, List<Argument> words) {
        if (!tool.supported()) {
            throw new UnsupportedException("sqoop tool " + tool, "Ladle does not support the " + tool + " tool");
        }
        return new CommandParser(tool, words).command();
    }

    /**
     * What follows the separator of a {@code job} command, without looking at any saved job: the command that it
     * creates, or the overrides for the one that it runs.
     */
    public static Optional<SqoopCommand> parseNested(SqoopCommand job) {
        if (job.has(Flag.CREATE) && !job.trailing().isEmpty()) {
            return Optional.of(parse(job.trailing()));
        }
        return job.has(Flag.EXEC) ? Optional.of(parseOverrides(job.trailing())) : Optional.empty();
    }

    /** The job's tool is unknown, so the first that takes all the flags stands in. Eval asks least of a query. */
    private static SqoopCommand parseOverrides(List<Argument> words) {
        Tool taking = Stream.concat(Stream.of(Tool.EVAL), Stream.of(Tool.values()))
                .filter(tool -> tool.supported() && tool != Tool.JOB)
                .filter(tool -> words.stream()
                        .flatMap(word -> FlagToken.of(word.text()).stream())
                        .allMatch(spelling -> spelling.flag().belongsTo(tool)))
                .findFirst()
                .orElse(Tool.IMPORT);
        return parse(taking, words);
    }

    private SqoopCommand command() {
        GenericArguments generic = GenericParser.take(words);
        if (tool == Tool.HELP) {
            return new SqoopCommand(tool, generic, flags, List.copyOf(words));
        }
        while (!words.isEmpty() && !words.getFirst().isSeparator()) {
            Argument word = words.removeFirst();
            // An unset variable leaves an empty word.
            if (!word.text().isEmpty()) {
                take(word, own(word, false).orElseThrow(() -> TypoDiagnosis.unexpected(word, tool, previous)));
            }
        }
        words.pollFirst();
        while (!words.isEmpty()) {
            Argument word = words.removeFirst();
            if (tool == Tool.JOB) {
                trailing.add(word);
            } else if (!word.isSeparator() && !word.text().isEmpty()) {
                own(word, true).ifPresentOrElse(spelling -> take(word, spelling), () -> trailing.add(word));
            }
        }
        return new SqoopCommand(tool, generic, flags, trailing);
    }

    private Optional<FlagToken> own(Argument word, boolean afterSeparator) {
        return FlagToken.of(word.text())
                .filter(spelling -> spelling.flag().belongsTo(tool))
                .filter(spelling -> (spelling.flag().topic() == FlagGroup.CONNECTOR) == afterSeparator);
    }

    private void take(Argument word, FlagToken spelling) {
        Flag flag = spelling.flag();
        if (!flag.takesValue() && spelling.attached().isPresent()) {
            throw new ArgumentException(word, flag + " takes no value");
        }
        String value = spelling.awaitsValue()
                ? nextValue(word, flag)
                : spelling.attached().orElse("");
        TypoDiagnosis.refusePastedQuotes(word, flag, value);
        flags.putIfAbsent(flag, Argument.unquoted(value));
        previous = Optional.of(flag);
    }

    private String nextValue(Argument word, Flag flag) {
        if (words.isEmpty()
                || words.getFirst().isSeparator()
                || own(words.getFirst(), false).isPresent()) {
            throw new ArgumentException(
                    word, flag + " needs a value. One that looks like a flag is written " + flag + "=VALUE");
        }
        return words.removeFirst().text();
    }
}
