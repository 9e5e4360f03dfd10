package dev.ladle.testing.vendors;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.antlr.v4.runtime.tree.ParseTree;

/** The syntax of one vendor's SQL, as a JDBC driver is given it. */
abstract class Grammar {
    /** Why the statement is not valid, if it is not. */
    final Optional<String> problem(String sql) {
        try {
            check(sql);
            return Optional.empty();
        } catch (ParseCancellationException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** Throws a {@link ParseCancellationException} at the first fault. */
    abstract void check(String sql);

    static void require(boolean rule, String otherwise) {
        if (!rule) {
            throw new ParseCancellationException(otherwise);
        }
    }

    /** By default ANTLR prints an error and goes on. */
    static <T extends Recognizer<?, ?>> T strict(T recognizer) {
        recognizer.removeErrorListeners();
        recognizer.addErrorListener(new BaseErrorListener() {
            @Override
            public void syntaxError(
                    Recognizer<?, ?> source, Object at, int line, int column, String message, RecognitionException e) {
                throw new ParseCancellationException(line + ":" + column + " " + message);
            }
        });
        return recognizer;
    }

    static <T extends ParseTree> List<T> nodes(ParseTree root, Class<T> type) {
        List<T> found = new ArrayList<>();
        Deque<ParseTree> open = new ArrayDeque<>(List.of(root));
        while (!open.isEmpty()) {
            ParseTree node = open.pop();
            if (type.isInstance(node)) {
                found.add(type.cast(node));
            }
            for (int child = 0; child < node.getChildCount(); child++) {
                open.push(node.getChild(child));
            }
        }
        return found;
    }
}
