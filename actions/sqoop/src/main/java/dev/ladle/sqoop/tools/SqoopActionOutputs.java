package dev.ladle.sqoop.tools;

import dev.ladle.engine.action.ActionResult;
import dev.ladle.transfer.pipeline.TransferResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** What tools leave for later nodes, with the counters under the names that MapReduce gave them. */
final class SqoopActionOutputs {
    /** Oozie's {@code RECORDS} constant, and the group that replaced it. */
    private static final List<String> TASK_GROUPS =
            List.of("org.apache.hadoop.mapred.Task$Counter", "org.apache.hadoop.mapreduce.TaskCounter");

    private static final String OUTPUT_GROUP = "org.apache.hadoop.mapreduce.lib.output.FileOutputFormatCounter";

    private static final String EXPORT_GROUP = "dev.ladle.export";

    static final ActionResult NO_ROWS = ofStatement(Map.of(), OptionalLong.empty());

    private SqoopActionOutputs() {}

    /** The sum over tables. Only the import of a single table has a last value. */
    static ActionResult ofImports(List<TransferResult> results) {
        long rows = results.stream().mapToLong(TransferResult::rows).sum();
        long bytes = results.stream()
                .mapToLong(result -> result.count(TransferResult.BYTES))
                .sum();
        Optional<String> cursor = results.size() == 1 ? results.get(0).lastValue() : Optional.empty();
        return new ActionResult(Map.of(), counters(rows, bytes), OptionalLong.of(rows), cursor);
    }

    static ActionResult ofExport(TransferResult result) {
        Map<String, Map<String, Long>> groups = counters(result.rows(), 0);
        if (!result.counters().isEmpty()) {
            groups.put(EXPORT_GROUP, result.counters());
        }
        return new ActionResult(Map.of(), groups, OptionalLong.of(result.rows()), Optional.empty());
    }

    static ActionResult ofStatement(Map<String, String> data, OptionalLong rows) {
        return new ActionResult(data, counters(0, 0), rows, Optional.empty());
    }

    private static Map<String, Map<String, Long>> counters(long rows, long bytesWritten) {
        Map<String, Long> records = Map.of(
                "MAP_INPUT_RECORDS", rows,
                "MAP_OUTPUT_RECORDS", rows,
                "REDUCE_INPUT_RECORDS", 0L,
                "REDUCE_OUTPUT_RECORDS", 0L,
                "REDUCE_INPUT_GROUPS", 0L);
        Map<String, Map<String, Long>> groups = new HashMap<>();
        TASK_GROUPS.forEach(group -> groups.put(group, records));
        groups.put(OUTPUT_GROUP, Map.of("BYTES_WRITTEN", bytesWritten));
        return groups;
    }
}
