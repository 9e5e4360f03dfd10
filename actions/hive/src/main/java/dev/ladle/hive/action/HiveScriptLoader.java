package dev.ladle.hive.action;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.engine.error.FailureMessages;
import dev.ladle.schema.text.InvisibleCharacters;
import dev.ladle.schema.xml.XmlReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads scripts whole, with the files that they include, so that a mistake stops them before their first statement. */
final class HiveScriptLoader {
    private static final int MAX_FILES = 1000;

    private final Path directory;
    private final List<HiveScriptStatement> statements = new ArrayList<>();
    private final Set<Path> open = new HashSet<>();
    private int files;
    private boolean ended;

    /** The names after {@code source} are relative to the directory. */
    HiveScriptLoader(Path directory) {
        this.directory = directory;
    }

    /** The statements of a script by itself. Files that it includes are not opened. */
    static List<HiveScriptStatement> parse(String script, String text) {
        List<HiveScriptStatement> found =
                StatementSplitter.split(script, InvisibleCharacters.withoutByteOrderMark(text));
        for (HiveScriptStatement statement : found) {
            String verb = statement.verb();
            if (verb.startsWith("!") && !verb.matches("!(echo|run|quit|q|exit)")) {
                throw new HiveScriptException(
                        statement.place(1),
                        verb
                                + " is a command of Hive's own client, which Ladle does not run. Move it to a shell action",
                        Optional.of("Hive client command"));
            }
        }
        return found;
    }

    static String read(String script, Path file) {
        try {
            XmlReader.requireWithinLimit(Files.size(file), script);
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new HiveScriptException(script, "cannot read the script: " + FailureMessages.message(e));
        }
    }

    void addText(String script, String text) {
        for (HiveScriptStatement statement : parse(script, text)) {
            if (ended) {
                return;
            }
            switch (statement.verb()) {
                case "source", "!run" -> addFile(statement.place(1), statement.operand());
                case "quit", "exit", "!quit", "!q", "!exit" -> ended = true;
                default -> statements.add(statement);
            }
        }
    }

    /** Adds a file of the directory, which the given place names. */
    void addFile(String place, String name) {
        Path file = directory.resolve(name).normalize();
        if (!Files.isRegularFile(file)) {
            throw new HiveScriptException(place, "the action has no file " + name + ". Name it in a <file>");
        }
        if (!open.add(file)) {
            throw new HiveScriptException(place, name + " includes itself");
        }
        if (++files > MAX_FILES) {
            throw new HiveScriptException(place, "a script may include files at most " + MAX_FILES + " times");
        }
        addText(name, read(name, file));
        open.remove(file);
    }

    List<HiveScriptStatement> statements() {
        return List.copyOf(statements);
    }
}
