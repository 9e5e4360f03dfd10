package dev.ladle.transfer.format.typed;

import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.Schema;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The names that Sqoop gives to classes and fields, which readers of its files rely on. */
public final class SqoopJavaIdentifiers {
    public static final String QUERY_RESULT = "QueryResult";

    private static final Set<String> RESERVED = Set.of(("abstract assert boolean break byte case catch char class const"
                    + " continue default do double else enum extends false final finally float for goto if implements"
                    + " import instanceof int interface long native new null package private protected public return"
                    + " short static strictfp super switch synchronized this throw throws transient true try void"
                    + " volatile while _ Text PROTOCOL_VERSION")
            .split(" "));

    private SqoopJavaIdentifiers() {}

    /** The record class, with its package. */
    public static String className(Layout layout) {
        return layout.options()
                .className()
                .orElseGet(() -> identifier(layout.schema().table().orElse(QUERY_RESULT)));
    }

    /** {@code odd name} gives {@code oddname}, {@code 2nd} gives {@code _2nd}, {@code class} gives {@code _class}. */
    public static String identifier(String name) {
        StringBuilder kept = new StringBuilder();
        name.chars()
                .filter(c -> !Character.isWhitespace(c))
                .forEach(c -> kept.append(
                        Character.isJavaIdentifierPart(c) && !Character.isIdentifierIgnorable(c) ? (char) c : '_'));
        String plain = kept.isEmpty() ? "_" : kept.toString();
        boolean prefixed =
                !Character.isJavaIdentifierStart(plain.charAt(0)) || name.startsWith("_") || RESERVED.contains(plain);
        return prefixed ? "_" + plain : plain;
    }

    /** Avro allows less than Java: no currency signs, for one. */
    public static String avroSafe(String identifier) {
        return identifier.replaceAll("[^\\p{L}\\p{Nd}_]+", "_");
    }

    /** A name for each column. One that is taken gets a number, where Sqoop would fail. */
    public static List<String> distinct(Schema schema, UnaryOperator<String> naming) {
        Set<String> taken = new LinkedHashSet<>();
        for (String column : schema.names()) {
            String name = naming.apply(column);
            String candidate = name;
            for (int number = 2; !taken.add(candidate); number++) {
                candidate = name + "_" + number;
            }
        }
        return List.copyOf(taken);
    }

    static String field(String column) {
        return avroSafe(identifier(column));
    }
}
