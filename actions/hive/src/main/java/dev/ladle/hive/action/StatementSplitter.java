package dev.ladle.hive.action;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a script at the semicolons that stand outside strings, quoted names and comments. */
final class StatementSplitter {
    /** These take paths and free text, where a slash and a star open no comment. */
    private static final Pattern COMMAND =
            Pattern.compile("(?i)(set|reset|dfs|add|list|source|delete\\s+(jar|file|archive)s?)\\s");

    private final String script;
    private final String text;
    private final List<HiveScriptStatement> statements = new ArrayList<>();
    private final StringBuilder current = new StringBuilder();
    private int at;
    private int line = 1;
    private int firstLine;
    private boolean command;
    private boolean lineStart = true;

    private StatementSplitter(String script, String text) {
        this.script = script;
        this.text = text.replaceAll("\r\n?", "\n");
    }

    static List<HiveScriptStatement> split(String script, String text) {
        StatementSplitter splitter = new StatementSplitter(script, text);
        while (splitter.at < splitter.text.length()) {
            splitter.step();
        }
        splitter.endStatement();
        return List.copyOf(splitter.statements);
    }

    private void step() {
        char next = text.charAt(at);
        if (text.startsWith("--", at) || (next == '#' && lineStart)) {
            at = endOfLine();
        } else if (text.startsWith("/*", at) && !command) {
            blockComment();
        } else if (next == '!' && current.isEmpty()) {
            clientCommand();
        } else if (next == '\'' || next == '"' || next == '`') {
            quoted(next);
        } else if (text.startsWith("\\;", at)) {
            at++;
            keep(at + 1);
        } else if (next == ';') {
            at++;
            endStatement();
        } else {
            keep(at + 1);
        }
    }

    private void blockComment() {
        int end = text.indexOf("*/", at + 2);
        if (end < 0) {
            throw problem("this comment is never closed with */");
        }
        if (text.startsWith("/*+", at) && !current.isEmpty()) {
            // A hint to the optimiser.
            keep(end + 2);
            return;
        }
        while (at < end + 2) {
            append(text.charAt(at++) == '\n' ? '\n' : ' ');
        }
    }

    /** Beeline ends such a command with its line, and Hive's old client with a semicolon. */
    private void clientCommand() {
        while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != ';') {
            keep(at + 1);
        }
        endStatement();
    }

    private void quoted(char quote) {
        int end = at + 1;
        while (end < text.length() && text.charAt(end) != quote) {
            end += text.charAt(end) == '\\' && quote != '`' ? 2 : 1;
        }
        if (end >= text.length()) {
            throw problem("the quote " + quote + " that opens here is never closed");
        }
        keep(end + 1);
    }

    private void keep(int end) {
        if (current.isEmpty()) {
            Matcher start = COMMAND.matcher(text);
            command = start.region(at, text.length()).lookingAt();
        }
        while (at < end) {
            char next = text.charAt(at++);
            // Such bytes do no harm in a comment.
            if (next == '\uFFFD' || next == 0) {
                throw problem("the file is not UTF-8; save it as UTF-8");
            }
            append(next);
        }
    }

    private void append(char next) {
        boolean blank = Character.isWhitespace(next) || Character.isSpaceChar(next);
        if (current.isEmpty()) {
            firstLine = line;
        }
        if (!blank || !current.isEmpty()) {
            current.append(next);
        }
        line += next == '\n' ? 1 : 0;
        lineStart = next == '\n' || (lineStart && blank);
    }

    private void endStatement() {
        if (!current.isEmpty()) {
            statements.add(new HiveScriptStatement(
                    script, firstLine, current.toString().stripTrailing()));
        }
        current.setLength(0);
        command = false;
    }

    private int endOfLine() {
        int end = text.indexOf('\n', at);
        return end < 0 ? text.length() : end;
    }

    private HiveScriptException problem(String problem) {
        return new HiveScriptException(script + ":" + line, problem);
    }
}
