package dev.ladle.hive.load;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.hive.encode.HiveColumnAssignment;
import dev.ladle.hive.encode.HiveFileLayout;
import dev.ladle.hive.encode.HivePartitionFilesWriter;
import dev.ladle.hive.encode.WrittenFileIndex;
import dev.ladle.hive.table.HiveCatalog;
import dev.ladle.hive.table.HiveTableDescription;
import dev.ladle.hive.table.PartitionName;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.cursor.RowFingerprinter;
import dev.ladle.transfer.directory.CatalogTable;
import dev.ladle.transfer.format.DataFileFinder;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.SchemaChanges;
import dev.ladle.transfer.sqlsource.DatabaseTableSourceSpec;
import dev.ladle.transfer.sqlsource.IncrementalOptions;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a commit that are specific to a Hive table. The files are renamed into its directories like any
 * import's, and Hive is then told of them by statements that can be repeated. LOAD DATA or INSERT could not be: after a
 * lost reply nobody would know whether the rows were there.
 */
final class HiveTableCommitHooks implements CatalogTable {
    /** The names that {@link #file} gives. Such a file holds the rows of one commit. */
    private static final Pattern OWN_FILE = Pattern.compile(".*-m-\\d{5,}-.+");

    private final WritableHiveTable target;
    private final boolean overwrite;
    private final String basename;
    private final String selection;
    private final Admission admission;
    private final HiveCatalog catalog;
    private final TransferContext context;
    private final FileSystems fileSystems;

    /** The directories, as prefixes of names, of the partitions that have been looked up. */
    private final Map<PartitionName, String> places = new LinkedHashMap<>();

    /** The table's properties as this import's commit is to leave them. */
    private final Map<String, String> properties = new TreeMap<>();

    private @Nullable HiveTableAlteration alteration;

    /** The columns of the table's files, once this import's are among them. */
    private List<String> columnsInFiles = List.of();

    /** May refuse an import that is about to read. */
    interface Admission {
        void check(boolean directoryHasCommits);
    }

    HiveTableCommitHooks(
            WritableHiveTable target,
            DatabaseTableSourceSpec plan,
            String basename,
            boolean overwrite,
            Admission admission,
            HiveCatalog catalog,
            TransferContext context,
            FileSystems fileSystems) {
        this.target = target;
        this.overwrite = overwrite;
        this.basename = basename;
        this.selection = digest(plan, target);
        this.admission = admission;
        this.catalog = catalog;
        this.context = context;
        this.fileSystems = fileSystems;
    }

    @Override
    public Encoder encoder(Layout wanted, Optional<Layout> last) throws IOException {
        admission.check(last.isPresent());
        last.filter(earlier -> !overwrite || !target.keys().isEmpty())
                .ifPresent(earlier -> requireSameZone(earlier, wanted));
        List<String> former = formerColumns();
        HiveColumnMatcher match = new HiveColumnMatcher(target, wanted, last, former, context::warn);
        properties.putAll(match.history().properties());
        locate(target.onlyPartition().stream().toList());

        alteration = new HiveTableAlteration(target, match, wanted, last, former);
        WritableHiveTable altered = alteration.result();
        columnsInFiles = Stream.concat(altered.columns().stream().map(HiveColumnAssignment::name), former.stream())
                .distinct()
                .toList();
        last.flatMap(earlier ->
                        SchemaChanges.between(earlier.schema(), wanted.schema()).summary())
                .ifPresent(context::info);
        if ("true".equals(target.description().properties().get(CreateTableStatement.AWAITS_IMPORT))) {
            requireEarlierFilesFit(last);
            properties.put(CreateTableStatement.AWAITS_IMPORT, "false");
        }
        return new HivePartitionFilesWriter(match.instructions(altered));
    }

