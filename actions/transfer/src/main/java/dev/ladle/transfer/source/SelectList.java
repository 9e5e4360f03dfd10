package dev.ladle.transfer.source;

import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.format.value.TypedValue;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The columns that a query selects, each with the conversion that is applied to it. */
record SelectList(List<Value> values) {
    SelectList {
        values = List.copyOf(values);
    }

    /** The columns that the source's options select, with the types that they ask for. */
    static SelectList selected(SourceTableOrQuery relation) throws SQLException {
        TableReadOptions options = relation.options();
        Map<Integer, JavaTypeMapping> mapped = new HashMap<>();
        options.javaTypes()
                .forEach((name, type) -> mapped.put(relation.names().indexOf(name), JavaTypeMapping.named(type, name)));
        List<String> names = options.columns().isEmpty() ? relation.visibleNames() : options.columns();
        Set<Integer> taken = new HashSet<>();
        List<Value> values = new ArrayList<>();
        for (String name : names) {
            int index = relation.names().indexOf(name);
            if (!taken.add(index)) {
                throw new TransferException("Two columns of " + relation.label() + " are called " + name + ". "
                        + (options.columns().isEmpty()
                                ? "Give one of them an alias."
                                : "Name it once in " + TransferOption.COLUMNS + "."));
            }
            SourceColumnExpression field = relation.field(name);
            JavaTypeMapping type = mapped.get(index);
            if (type == null || type.isTypeOf(field.type().column())) {
                values.add(new Value(field, Optional.empty()));
            } else if (type == JavaTypeMapping.STRING) {
                values.add(new Value(relation.textField(name), Optional.empty()));
            } else {
                values.add(new Value(field, Optional.of(type)));
            }
        }
        if (values.isEmpty()) {
            throw new TransferException("There are no columns in " + relation.label() + ".");
        }
        return new SelectList(values);
    }

    /** Adds columns that are not converted. */
    SelectList plus(SourceTableOrQuery relation, List<String> names) {
        List<Value> all = new ArrayList<>(values);
        names.forEach(name -> all.add(new Value(relation.field(name), Optional.empty())));
        return new SelectList(all);
    }

    List<Column> columns() {
        return values.stream().map(Value::column).toList();
    }

    List<ColumnType> types() {
        return values.stream().map(value -> value.field().type()).toList();
    }

    List<String> names() {
        return values.stream().map(value -> value.field().sql()).toList();
    }

    List<String> selections() {
        return values.stream().map(value -> value.field().selection()).toList();
    }

    boolean converts() {
        return values.stream().anyMatch(value -> value.conversion().isPresent());
    }

    void convert(Row read, TypedValue cursor, Row converted) {
        converted.clear();
        for (int index = 0; index < values.size(); index++) {
            Value value = values.get(index);
            if (value.conversion().isPresent() && !read.isNull(index)) {
                converted.add(value.conversion()
                        .get()
                        .convert(cursor.at(read, index), value.field().type().column()));
            } else {
                converted.addFrom(read, index);
            }
        }
    }

    record Value(SourceColumnExpression field, Optional<JavaTypeMapping> conversion) {
        Column column() {
            return conversion
                    .map(type -> type.applyTo(field.type().column()))
                    .orElse(field.type().column());
        }
    }
}
