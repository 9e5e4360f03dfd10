package dev.ladle.transfer.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.format.value.ValueParser;
import dev.ladle.transfer.format.value.Zone;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.ValueException;
import java.util.Map;
import java.util.Optional;

/** The value that a directory such as {@code day=2} gives to all rows below it. */
public final class PartitionValue {
    /** How Hive and Spark spell NULL in a directory's name. */
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

    private final Row value = new Row(1);

    private PartitionValue(InputFile file, Column column, String text, Zone zone) {
        if (text.equals(NULL)) {
            value.addNull();
            return;
        }
        byte[] bytes = text.getBytes(UTF_8);
        try {
            new ValueParser(column, zone).add(bytes, 0, bytes.length, value);
        } catch (ValueException e) {
            throw e.at("The name of the directory of " + file.location());
        }
    }

    public static boolean covers(InputFile file, Column column) {
        return text(file, column).isPresent();
    }

    public static Optional<PartitionValue> of(InputFile file, Column column, Zone zone) {
        return text(file, column).map(text -> new PartitionValue(file, column, text, zone));
    }

    public void addTo(Row row) {
        row.addFrom(value, 0);
    }

    private static Optional<String> text(InputFile file, Column column) {
        return file.partition().entrySet().stream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(column.name()))
                .map(Map.Entry::getValue)
                .findFirst();
    }
}
