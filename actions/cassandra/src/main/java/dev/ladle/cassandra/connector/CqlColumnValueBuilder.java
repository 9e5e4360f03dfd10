package dev.ladle.cassandra.connector;

import dev.ladle.cassandra.table.CqlColumnType;
import dev.ladle.cassandra.table.CqlTableSession;
import dev.ladle.cassandra.table.CqlToSqlColumnMapping;
import dev.ladle.cassandra.table.CqlValueFormatter;
import dev.ladle.transfer.database.ColumnNameMatcher;
import dev.ladle.transfer.format.value.TypedValue;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.row.ValueException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes one Cassandra column's value from a source row.
 *
 * @param sources the pairing's SQL columns
 * @param positions where the row has them
 */
record CqlColumnValueBuilder(CqlColumnType shape, List<Column> sources, List<Integer> positions, boolean inKey) {
    static CqlColumnValueBuilder of(CqlColumnType shape, CqlToSqlColumnMapping pairing, Schema source, boolean inKey) {
        if (shape.form() != CqlColumnType.Form.SCALAR && !pairing.bracketed()) {
            throw shape.refusal("so the mapping must list its elements: " + pairing.cql() + ":[column,column]");
        }
        ColumnNameMatcher names = new ColumnNameMatcher("the source", source.names());
        List<Column> sources = pairing.sqlColumns().stream()
                .map(name -> source.columns().get(names.indexOf(name)))
                .toList();
        for (Column column : sources) {
            if (column.kind() == Kind.BINARY && !shape.element().binary()) {
                throw shape.refusal("which cannot hold the bytes of " + column.name() + ". Make it a blob");
            }
        }
        return new CqlColumnValueBuilder(shape, sources, List.of(), inKey).among(source.names());
    }

    /** This builder for rows that hold the given columns. */
    CqlColumnValueBuilder among(List<String> columns) {
        return new CqlColumnValueBuilder(
                shape,
                sources,
                sources.stream().map(source -> columns.indexOf(source.name())).toList(),
                inKey);
    }

    String name() {
        return CqlTableSession.name(shape.column());
    }

    /** A collection leaves NULLs out, and is NULL if nothing remains. */
    @Nullable
    Object value(Row row) {
        Object value = switch (shape.form()) {
            case SCALAR -> element(row, 0);
            case LIST -> gather(row, new ArrayList<>());
            case SET -> gather(row, new LinkedHashSet<>());
            case MAP -> entries(row);
        };
        if (value == null && inKey) {
            throw new ValueException(
                    sources.get(0),
                    "it is NULL, which the Cassandra key column " + name() + " cannot be."
                            + " Leave such rows out with --where.");
        }
        return value;
    }

    private @Nullable Collection<Object> gather(Row row, Collection<Object> elements) {
        for (int part = 0; part < sources.size(); part++) {
            Object element = element(row, part);
            if (element != null) {
                elements.add(element);
            }
        }
        return elements.isEmpty() ? null : elements;
    }

    private @Nullable Map<Object, Object> entries(Row row) {
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (int part = 0; part < sources.size(); part++) {
            Object element = element(row, part);
            if (element != null) {
                entries.put(shape.keys().get(part), element);
            }
        }
        return entries.isEmpty() ? null : entries;
    }

    private @Nullable Object element(Row row, int part) {
        int position = positions.get(part);
        if (row.isNull(position)) {
            return null;
        }
        Column source = sources.get(part);
        boolean binary = source.kind() == Kind.BINARY;
        TypedValue value = new TypedValue(source.kind(), (shown, problem) -> {
                    Object given = binary
                            ? ByteBuffer.wrap(row.bytes(), row.offset(position), row.length(position))
                            : row.text(position);
                    return new ValueException(
                            source,
                            "for the Cassandra column " + name() + " ("
                                    + shape.column().getType().asCql(true, true) + "), "
                                    + CqlValueFormatter.shown(given) + " " + problem + ".");
                })
                .at(row, position);
        return binary ? shape.element().parseBinary(value) : shape.element().parse(value);
    }
}
