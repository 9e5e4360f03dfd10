package dev.ladle.hive.encode;

import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.row.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Makes a table's rows of a source's: in its order of columns, and with each value spelled for its Hive type. */
final class HiveRowConverter {
    private final List<ColumnAssignment> keys;
    private final HiveValueConverter[] columnFits;
    private final HiveValueConverter[] keyFits;
    private final Row fitted;
    private final Row key = new Row(1);

    HiveRowConverter(TableWriteSpec instructions) {
        keys = instructions.keys();
        columnFits = fits(instructions.columns(), instructions);
        keyFits = fits(keys, instructions);
        fitted = new Row(columnFits.length);
    }

    int width() {
        return columnFits.length;
    }

    /** The result is valid until the next call. */
    Row columns(Row source) {
        fitted.clear();
        for (HiveValueConverter fit : columnFits) {
            fit.add(source, fitted);
        }
        return fitted;
    }

    /** The values of a row's partition keys. */
    List<String> partition(Row source) {
        if (keyFits.length == 0) {
            return List.of();
        }
        List<String> values = new ArrayList<>(keyFits.length);
        for (int i = 0; i < keyFits.length; i++) {
            ColumnAssignment slot = keys.get(i);
            values.add(slot.feed().isEmpty() ? slot.fixed().orElseThrow() : keyValue(slot, keyFits[i], source));
        }
        return values;
    }

    private String keyValue(ColumnAssignment slot, HiveValueConverter fit, Row source) {
        key.clear();
        fit.add(source, key);
        if (key.isNull(0)) {
            throw slot.refusal("NULL cannot name a partition. Give such rows a value in a --query.");
        }
        String value = key.text(0);
        Optional<String> problem = PartitionValues.problem(value)
                .or(() -> slot.fixed()
                        .filter(fixed -> !fixed.equals(value))
                        .map(fixed -> "is not '" + fixed + "', the partition that the command names"));
        if (problem.isPresent()) {
            throw slot.refusal(Utf8.shown(key.bytes(), 0, key.length(0)) + " " + problem.get() + ".");
        }
        return value;
    }

    private static HiveValueConverter[] fits(List<ColumnAssignment> slots, TableWriteSpec instructions) {
        return slots.stream()
                .map(slot -> new HiveValueConverter(
                        slot,
                        instructions.replacement(),
                        instructions.zone(),
                        instructions.files().hive()))
                .toArray(HiveValueConverter[]::new);
    }
}
