package dev.ladle.sqoop.action;

import dev.ladle.engine.action.ActionException;
import dev.ladle.schema.text.ShellWords;
import java.util.Arrays;
import java.util.List;

/** The ways in which the text of a {@code <command>} becomes words. */
final class CommandTokenizer {
    private CommandTokenizer() {}

    /** Oozie's default: only the space character separates, and nothing quotes. */
    static List<String> splitOnSpaces(String text) {
        return Arrays.stream(text.strip().split(" "))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    /** Oozie's {@code shellsplitter}: a backslash escapes any character, except between single quotes. */
    static List<String> splitAsShellsplitter(String text) {
        return split(text, (quote, next) -> true);
    }

    /**
     * For a command that was pasted from a script. Continued lines are joined. A backslash escapes only what needs it,
     * so {@code \t} and {@code \\N} outside quotes mean what they do in a command that needs no second look.
     */
    static List<String> splitAsPasted(String text) {
        return split(
                text.replaceAll("(?<=\\s)\\\\[ \\t]*\\R", " "),
                (quote, next) -> "\"$`".indexOf(next) >= 0 || next == (quote == 0 ? '\'' : '\\'));
    }

    private static List<String> split(String text, ShellWords.Escaping escaping) {
        return ShellWords.split(
                text,
                escaping,
                quote ->
                        new ActionException("SQOOP002", "<command> opens a " + quote + " quote and does not close it"));
    }
}
