package dev.ladle.schema.expression;

import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Place;
import java.util.regex.Pattern;

/**
 * Catches the paths that an empty expression has widened. {@code /data/${wf:conf('day')}} names one day, but without
 * that property it names all of them. {@link Evaluator#markingEmpty} leaves a mark where such an expression stood.
 */
public final class EmptyValues {
    /** A Unicode noncharacter, which no ordinary text holds. */
    static final String MARK = "\uFDD0";

    /** A slash and a name that is more than dots, and has neither a wildcard nor a mark. */
    private static final String PLAIN_NAME = "/++[.\\s]*+[^/*?\\[{" + MARK + "]++(?=/|$)";

    /**
     * The mark is a whole name in the path, or stands next to a wildcard. Where two plain names follow, it is an optional
     * prefix, and the path still says what it means.
     */
    private static final Pattern WIDENING = Pattern.compile(
            "(?:^|/)[.\\s]*+%1$s(?:%1$s|\\s)*+(?=/|$)(?!%2$s%2$s)|%1$s[*?]|[*?]%1$s".formatted(MARK, PLAIN_NAME));

    private EmptyValues() {}

    /** Returns a path that is about to be deleted without its marks, or refuses it. */
    public static String requireWholePath(String marked, Place place) {
        if (WIDENING.matcher(marked).find()) {
            throw new DefinitionException(
                    place,
                    "refusing to delete '" + marked.replace(MARK, "${...}")
                            + "', where ${...} stands for an expression whose value is empty");
        }
        return marked.replace(MARK, "");
    }
}