    /** CONCATENATE and INSERT OVERWRITE move rows into files of Hive's own, in place of those that they remove. */
    @Override
    public void admitReplay(String commit, List<String> files) throws IOException {
        if (overwrite) {
            return;
        }
        Set<Location> directories = new LinkedHashSet<>();
        for (String name : files) {
            Location file = target.directory().child(name);
            if (context.storage().find(file).isEmpty()) {
                directories.add(file.parent());
            }
        }
        for (Location directory : directories) {
            for (InputFile other : DataFileFinder.below(context.storage(), directory)) {
                if (other.length() > 0
                        && !OWN_FILE.matcher(other.location().name()).matches()) {
                    throw new LadleException("Files of commit " + commit + " are gone from the Hive table "
                            + target.name() + ", but Hive may have moved their rows into " + other.location()
                            + ", and reading them again could add them twice. If they are in the table, rerun from"
                            + " the next node with --from. If not, import them with --where first");
                }
            }
        }
    }

    @Override
    public Filing file(List<Location> parts, String commit) throws IOException {
        Map<Location, WrittenFileIndex.File> written = new LinkedHashMap<>();
        for (Location part : parts) {
            for (WrittenFileIndex.File file :
                    WrittenFileIndex.read(context.storage(), part).files()) {
                // An overwrite keeps even an empty file, by which its run can tell later whether it was replaced.
                if (file.rows() > 0 || (overwrite && written.isEmpty())) {
                    written.put(part.child(file.name()), file);
                }
            }
        }
        locate(written.values().stream()
                .map(file -> target.partition(file.partition()))
                .distinct()
                .filter(partition -> !places.containsKey(partition))
                .toList());
        Map<String, Storage.Entry> files = new LinkedHashMap<>();
        for (Map.Entry<Location, WrittenFileIndex.File> file : written.entrySet()) {
            String name = String.format(
                    Locale.ROOT,
                    "%s%s-m-%05d-%s%s",
                    places.get(target.partition(file.getValue().partition())),
                    basename,
                    files.size(),
                    commit,
                    target.files().extension());
            Location staged = file.getKey();
            files.put(name, context.storage().find(staged).orElseThrow(() -> new NoSuchFileException(staged.text())));
        }
        PartitionRegistration registration = new PartitionRegistration(
                PartitionRegistration.VERSION,
                target.name(),
                target.description().location(),
                List.copyOf(places.keySet()),
                selection,
                Optional.of(properties)
                        .filter(all ->
                                !target.description().properties().entrySet().containsAll(all.entrySet())),
                Optional.of(columnsInFiles));
        List<String> retired = overwrite ? presentFiles() : List.of();
        // This comes last, so that an import which fails leaves the table's definition as it was.
        Objects.requireNonNull(alteration).apply(catalog, context::info);
        return new Filing(files, retired, Json.write(registration));
    }

    @Override
    public Optional<String> register(String entry) {
        return PartitionRegistration.read(entry).applyTo(catalog, context.storage());
    }

    private List<String> columns() {
        return target.columns().stream().map(HiveColumnAssignment::name).toList();
    }

    /** The columns that were taken off the end of the table's definition, and that files which it reads by position still have. */
    private List<String> formerColumns() throws IOException {
        if (target.files().format() == HiveFileLayout.Format.PARQUET
                || (overwrite && target.keys().isEmpty())) {
            return List.of();
        }
        return new ColumnListFile(context.storage(), target.directory())
                .read().orElse(List.of()).stream().skip(target.columns().size()).toList();
    }

    /** Refuses files of a dropped table whose columns the new table would misread. Only Parquet is read by name. */
    private void requireEarlierFilesFit(Optional<Layout> last) throws IOException {
        List<String> keys =
                target.keys().stream().map(HiveColumnAssignment::name).toList();
        List<String> inFiles = new ColumnListFile(context.storage(), target.directory())
                .read()
                .orElseGet(() -> last.map(HiveImportColumnHistory::names).orElse(List.of()).stream()
                        .filter(name -> !keys.contains(name))
                        .toList());
        if (target.files().format() == HiveFileLayout.Format.PARQUET
                || columns().stream().limit(inFiles.size()).toList().equals(inFiles)) {
            return;
        }
        int replaced = overwrite ? presentFiles().size() : 0;
        if (DataFileFinder.below(context.storage(), target.directory()).size() > replaced) {
            throw new ColumnListFile.Mismatch(target, inFiles, columns());
        }
    }

