package dev.ladle.hive.action;

import static java.util.stream.Collectors.joining;

import java.util.Locale;

/**
 * One statement of a script, without its comments and its semicolon.
 *
 * @param script how messages name the script
 * @param line where the text starts. The text has as many line ends as it has in the script
 */
record HiveScriptStatement(String script, int line, String text) {
    private static final int SHOWN_LINES = 20;
    private static final int SHOWN_WIDTH = 200;

    /** The first word, in lower case. */
    String verb() {
        return text.split("\\s", 2)[0].toLowerCase(Locale.ROOT);
    }

    /** What follows the first word. */
    String operand() {
        return text.replaceFirst("^\\S+\\s*", "");
    }

    /** Names a line of the text, counted from 1, by its place in the script. */
    String place(int ownLine) {
        return script + ":" + (line + ownLine - 1);
    }

    /** The start of the text, indented. */
    String shown() {
        long lines = text.lines().count();
        return text.lines()
                        .limit(SHOWN_LINES)
                        // Cut between words, so that no piece of a password escapes the mask.
                        .map(whole -> whole.length() > SHOWN_WIDTH
                                ? whole.substring(0, Math.max(0, whole.lastIndexOf(' ', SHOWN_WIDTH))) + " ..."
                                : whole)
                        .map(part -> "    " + part.stripTrailing())
                        .collect(joining("\n"))
                + (lines > SHOWN_LINES ? "\n    ..." : "");
    }

    /** Leaves the text out, since it may hold a password. */
    @Override
    public String toString() {
        return place(1);
    }
}
