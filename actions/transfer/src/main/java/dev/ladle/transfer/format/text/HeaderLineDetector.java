package dev.ladle.transfer.format.text;

import dev.ladle.transfer.row.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognises a line of column names, whatever their order, case, spaces and underscores. */
final class HeaderLineDetector {
    static final int LONGEST_NAME = 1024;

    private static final Pattern FILLER = Pattern.compile("[\\s\u00a0_-]+");

    private final List<String> names;

    HeaderLineDetector(List<Column> columns) {
        names = columns.stream().map(Column::name).toList();
    }

    /** For each column, the position of the field that names it; absent unless the fields name all columns. */
    Optional<List<Integer>> match(List<String> fields) {
        if (fields.size() != names.size()) {
            return Optional.empty();
        }
        return positions(names, fields).or(() -> positions(simplified(names), simplified(fields)));
    }

    /** Whether the fields name at least half of the columns. */
    boolean resembles(List<String> fields) {
        List<String> given = simplified(fields);
        return simplified(names).stream().filter(given::contains).count() * 2 >= names.size();
    }

    boolean namesAny(List<String> fields) {
        return !Collections.disjoint(simplified(names), simplified(fields));
    }

    private static Optional<List<Integer>> positions(List<String> wanted, List<String> fields) {
        List<Integer> positions = new ArrayList<>();
        for (String name : wanted) {
            boolean inPlace = fields.get(positions.size()).equals(name);
            int position = inPlace ? positions.size() : fields.indexOf(name);
            if (position < 0 || positions.contains(position)) {
                return Optional.empty();
            }
            positions.add(position);
        }
        return Optional.of(positions);
    }

    private static List<String> simplified(List<String> names) {
        return names.stream()
                .map(name -> {
                    String letters = FILLER.matcher(name).replaceAll("");
                    return letters.isEmpty() ? name : letters.toLowerCase(Locale.ROOT);
                })
                .toList();
    }

    @Override
    public String toString() {
        return String.join(", ", names);
    }
}
