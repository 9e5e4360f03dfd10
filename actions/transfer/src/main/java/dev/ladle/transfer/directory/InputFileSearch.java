package dev.ladle.transfer.directory;

import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.DataFileFinder;
import dev.ladle.transfer.format.FileFormatRegistry;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.ManifestCheckOptions;
import dev.ladle.transfer.format.TransactionalTableDirGuard;
import dev.ladle.transfer.storage.FileErrorMessages;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Lists the files of an input, and checks each directory against its hidden record. */
final class InputFileSearch {
    private final ManifestCheckOptions checks;
    private final TransferContext context;
    private final Storage storage;
    private final CommitLog log;
    private final FileFormatRegistry formats;
    private final List<InputFile> files = new ArrayList<>();
    private final Map<String, Layout> layouts = new HashMap<>();
    private final Set<ManifestCheckedInputFiles.Batch> batches = new LinkedHashSet<>();
    private final Map<Location, Optional<DirectoryManifestComparison>> parents = new HashMap<>();
    private final Map<Location, Optional<Table>> tables = new HashMap<>();

    InputFileSearch(ManifestCheckOptions checks, TransferContext context, CommitLog log) {
        this.checks = checks;
        this.context = context;
        this.storage = context.storage();
        this.log = log;
        formats = new FileFormatRegistry(storage, context.classLoader());
    }

    ManifestCheckedInputFiles find(Location input) throws IOException {
        for (Storage.Entry match : steadyMatches(input)) {
            if (match.directory()) {
                addDirectory(match.location());
            } else {
                // A wildcard cannot match a missing file, so all of the directory's recorded files are checked for it.
                boolean named = match.location().name().equals(input.name());
                addFile(match, name -> !named || name.equals(input.name()));
            }
        }
        Set<Location> found = files.stream().map(InputFile::location).collect(Collectors.toSet());
        batches.removeIf(batch -> !found.containsAll(batch.files()));
        return new ManifestCheckedInputFiles(files, layouts, List.copyOf(batches));
    }

    /** A wildcard silently passes over a directory that is being swapped, so it is matched until the directories stay the same. */
    private List<Storage.Entry> steadyMatches(Location input) throws IOException {
        List<Storage.Entry> matches = DataFileFinder.matches(storage, input);
        if (matches.get(0).location().equals(input)) {
            return matches;
        }
        for (Set<Location> before = Set.of(); !before.equals(directoriesOf(matches)); ) {
            before = directoriesOf(matches);
            OpenCompactions.requireNoneSwapping(storage, log, input);
            matches = DataFileFinder.matches(storage, input);
        }
        return matches;
    }

    private static Set<Location> directoriesOf(List<Storage.Entry> matches) {
        return matches.stream()
                .map(match ->
                        match.directory() ? match.location() : match.location().parent())
                .collect(Collectors.toSet());
    }

    /** Takes the files and the hidden record from one listing, so that a concurrent append cannot make them disagree. */
    private void addDirectory(Location directory) throws IOException {
        List<Storage.Entry> listing = storage.list(directory);
        // A directory that is away for a swap lists as empty. By now it is either still away, or back with its files.
        if (listing.isEmpty()
                && (!storage.exists(directory) || !storage.list(directory).isEmpty())) {
            throw OpenCompactions.interrupted(directory);
        }
        OpenCompactions.requireNoneSwapping(listing, log);
        TransactionalTableDirGuard.requirePlain(directory, listing);
        Optional<DirectoryManifestComparison> recorded = check(directory, listing, name -> true);
        for (Storage.Entry entry : listing) {
            if (entry.location().hidden()) {
                continue;
            }
            if (entry.directory()) {
                addDirectory(entry.location());
            } else {
                add(entry, recorded);
            }
        }
    }

    private void addFile(Storage.Entry file, Predicate<String> read) throws IOException {
        Location directory = file.location().parent();
        if (!parents.containsKey(directory)) {
            parents.put(directory, check(directory, listAbove(directory), read));
        }
        add(file, parents.getOrDefault(directory, Optional.empty()));
    }

