package dev.ladle.transfer.merge;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.CopyPlan;
import dev.ladle.transfer.format.FileFormatRegistry;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.ProjectingReader;
import dev.ladle.transfer.format.RecordCopier;
import dev.ladle.transfer.format.lob.LobReference;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.ValueException;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;

/**
 * Merges files of any format in bounded memory. It changes none of its inputs.
 *
 * <p>Rows are never sorted or held. The deleted and the newer keys are gathered; then the older rows with other keys are
 * copied, and the newer rows after them. The older files are read once, or twice if those keys outgrow their budget.
 */
public final class KeyedFileMerger {
    private static final long KEY_BUDGET = 24 << 20;

    private final FileMergeSpec plan;
    private final TransferContext context;
    private final MergeKey key;
    private final RecordCopier copier;
    private final SupersededRowFinder.RowNumberSet replaced = new SupersededRowFinder.RowNumberSet();
    private final ByteBuilder keyBytes = new ByteBuilder();
    private volatile boolean cancelled;
    private long written;

    private KeyedFileMerger(FileMergeSpec plan, TransferContext context, MergeKey key, RecordCopier copier) {
        this.plan = plan;
        this.context = context;
        this.key = key;
        this.copier = copier;
    }

    /** Returns the number of rows written. */
    public static long run(FileMergeSpec plan, TransferContext context) throws IOException {
        return run(plan, context, KEY_BUDGET);
    }

    static long run(FileMergeSpec plan, TransferContext context, long keyBudget) throws IOException {
        MergeKey key = new MergeKey(plan.layout().schema(), plan.keys());
        List<InputFile> inputs = Stream.of(plan.older(), plan.deleted(), plan.newer())
                .flatMap(List::stream)
                .filter(file -> file.length() > 0)
                .toList();
        try (RecordCopier copier =
                copier(new CopyPlan(inputs, plan.output(), plan.layout(), key.positions()), context)) {
            return new KeyedFileMerger(plan, context, key, copier).merge(keyBudget);
        }
    }

    private static RecordCopier copier(CopyPlan plan, TransferContext context) throws IOException {
        FileFormatRegistry formats = new FileFormatRegistry(context.storage(), context.classLoader());
        boolean largeObjects = false;
        for (InputFile file : plan.inputs()) {
            // A file of another format, or with a column that the layout lacks, would lose data.
            formats.continuing(List.of(file), Optional.empty(), plan.layout());
            largeObjects |= context.storage().exists(file.location().parent().child(LobReference.DIRECTORY));
        }
        Optional<RecordCopier> direct = largeObjects
                ? Optional.empty()
                : formats.named(plan.layout().options().format()).copier(context.storage(), plan);
        return direct.isPresent() ? direct.get() : decodingCopier(formats, plan);
    }

    /** Copies by reading and writing whole rows, which works for any format, for added columns and for large objects. */
    private static RecordCopier decodingCopier(FileFormatRegistry formats, CopyPlan plan) throws IOException {
        Row whole = new Row(plan.layout().schema().columns().size());
        RowWriter writer = formats.writer(plan.output(), plan.layout());
        return RecordCopier.of(writer, file -> {
            RowReader rows = formats.reader(List.of(file), plan.layout(), addedColumn -> {});
            return new RecordCopier.Source(new ProjectingReader(rows, whole, plan.key()), () -> {
                try {
                    writer.write(whole);
                } catch (ValueException e) {
                    throw e.at(rows.place());
                }
            });
        });
    }

    private long merge(long keyBudget) throws IOException {
        try (Cancellation.Registration ignored = context.cancellation().onRequest(() -> cancelled = true);
                SupersededRowFinder join = new SupersededRowFinder(replaced, keyBudget)) {
            // Deleted keys come first, so that a newer row with an equal key stays.
            long firstNewer = scan(plan.deleted(), 0, (source, row, keyed) -> {
                if (keyed) {
                    join.addNewer(keyBytes, row);
                }
            });
            long firstOlder = scan(plan.newer(), firstNewer, (source, row, keyed) -> {
                if (!keyed) {
                    throw new TransferException(source.keys().place() + ": the merge key " + key
                            + " is NULL, so no later run could replace this row. Choose a key that is never NULL.");
                }
                join.addNewer(keyBytes, row);
            });
            if (join.spilled()) {
                scan(plan.older(), firstOlder, (source, row, keyed) -> lookUp(join, row, keyed));
                join.finish();
            }
            scan(plan.older(), firstOlder, (source, row, keyed) -> {
                lookUp(join, row, keyed && !join.spilled());
                keep(source, row);
            });
            long kept = written;
            scan(plan.newer(), firstNewer, (source, row, keyed) -> keep(source, row));
            long repeated = firstOlder - firstNewer - (written - kept);
            if (repeated > 0) {
                context.warn(
                        "The merge key " + key + " is not unique in the new data: kept the last row for each key, and"
                                + " dropped " + repeated + ".");
            }
            return written;
        }
    }

    private void lookUp(SupersededRowFinder join, long row, boolean wanted) throws IOException {
        if (wanted) {
            join.addOlder(keyBytes, row);
        }
    }

    private void keep(RecordCopier.Source source, long row) throws IOException {
        if (!replaced.contains(row)) {
            source.current().run();
            written++;
        }
    }

    /** Numbers the rows from {@code first} on, and returns the number after the last. */
    private long scan(List<InputFile> files, long first, Visitor visitor) throws IOException {
        Row keyRow = new Row(key.positions().size());
        long row = first;
        for (InputFile file : files) {
            if (file.length() == 0) {
                continue;
            }
            try (RecordCopier.Source source = copier.open(file)) {
                while (source.keys().next(keyRow)) {
                    if (cancelled) {
                        throw new CancellationException("The merge was cancelled.");
                    }
                    visitor.visit(source, row++, key.encode(keyRow, keyBytes));
                }
            }
        }
        return row;
    }

    private interface Visitor {
        /** @param keyed whether the row has a key, which is then in {@code keyBytes} */
        void visit(RecordCopier.Source source, long row, boolean keyed) throws IOException;
    }
}
