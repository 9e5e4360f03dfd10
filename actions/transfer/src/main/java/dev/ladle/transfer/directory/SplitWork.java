package dev.ladle.transfer.directory;

import dev.ladle.transfer.cursor.RowSelection;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.source.KeyRangeSplit;
import dev.ladle.transfer.source.RowCondition;
import dev.ladle.transfer.source.SourceSession;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.Work;
import dev.ladle.transfer.work.Workers;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Work on the rows of one split, whose input and result travel as JSON. It may run more than once for a split. */
abstract class SplitWork<I, R> implements Work {
    private final Class<I> inputType;
    private final Class<R> resultType;

    SplitWork(Class<I> inputType, Class<R> resultType) {
        this.inputType = inputType;
        this.resultType = resultType;
    }

    abstract KeyRangeSplit split(I input);

    abstract R write(I input, RowReader reader, TransferContext context) throws IOException;

    @Override
    public String run(String input, TransferContext context) throws IOException {
        I part = Json.read(input, inputType);
        try (RowReader reader = split(part).open(context)) {
            return Json.write(write(part, reader, context));
        }
    }

    /** The splits of the selected rows or, given no selection, of all. */
    static List<KeyRangeSplit> splits(SourceSession source, Optional<RowSelection> selection) {
        return selection.isPresent() ? selection.get().splits(source) : source.splits(RowCondition.ALL, List.of());
    }

    /** Hands the splits to the workers, unless only this process can read them in one snapshot. */
    List<R> runAll(
            SourceSession source,
            List<KeyRangeSplit> splits,
            Function<KeyRangeSplit, I> input,
            Workers workers,
            TransferContext context)
            throws IOException {
        Optional<List<R>> inOneSnapshot = workers.remote()
                ? Optional.empty()
                : source.readTogether(splits, (split, reader) -> {
                    try (reader) {
                        return write(input.apply(split), reader, context);
                    }
                });
        if (inOneSnapshot.isPresent()) {
            return inOneSnapshot.get();
        }
        List<String> inputs = splits.stream().map(input).map(Json::write).toList();
        return workers.run(getClass(), inputs, splits.get(0).source().parallelism(), true).stream()
                .map(result -> Json.read(result, resultType))
                .toList();
    }
}
