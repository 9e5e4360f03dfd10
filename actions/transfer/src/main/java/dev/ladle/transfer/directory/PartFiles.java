package dev.ladle.transfer.directory;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.DataFileFinder;
import dev.ladle.transfer.format.FileFormatRegistry;
import dev.ladle.transfer.format.FileLayoutDriftDetector;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.merge.FileMergeSpec;
import dev.ladle.transfer.merge.KeyedFileMerger;
import dev.ladle.transfer.pipeline.RowFeed;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.pipeline.WriterFactory;
import dev.ladle.transfer.pipeline.WriterFactory.Fragment;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.row.SchemaChanges;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.verify.ChecksumComparison;
import dev.ladle.transfer.verify.KeyBuckets;
import dev.ladle.transfer.verify.TransferVerificationResult;
import dev.ladle.transfer.work.PortableTask;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/** The files that tasks write into a staging directory. Each attempt reports a directory of its own as its fragment. */
final class PartFiles {
    private static final String DATA = "data";

    /** Ends the name of the directory with an attempt's deletes, which lies beside the attempt's own. */
    private static final String DELETES = "-deletes";

    private final TransferEnvironment environment;
    private final Storage storage;
    private final FileFormatRegistry formats;
    private final List<String> mergeKeys;
    private final StagingDirectory staging;
    private final Layout layout;
    private final String extension;
    private final Map<String, Storage.Entry> unmoved = new HashMap<>();
    private boolean hasChanges;

    /** The new files get a layout that agrees with the existing files and their recorded layout. */
    PartFiles(
            DirectoryDestination destination,
            StagingDirectory staging,
            List<InputFile> present,
            Optional<Layout> recorded,
            Schema schema)
            throws IOException {
        this.staging = staging;
        environment = destination.environment();
        storage = environment.storage();
        formats = new FileFormatRegistry(storage, environment.context().classLoader());
        mergeKeys = destination.target().mergeKeys();
        layout = formats.continuing(present, recorded, new Layout(schema, destination.format()));
        extension = formats.extension(layout.options());
        if (recorded.isPresent() && !present.isEmpty()) {
            SchemaChanges changes = SchemaChanges.between(recorded.get().schema(), layout.schema());
            FileLayoutDriftDetector.checkMergeKeys(destination.target().directory(), changes, mergeKeys);
            changes.summary().ifPresent(environment.context()::info);
        }
    }

    /** Where an attempt has put its rows. */
    static Location dataOf(Fragment part) {
        return new Location(part.description()).child(DATA);
    }

    Layout layout() {
        return layout;
    }

    /** Fails if the new files would store a column in a wider type than the existing ones. */
    void requireSameTypes(TargetDirectoryState state, Optional<Layout> recorded) throws IOException {
        if (formats.storeNarrowerTypes(state.files(), recorded, layout)) {
            List<String> changes = recorded.stream()
                    .flatMap(before -> SchemaChanges.between(before.schema(), layout.schema()).retyped().stream())
                    .map(Object::toString)
                    .toList();
            throw new NarrowFilesException(state.directory(), layout, changes);
        }
    }

    List<Fragment> write(RowFeed rows, Optional<CatalogTable.Encoder> encoder) throws IOException {
        hasChanges = rows.hasChanges();
        return rows.writeInParallel(new Writers(staging.attempts(), layout, encoder, rows.hasChanges()));
    }

    /** Copies the wanted rows of some files into a new part, in this process. Given no files, it writes an empty part. */
    Fragment write(List<InputFile> files, Predicate<Row> wanted) throws IOException {
        WriterFactory.Output output = new Writers(staging.attempts(), layout, Optional.empty(), false)
                .open(layout.schema(), environment.context());
        long written = 0;
        try (RowWriter writer = output.writer();
                RowReader rows = reader(files)) {
            for (Row row = new Row(layout.schema().columns().size()); rows.next(row); ) {
                if (wanted.test(row)) {
                    writer.write(row);
                    written++;
                }
            }
        }
        return new Fragment(0, output.fragment().get(), written);
    }

    RowReader reader(List<InputFile> files) {
        return formats.reader(files, layout, environment.context()::info);
    }

