package dev.ladle.hive.encode;

import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.row.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Converts a source's rows to a Hive table's order of columns and to its types, and finds their partitions. */
final class HiveRowConverter {
    private final List<HiveColumnAssignment> keys;
    private final HiveValueConverter[] columnConverters;
    private final HiveValueConverter[] keyConverters;
    private final Row converted;
    private final Row key = new Row(1);

    HiveRowConverter(HiveTableWriteSpec spec) {
        keys = spec.keys();
        columnConverters = converters(spec.columns(), spec, spec.files().format());
        keyConverters = converters(keys, spec, HiveFileLayout.Format.TEXT);
        converted = new Row(columnConverters.length);
    }

    int width() {
        return columnConverters.length;
    }

    /** The result is valid until the next call. */
    Row columns(Row source) {
        converted.clear();
        for (HiveValueConverter converter : columnConverters) {
            converter.add(source, converted);
        }
        return converted;
    }

    /** The values of a row's partition keys. */
    List<String> partition(Row source) {
        if (keyConverters.length == 0) {
            return List.of();
        }
        List<String> values = new ArrayList<>(keyConverters.length);
        for (int i = 0; i < keyConverters.length; i++) {
            HiveColumnAssignment column = keys.get(i);
            values.add(
                    column.feed().isEmpty()
                            ? column.fixed().orElseThrow()
                            : keyValue(column, keyConverters[i], source));
        }
        return values;
    }

    private String keyValue(HiveColumnAssignment column, HiveValueConverter converter, Row source) {
        key.clear();
        converter.add(source, key);
        if (key.isNull(0)) {
            throw column.refusal("NULL cannot name a partition. Give such rows a value in a --query.");
        }
        String value = key.text(0);
        Optional<String> problem = PartitionValueValidator.problem(value)
                .or(() -> column.fixed()
                        .filter(fixed -> !fixed.equals(value))
                        .map(fixed -> "is not '" + fixed + "', the partition that the command names"));
        if (problem.isPresent()) {
            throw column.refusal(Utf8.shown(key.bytes(), 0, key.length(0)) + " " + problem.get() + ".");
        }
        return value;
    }

    private static HiveValueConverter[] converters(
            List<HiveColumnAssignment> columns, HiveTableWriteSpec spec, HiveFileLayout.Format format) {
        return columns.stream()
                .map(column -> new HiveValueConverter(column, spec, format))
                .toArray(HiveValueConverter[]::new);
    }
}
