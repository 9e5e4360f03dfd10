package dev.ladle.transfer.database;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of a table, view or procedure, exactly as the database stores it. */
public record TableName(Optional<String> catalog, Optional<String> schema, String name) {
    private static final Pattern PART = Pattern.compile(
            "\\G(?:\"((?:[^\"]|\"\")++)\"|`((?:[^`]|``)++)`|\\[((?:[^\\]]|]])++)]|([^.\"`\\[][^.]*))(?:\\.(?!$)|$)");

    /**
     * What a user may mean, the likeliest first: dots as separators and then as part of the name; unquoted letters in the
     * first case and then in the second.
     */
    public static List<TableName> candidates(
            String typed, Optional<String> schema, UnaryOperator<String> first, UnaryOperator<String> second) {
        Set<TableName> candidates = new LinkedHashSet<>();
        for (UnaryOperator<String> casing : List.of(first, second)) {
            List<String> parts = parts(typed, casing);
            int count = parts.size();
            if (count >= 1 && count <= 3) {
                Optional<String> catalog = count == 3 ? Optional.of(parts.get(0)) : Optional.empty();
                String name = parts.get(count - 1);
                if (count > 1) {
                    candidates.add(new TableName(catalog, Optional.of(parts.get(count - 2)), name));
                } else {
                    candidates.add(new TableName(catalog, schema, name));
                    candidates.add(new TableName(catalog, schema.map(casing), name));
                }
            }
            candidates.add(new TableName(Optional.empty(), schema, typed));
        }
        return List.copyOf(candidates);
    }

    /** Whether a name has only ASCII letters of one case, digits and underscores. */
    public static boolean isPlain(String name) {
        return name.matches("[a-z_][a-z\\d_]*|[A-Z_][A-Z\\d_]*");
    }

    /** The parts of a dotted name without their quotes; none if it is not one. Only bare parts are folded. */
    public static List<String> parts(String typed, UnaryOperator<String> folding) {
        List<String> parts = new ArrayList<>();
        Matcher part = PART.matcher(typed);
        int end = 0;
        while (part.find()) {
            end = part.end();
            if (part.group(1) != null) {
                parts.add(part.group(1).replace("\"\"", "\""));
            } else if (part.group(2) != null) {
                parts.add(part.group(2).replace("``", "`"));
            } else if (part.group(3) != null) {
                parts.add(part.group(3).replace("]]", "]"));
            } else {
                parts.add(folding.apply(part.group(4)));
            }
        }
        return end == typed.length() ? parts : List.of();
    }

    @Override
    public String toString() {
        return catalog.map(part -> part + ".").orElse("")
                + schema.map(part -> part + ".").orElse("")
                + name;
    }

    /** Whether a source reads the table that is written. */
    public enum TableOverlap {
        NONE,
        /** The source is a query or a view in the same database. */
        POSSIBLE,
        SAME_TABLE
    }
}
