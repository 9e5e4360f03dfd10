package dev.ladle.connector;

import dev.ladle.engine.error.LadleException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A parsed command line. Its flags are the tool's own; they have not been checked against each other.
 *
 * @param flags a flag that takes no value has the empty text
 * @param trailing what follows a lone {@code --}: for {@code job} another command's words, for other tools the
 *     arguments that Ladle does not know
 */
public record SqoopCommand(
        Tool tool, HadoopGenericArguments generic, Map<Flag, String> flags, List<Argument> trailing) {
    private static final int DEFAULT_MAPPERS = 4;

    public SqoopCommand {
        flags = Collections.unmodifiableMap(new LinkedHashMap<>(flags));
        trailing = List.copyOf(trailing);
    }

    public boolean runs(Tool other) {
        return tool.equals(other);
    }

    public boolean has(Flag flag) {
        return flags.containsKey(flag);
    }

    public Optional<String> text(Flag flag) {
        return Optional.ofNullable(flags.get(flag));
    }

    /** A flag's value, unless it is blank. */
    public Optional<String> filled(Flag flag) {
        return text(flag).filter(value -> !value.isBlank());
    }

    public String required(Flag flag) {
        return text(flag).orElseThrow(() -> new LadleException(tool + " needs " + flag));
    }

    public OptionalLong number(Flag flag) {
        return text(flag).stream()
                .mapToLong(text -> Long.parseLong(text.strip()))
                .findFirst();
    }

    /** A comma-separated value's items. An absent flag has none. */
    public List<String> list(Flag flag) {
        return items(text(flag).orElse(""));
    }

    /** Whether a flag that takes one of a few words has this one, in any case. */
    public boolean chooses(Flag flag, String choice) {
        return text(flag).orElse("").strip().equalsIgnoreCase(choice);
    }

    /** The number of tasks. Sqoop takes {@code -m 0} for one. */
    public int mappers() {
        return (int) Math.max(
                1, number(Flag.NUM_MAPPERS).orElse(number(Flag.MAX_READERS).orElse(DEFAULT_MAPPERS)));
    }

    public SqoopCommand with(Flag flag, String value) {
        Map<Flag, String> changed = new LinkedHashMap<>(flags);
        changed.put(flag, value);
        return new SqoopCommand(tool, generic, changed, trailing);
    }

    public SqoopCommand without(Flag... removed) {
        Map<Flag, String> changed = new LinkedHashMap<>(flags);
        changed.keySet().removeAll(List.of(removed));
        return new SqoopCommand(tool, generic, changed, trailing);
    }

    public SqoopCommand withGeneric(HadoopGenericArguments replacement) {
        return new SqoopCommand(tool, replacement, flags, trailing);
    }

    /** Words that parse back to this command, passwords included. */
    public List<String> words() {
        List<String> words = new ArrayList<>(List.of(tool.toString()));
        List<String> after = new ArrayList<>();
        words.addAll(generic.words());
        // The parser strips one pair of quotes, so adding a pair keeps every value as it is.
        flags.forEach((flag, value) -> (flag.group().equals(FlagGroup.TRAILING) ? after : words)
                .add(flag.takesValue() ? flag + "=\"" + value + "\"" : flag.toString()));
        trailing.forEach(word -> after.add(word.text()));
        if (!after.isEmpty()) {
            words.add("--");
            words.addAll(after);
        }
        return words;
    }

    public static List<String> items(String commaSeparated) {
        return Arrays.stream(commaSeparated.split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    @Override
    public String toString() {
        return tool + " " + flags.keySet();
    }
}
