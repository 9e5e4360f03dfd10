package dev.ladle.app.terminal;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Columns of text, lined up. A column that is empty in every row is left out. */
public final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();

    public TextTable(String... headings) {
        rows.add(List.of(headings));
    }

    public void add(String... cells) {
        rows.add(Arrays.stream(cells)
                .map(cell -> TerminalFormat.printable(cell).replace('\n', ' '))
                .toList());
    }

    /** Prints nothing if there are no rows. */
    public void print(PrintWriter out) {
        if (rows.size() == 1) {
            return;
        }
        List<Integer> columns = IntStream.range(0, rows.get(0).size())
                .filter(column ->
                        rows.stream().skip(1).anyMatch(row -> !row.get(column).isEmpty()))
                .boxed()
                .toList();
        String format = columns.stream()
                .map(column -> "%" + (column + 1) + "$-" + width(column) + "s")
                .collect(Collectors.joining("  "));
        rows.forEach(row -> out.println(format.formatted(row.toArray()).stripTrailing()));
    }

    private int width(int column) {
        return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
    }
}
