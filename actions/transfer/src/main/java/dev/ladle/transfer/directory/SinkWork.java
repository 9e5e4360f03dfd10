package dev.ladle.transfer.directory;

import dev.ladle.transfer.cursor.DeliveryFilter;
import dev.ladle.transfer.cursor.RowSelection;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.source.KeyRangeSplit;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

/** Reads one split into a {@link Sink}. Another attempt writes the same keys. */
public final class SinkWork extends SplitWork<SinkWork.Input, SinkWork.Result> {
    public SinkWork() {
        super(Input.class, Result.class);
    }

    @Override
    KeyRangeSplit split(Input part) {
        return part.split();
    }

    @Override
    Result write(Input part, RowReader reader, TransferContext context) throws IOException {
        Optional<DeliveryFilter> filter = part.selection()
                .map(selection -> new DeliveryFilter(selection, part.split().names(), entry -> {}));
        Copy.Count count;
        try (RowWriter writer = part.sink().open(part.schema(), part.begun(), context)) {
            count = new Copy(part.split(), part.schema(), filter).run(reader, writer, context);
        }
        return new Result(count.written());
    }

    /** Holds passwords. */
    record Input(KeyRangeSplit split, Schema schema, Sink sink, Optional<RowSelection> selection, Instant begun) {}

    record Result(long written) {}
}