    private void add(Storage.Entry entry, Optional<DirectoryManifestComparison> recorded) throws IOException {
        InputFile file = DataFileFinder.of(entry);
        TransactionalTableDirGuard.requireNoAcidPart(file.location().parent());
        if (recorded.isEmpty() || !checks.layout()) {
            files.add(file);
            return;
        }
        DirectoryManifestComparison directory = recorded.get();
        directory
                .layout()
                .ifPresent(layout -> layouts.put(file.location().parent().text(), layout));
        files.add(
                directory.ofTable() && directory.intact(file)
                        ? file.importedAs(formats.of(file.location()).name())
                        : directory.recognise(file));
    }

    private Optional<DirectoryManifestComparison> check(
            Location directory, List<Storage.Entry> listing, Predicate<String> read) throws IOException {
        UploadPublisher.requireNonePartlyPublished(listing);
        if (!checks.files() && !checks.layout()) {
            return Optional.empty();
        }
        Optional<CommitManifest> own = newestRecord(directory, listing);
        Optional<DirectoryManifestComparison> recorded = own.isPresent()
                ? own.map(record -> DirectoryManifestComparison.of(directory, listing, record, log))
                : tableAbove(directory).map(table -> table.partition(directory, listing));
        if (recorded.isPresent() && checks.files()) {
            recorded.get().requireIntact(read);
            // Rows are not counted under another layout than the recorded one, which may rightly give more or fewer.
            if (own.isPresent() && checks.layout()) {
                recorded.get().newestBatch().ifPresent(batches::add);
            }
            int removed = recorded.get().removed();
            if (removed > 0) {
                context.info("The oldest batches in " + directory + " have been moved or deleted, and are not read."
                        + " Files gone: " + removed + ".");
            }
        }
        return recorded;
    }

    /** The hidden record of a partition such as {@code year=2024/day=2} is in the directory of its table. */
    private Optional<Table> tableAbove(Location partition) throws IOException {
        Location root = partition;
        while (root.name().indexOf('=') > 0) {
            root = root.parent();
        }
        if (root.equals(partition)) {
            return Optional.empty();
        }
        if (!tables.containsKey(root)) {
            tables.put(root, tableAt(root));
        }
        return tables.getOrDefault(root, Optional.empty());
    }

    private Optional<Table> tableAt(Location root) throws IOException {
        return newestRecord(root, listAbove(root))
                .filter(CommitManifest::ofTable)
                .map(record -> new Table(
                        root, record, ImportedFileInventory.of(record, log).byDirectory()));
    }

    /** Lists a directory above the input. The user need not have permission to, so a refusal is only a warning. */
    private List<Storage.Entry> listAbove(Location directory) throws IOException {
        try {
            return storage.list(directory);
        } catch (IOException e) {
            if (!FileErrorMessages.refused(e)) {
                throw e;
            }
            context.warn(
                    "Cannot look for an import's record in " + directory + ": " + FileErrorMessages.describe(e) + ".");
            return List.of();
        }
    }

    private Optional<CommitManifest> newestRecord(Location directory, List<Storage.Entry> listing) {
        CommitManifestFiles records = new CommitManifestFiles(storage, listing);
        try {
            Optional<CommitManifest> newest = records.newest();
            if (newest.isEmpty() && !records.isEmpty()) {
                context.warn(
                        "The hidden record in " + directory + " has lost its extended attributes, as in a copy made"
                                + " without -px. Its files are read like any that no import has recorded.");
            }
            return newest;
        } catch (IOException e) {
            throw unreadable(
                    "Cannot read the hidden record in " + directory + ": " + FileErrorMessages.describe(e) + ".", e);
        } catch (TransferException e) {
            throw unreadable(String.valueOf(e.getMessage()), e);
        }
    }

    private static TransferException unreadable(String problem, Exception cause) {
        return new TransferException(
                problem + " To read the files without it, give -D " + ManifestCheckOptions.FILES + "=false -D "
                        + ManifestCheckOptions.LAYOUT + "=false.",
                cause);
    }

    private record Table(Location root, CommitManifest record, Map<String, ImportedFileInventory> partitions) {
        DirectoryManifestComparison partition(Location directory, List<Storage.Entry> listing) {
            String path =
                    directory.child("").text().substring(root.child("").text().length());
            return new DirectoryManifestComparison(
                    directory, listing, record, partitions.getOrDefault(path, ImportedFileInventory.EMPTY));
        }
    }
}
