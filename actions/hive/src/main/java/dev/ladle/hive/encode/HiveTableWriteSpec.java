package dev.ladle.hive.encode;

import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * All that a task needs to write a table's files.
 *
 * @param replacement written in place of each line feed, carriage return and {@code \001} in text values
 * @param zone the zone in which instants become wall-clock times, wherever the task runs
 */
public record HiveTableWriteSpec(
        List<HiveColumnAssignment> columns,
        List<HiveColumnAssignment> keys,
        HiveFileLayout files,
        Optional<String> replacement,
        ZoneId zone) {
    public HiveTableWriteSpec {
        columns = List.copyOf(columns);
        keys = List.copyOf(keys);
    }

    /** The partition that all rows go to, unless their own values choose it. */
    public Optional<List<String>> onlyPartition() {
        return keys.stream().allMatch(key -> key.fixed().isPresent())
                ? Optional.of(
                        keys.stream().map(key -> key.fixed().orElseThrow()).toList())
                : Optional.empty();
    }
}
