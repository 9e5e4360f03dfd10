package dev.ladle.transfer.directory;

import dev.ladle.transfer.cursor.RowSelection;
import dev.ladle.transfer.cursor.index.EntryCodec;
import dev.ladle.transfer.cursor.index.IndexEntry;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.FormatRegistry;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.InputFiles;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.source.KeyRangeSplit;
import dev.ladle.transfer.source.RowCondition;
import dev.ladle.transfer.source.SourceSession;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.verify.ChecksumComparison;
import dev.ladle.transfer.verify.KeyBuckets;
import dev.ladle.transfer.verify.Verification;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.Workers;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Has the workers fill a staging directory. */
final class Parts {
    private final ImportPlan plan;
    private final TransferContext context;
    private final Storage storage;
    private final Workers workers;
    private final StagingDirectory staging;
    private final Layout layout;
    private final Optional<CatalogTable.Encoding> encoding;

    Parts(
            ImportPlan plan,
            Surroundings around,
            StagingDirectory staging,
            Layout layout,
            Optional<CatalogTable.Encoding> encoding) {
        this.plan = plan;
        this.context = around.site();
        this.storage = context.storage();
        this.workers = around.workers();
        this.staging = staging;
        this.layout = layout;
        this.encoding = encoding;
    }

    /** Reads the selected rows or, given no selection, all. */
    List<PartWork.Result> read(SourceSession source, Optional<RowSelection> selection) throws IOException {
        List<KeyRangeSplit> splits = SplitWork.splits(source, selection);
        if (splits.isEmpty()) {
            return List.of();
        }
        if (selection.isPresent()) {
            TextFiles.write(storage, staging.selection(), Json.write(selection.get()));
        }
        Function<KeyRangeSplit, PartWork.Input> input = split -> new PartWork.Input(
                split, layout, encoding, staging.attempts(), selection.map(chosen -> staging.selection()));
        List<PartWork.Result> results = new PartWork().runAll(source, splits, input, workers, context);
        if (plan.validate()) {
            validate(
                    results.stream().mapToLong(PartWork.Result::read).sum(),
                    source.count(selection.map(RowSelection::condition).orElse(RowCondition.ALL)));
        }
        return results;
    }

    void forEachEntry(PartWork.Result part, Consumer<IndexEntry> action) throws IOException {
        try (InputStream in = new BufferedInputStream(
                Channels.newInputStream(storage.read(part.directory().child(PartWork.ENTRIES))))) {
            EntryCodec.read(in).forEach(action);
        }
    }

    /** Writes a part here, without a task. */
    PartWork.Result write(RowReader rows, Predicate<Row> wanted) throws IOException {
        Location directory = staging.attempts().child(UUID.randomUUID().toString());
        long written = 0;
        try (rows;
                RowWriter writer = formats().writer(directory.child(PartWork.DATA), layout)) {
            for (Row row = new Row(layout.schema().columns().size()); rows.next(row); ) {
                if (wanted.test(row)) {
                    writer.write(row);
                    written++;
                }
            }
        }
        return new PartWork.Result(directory, written, written);
    }

    /** A file of the import's format that holds no rows. */
    PartWork.Result empty() throws IOException {
        return write(reader(List.of()), row -> false);
    }

    RowReader reader(List<InputFile> files) {
        return formats().reader(files, layout, context::info);
    }

    /** Compares what the tasks have written with other files, taking each row as its own key. */
    Verification compareWholeRows(List<PartWork.Result> parts, List<InputFile> others) throws IOException {
        Schema schema = layout.schema();
        List<InputFile> staged = files(parts);
        return new ChecksumComparison(schema, new KeyBuckets(schema, schema.names(), Optional.empty()), false)
                .of(() -> reader(staged), () -> reader(others), 1, checksum -> {});
    }

    Layout layout() {
        return layout;
    }

    /** The files that the tasks have written, where they lie before they are collected. */
    List<InputFile> files(List<PartWork.Result> parts) throws IOException {
        List<InputFile> files = new ArrayList<>();
        for (PartWork.Result part : parts) {
            InputFiles.below(storage, part.directory())
                    .forEach(file -> files.add(file.importedAs(layout.options().format())));
        }
        return files;
    }

    PartWork.Result merge(List<InputFile> older, List<PartWork.Result> parts) throws IOException {
        MergeWork.Input input =
                new MergeWork.Input(older, files(parts), plan.destination().mergeKeys(), layout, staging.attempts());
        return Json.read(
                workers.run(MergeWork.class, List.of(Json.write(input)), 1, true)
                        .get(0),
                PartWork.Result.class);
    }

    /** Moves a part's file, under the given name, and its large objects to where they await publishing. */
    List<PublishPlan.DataFile> collect(PartWork.Result part, String name) throws IOException {
        List<PublishPlan.DataFile> files = new ArrayList<>();
        for (Storage.Entry entry : storage.list(part.directory())) {
            if (entry.location().name().equals(PartWork.DATA)) {
                files.add(move(entry, name));
            } else if (entry.directory()) {
                for (Storage.Entry inner : storage.list(entry.location())) {
                    files.add(move(
                            inner,
                            entry.location().name() + "/" + inner.location().name()));
                }
            }
        }
        if (files.stream().noneMatch(file -> file.name().equals(name))) {
            throw new TransferException("The file that a task wrote in " + part.directory()
                    + " is not there. The tasks and Ladle must share the destination's file system.");
        }
        return files;
    }

    /** Moves a staged file to where it awaits publishing under the given name. */
    PublishPlan.DataFile move(Storage.Entry file, String name) throws IOException {
        Location to = staging.incoming().child(name);
        storage.createDirectories(to.parent());
        storage.rename(file.location(), to);
        return new PublishPlan.DataFile(name, file.length());
    }

    private FormatRegistry formats() {
        return new FormatRegistry(storage, context.classLoader());
    }

    private void validate(long read, long counted) {
        if (read != counted) {
            throw new TransferException("--validate: the source has " + counted + " rows, but " + read
                    + " were read. Nothing was published to "
                    + plan.destination().directory() + ".");
        }
    }
}