    /** How many rows of the parts are equal, in every column, to a row of the other files. */
    long countEqualRows(List<Fragment> parts, List<InputFile> others) throws IOException {
        Schema schema = layout.schema();
        List<InputFile> staged = files(parts);
        TransferVerificationResult found = new ChecksumComparison(
                        schema, new KeyBuckets(schema, schema.names(), Optional.empty()), false, List.of())
                .of(() -> reader(staged), () -> reader(others), 1, checksum -> {});
        TransferVerificationResult.Findings absent =
                found.findings().get(TransferVerificationResult.Difference.MISSING);
        return found.sourceRows() - (absent == null ? 0 : absent.rows());
    }

    /** The files that the tasks have written, still in their attempts' directories. */
    List<InputFile> files(List<Fragment> parts) throws IOException {
        return files(parts, "");
    }

    private List<InputFile> files(List<Fragment> parts, String suffix) throws IOException {
        List<InputFile> files = new ArrayList<>();
        for (Fragment part : parts) {
            DataFileFinder.below(storage, new Location(part.description() + suffix))
                    .forEach(file -> files.add(file.importedAs(layout.options().format())));
        }
        return files;
    }

    Fragment merge(String name, List<InputFile> older, List<Fragment> parts) throws IOException {
        List<InputFile> deleted = hasChanges ? files(parts, DELETES) : List.of();
        MergeTask task = new MergeTask(older, deleted, files(parts), mergeKeys, layout, staging.attempts());
        return environment
                .run("import " + name, List.of(task), Fragment.class, 1, true)
                .get(0);
    }

    /** Moves a part's file and its large objects among the files to publish, and names the file as Hadoop would. */
    List<StagedFilePublishPlan.DataFile> collect(Fragment part, String prefix, int number) throws IOException {
        String name = String.format(Locale.ROOT, "%s-%05d%s", prefix, number, extension);
        Location directory = dataOf(part).parent();
        List<StagedFilePublishPlan.DataFile> files = new ArrayList<>();
        for (Storage.Entry entry : storage.list(directory)) {
            if (entry.location().name().equals(DATA)) {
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
            throw new TransferException("The file that a task wrote in " + directory
                    + " is not there. The tasks and Ladle must share the destination's file system.");
        }
        return files;
    }

    /** Moves a staged file among the files to publish, under the given name. */
    StagedFilePublishPlan.DataFile move(Storage.Entry file, String name) throws IOException {
        Location to = staging.incoming().child(name);
        if (storage.bucketOf(to).isPresent()) {
            unmoved.put(name, file);
        } else {
            storage.createDirectories(to.parent());
            storage.rename(file.location(), to);
        }
        return new StagedFilePublishPlan.DataFile(name, file.length());
    }

    /** The files to publish that have stayed where a task wrote them, by name. In a bucket a move would copy them. */
    Map<String, Storage.Entry> unmoved() {
        return Map.copyOf(unmoved);
    }

    record Writers(Location attempts, Layout layout, Optional<CatalogTable.Encoder> encoder, boolean changes)
            implements WriterFactory {
        @Override
        public Output open(Schema table, TransferContext context) throws IOException {
            Location directory = attempts.child(UUID.randomUUID().toString());
            RowWriter writer = open(directory, table, context);
            // Deletes are written as whole rows, so that the merge reads their keys as it reads all others.
            return new Output(
                    changes
                            ? new DeleteDivertingWriter(
                                    writer, () -> open(new Location(directory.text() + DELETES), table, context))
                            : writer,
                    directory::text);
        }

        private RowWriter open(Location directory, Schema table, TransferContext context) throws IOException {
            RowWriter file = encoder.isPresent()
                    ? encoder.get().open(directory.child(DATA), context.storage())
                    : new FileFormatRegistry(context.storage(), context.classLoader())
                            .writer(directory.child(DATA), layout);
            return table.columns().size() < layout.schema().columns().size()
                    ? new NullPaddingWriter(file, layout.schema(), table)
                    : file;
        }
    }

    record MergeTask(
            List<InputFile> older,
            List<InputFile> deleted,
            List<InputFile> newer,
            List<String> keys,
            Layout layout,
            Location attempts)
            implements PortableTask<Fragment> {
        @Override
        public Fragment run(TransferContext context) throws IOException {
            Location directory = attempts.child(UUID.randomUUID().toString());
            long rows = KeyedFileMerger.run(
                    new FileMergeSpec(older, deleted, newer, keys, directory.child(DATA), layout), context);
            return new Fragment(0, directory.text(), rows);
        }
    }
}