    private void locate(List<PartitionName> partitions) {
        Set<PartitionName> existing = catalog.existing(target.name(), partitions);
        for (PartitionName partition : partitions) {
            if (partition.keys().isEmpty()) {
                places.put(partition, "");
            } else {
                places.put(partition, (existing.contains(partition) ? place(partition) : partition.directory()) + "/");
            }
        }
    }

    /** A partition keeps the definition that the table had when it was added, and may lie anywhere. */
    private String place(PartitionName partition) {
        HiveTableDescription described = catalog.describe(target.name(), partition);
        String subject = "The partition " + partition.directory() + " of the Hive table " + target.name();
        if (!described.storedLike(target.description())) {
            throw new LadleException(subject + " has other columns or another format than the table. Alter it to match"
                    + " (ALTER TABLE ... CASCADE), or drop it");
        }
        String root = target.directory().child("").text();
        if (!described.location().startsWith(root)) {
            throw new LadleException(subject + " lies in " + described.location()
                    + ", and Ladle writes only below the table's own " + target.directory()
                    + ". Import into that directory with --target-dir, or drop the partition");
        }
        return described.location().substring(root.length());
    }

    private List<String> presentFiles() throws IOException {
        int root = target.directory().child("").text().length();
        List<String> names = new ArrayList<>();
        for (String place : places.values()) {
            Location directory = place.isEmpty()
                    ? target.directory()
                    : target.directory().child(place.substring(0, place.length() - 1));
            // A table or partition may have been given any location, such as a home directory.
            fileSystems.requireReplaceable(directory.text(), true);
            DataFileFinder.below(context.storage(), directory)
                    .forEach(file -> names.add(file.location().text().substring(root)));
        }
        return names;
    }

    /** A table does not record the zone of its wall-clock times, so no reader could tell the old from the new. */
    private void requireSameZone(Layout earlier, Layout wanted) {
        ZoneId before = earlier.options().zone();
        ZoneId now = wanted.options().zone();
        if (!before.getRules().equals(now.getRules())
                && wanted.schema().columns().stream().anyMatch(column -> column.kind() == Kind.INSTANT)) {
            throw new LadleException("The Hive table " + target.name() + " shows its instants in the time zone "
                    + before + ", and this run's is " + now + ". Run it with TZ=" + before);
        }
    }

    /** A hash of what an import reads and of its partition. It does not reveal the query. */
    private static String digest(DatabaseTableSourceSpec plan, WritableHiveTable target) {
        return RowFingerprinter.of(Json.write(List.of(
                plan.connection().address(),
                plan.connection().schema(),
                plan.rows().table(),
                plan.rows().query(),
                plan.rows().where(),
                plan.incremental().flatMap(IncrementalOptions::lastValue),
                target.keys())));
    }

    /**
     * Keeps an import without a cursor, started again after a crash, from finishing the open commit and then adding the
     * same rows again. Call this before open commits are settled, and its result afterwards. That throws if one of them
     * was the same import and is now done.
     */
    static Runnable repetitionGuard(
            DatabaseTableSourceSpec plan, WritableHiveTable target, TransferEnvironment environment)
            throws IOException {
        if (plan.incremental().isPresent()) {
            return () -> {};
        }
        Location directory = environment.storage().canonical(target.directory());
        String digest = digest(plan, target);
        CommitLog log = environment.log();
        Optional<CommitRecord> open = log
                .pendingBelow(directory.parent().child("").text())
                .stream()
                .filter(commit -> commit.state() == CommitState.INTENDED
                        && commit.destination().equals(directory.text()))
                .filter(commit -> commit.detail().contains(digest))
                .findFirst();
        return () -> open.flatMap(commit -> log.find(commit.id()))
                .filter(commit -> commit.state() == CommitState.DONE)
                .ifPresent(commit -> {
                    throw new LadleException("The same import was interrupted before, and its commit " + commit.id()
                            + " has now been finished: its " + commit.rows() + " rows are in the Hive table "
                            + target.name()
                            + ". Nothing more was read. Run the import again only to add its rows a second time");
                });
    }
}
