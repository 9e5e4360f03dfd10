package dev.ladle.transfer.format.typed;

import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.Column;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A field of an Avro, Parquet or ORC file.
 *
 * @param column the name of the column that it came from; its own name if the file does not say
 */
public record TypedFileField(String name, String column, StoredType type) {
    public static final int NONE = -1;

    /** The fields that a new file gets. */
    public static List<TypedFileField> of(Layout layout) {
        List<Column> columns = layout.schema().columns();
        List<String> names = SqoopJavaIdentifiers.distinct(layout.schema(), SqoopJavaIdentifiers::field);
        return IntStream.range(0, columns.size())
                .mapToObj(i -> new TypedFileField(
                        names.get(i), columns.get(i).name(), StoredType.of(columns.get(i), layout.options())))
                .toList();
    }

    /** For each column, the position of its field or {@link #NONE}. The closer of two matches wins. */
    public static int[] match(List<Column> columns, List<TypedFileField> fields) {
        int[] positions = new int[columns.size()];
        Arrays.fill(positions, NONE);
        boolean[] taken = new boolean[fields.size()];
        for (boolean exact : List.of(true, false)) {
            for (int column = 0; column < positions.length; column++) {
                String name = columns.get(column).name();
                String javaName = SqoopJavaIdentifiers.field(name);
                for (int i = 0; i < taken.length && positions[column] == NONE; i++) {
                    if (!taken[i] && fields.get(i).matches(name, javaName, exact)) {
                        taken[i] = true;
                        positions[column] = i;
                    }
                }
            }
        }
        return positions;
    }

    private boolean matches(String wanted, String javaName, boolean exact) {
        return exact
                ? column.equals(wanted)
                : column.equalsIgnoreCase(wanted) || name.equalsIgnoreCase(wanted) || name.equalsIgnoreCase(javaName);
    }
}
