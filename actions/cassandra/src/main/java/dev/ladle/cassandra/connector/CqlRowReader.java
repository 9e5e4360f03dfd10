package dev.ladle.cassandra.connector;

import dev.ladle.cassandra.connector.CqlExportColumns.Output;
import dev.ladle.cassandra.table.CqlColumnType;
import dev.ladle.cassandra.table.CqlTableSession;
import dev.ladle.cassandra.table.CqlValueFormatter;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.row.ValueException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a table's rows into records: one for each row, or one for each element of a collection. */
final class CqlRowReader implements RowReader {
    private final CqlTableSession table;
    private final CqlPagePrefetcher pages;
    private final CqlExportColumns selection;
    private final Optional<Output> multiplier;
    private final List<Column> columns;
    private final Consumer<String> notices;

    private final List<@Nullable Object> values = new ArrayList<>();
    private Iterator<?> elements = Collections.emptyIterator();
    private long withoutElements;

    CqlRowReader(
            CqlTableSession table,
            CqlPagePrefetcher pages,
            CqlExportColumns selection,
            Schema record,
            Consumer<String> notices) {
        this.table = table;
        this.pages = pages;
        this.selection = selection;
        this.multiplier = selection.multiplier();
        this.columns = record.columns();
        this.notices = notices;
    }

    @Override
    public boolean next(Row row) {
        if (!(multiplier.isPresent() ? findElement(multiplier.get()) : readRow())) {
            return false;
        }
        row.clear();
        for (Output output : selection.outputs()) {
            add(output, values.get(output.position()), row);
        }
        return true;
    }

    private boolean readRow() {
        var next = pages.next();
        if (next == null) {
            return false;
        }
        values.clear();
        for (int position = 0; position < next.size(); position++) {
            values.add(next.getObject(position));
        }
        return true;
    }

    private boolean findElement(Output collection) {
        while (!elements.hasNext()) {
            if (!readRow()) {
                if (withoutElements > 0) {
                    notices.accept(withoutElements + " rows of " + table.name() + " have no element in "
                            + collection.pairing().cql() + ", and gave no record.");
                }
                return false;
            }
            elements = elementsOf(values.get(collection.position())).iterator();
            withoutElements += elements.hasNext() ? 0 : 1;
        }
        return true;
    }

    private static Collection<?> elementsOf(@Nullable Object value) {
        return value instanceof Collection<?> collection ? collection : List.of();
    }

    private void add(Output output, @Nullable Object value, Row row) {
        CqlColumnType shape = output.shape();
        if (shape.form() == CqlColumnType.Form.SCALAR) {
            addValue(value, row);
        } else if (shape.form() == CqlColumnType.Form.MAP) {
            shape.keys().forEach(key -> addValue(value instanceof Map<?, ?> map ? entry(map, key) : null, row));
        } else if (output.multiplies()) {
            addValue(elements.next(), row);
        } else {
            spread(output, elementsOf(value), row);
        }
    }

    /** To Cassandra, 1.0 and 1.00 are one key. */
    private static @Nullable Object entry(Map<?, ?> map, Object key) {
        return key instanceof BigDecimal number
                ? map.entrySet().stream()
                        .filter(entry -> number.compareTo((BigDecimal) entry.getKey()) == 0)
                        .findFirst()
                        .map(Map.Entry::getValue)
                        .orElse(null)
                : map.get(key);
    }

    private void spread(Output output, Collection<?> all, Row row) {
        if (all.size() > output.width()) {
            throw new TransferException(place() + ": " + output.pairing().cql() + " has " + all.size()
                    + " elements, and the mapping has columns for " + output.width() + ".");
        }
        all.forEach(element -> addValue(element, row));
        for (int missing = all.size(); missing < output.width(); missing++) {
            row.addNull();
        }
    }

    private void addValue(@Nullable Object value, Row row) {
        if (value == null) {
            row.addNull();
            return;
        }
        Column column = columns.get(row.size());
        byte[] text = CqlValueFormatter.as(
                column.kind(),
                value,
                (shown, problem) ->
                        new ValueException(column, CqlValueFormatter.shown(value) + " " + problem + ".").at(place()));
        row.add(text, 0, text.length);
    }

    @Override
    public String place() {
        int keyColumns = table.definition().getPrimaryKey().size();
        return values.isEmpty()
                ? table.name()
                : IntStream.range(0, keyColumns)
                        .mapToObj(position ->
                                CqlTableSession.name(selection.columns().get(position)) + " = "
                                        + CqlValueFormatter.shown(values.get(position)))
                        .collect(Collectors.joining(", ", table.name() + " (", ")"));
    }

    @Override
    public void close() {
        table.close();
    }
}
