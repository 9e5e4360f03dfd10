package dev.ladle.hive.table;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** A value for each of a table's partition keys, in their order. An unpartitioned table has a name with no values. */
public record PartitionName(List<String> keys, List<String> values) {
    private static final String ESCAPED = "\"#%'*/:=?\\\177{[]^";

    public PartitionName {
        keys = List.copyOf(keys);
        values = List.copyOf(values);
    }

    /** The clause that follows the table's name, with a blank before it. */
    public String sql() {
        return keys.isEmpty()
                ? ""
                : IntStream.range(0, keys.size())
                        .mapToObj(i -> HqlQuoting.name(keys.get(i)) + " = " + HqlQuoting.text(values.get(i)))
                        .collect(joining(", ", " PARTITION (", ")"));
    }

    /** The directory, below the table's, that Hive gives to a new partition. */
    public String directory() {
        return IntStream.range(0, keys.size())
                .mapToObj(i -> escape(keys.get(i)) + "=" + escape(values.get(i)))
                .collect(joining("/"));
    }

    private static String escape(String text) {
        return HqlQuoting.escape(text, ESCAPED, "%%%02X");
    }
}
