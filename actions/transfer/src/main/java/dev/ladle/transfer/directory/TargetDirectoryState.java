package dev.ladle.transfer.directory;

import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.format.DataFileFinder;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The destination as an import finds it.
 *
 * @param mode the mode in effect, which for a replay may be an append
 * @param files the existing files that are added to or merged with
 * @param retired the files that remain of an earlier read of the same window
 * @param newest the newest hidden record, unless the directory is being replaced
 * @param recorded the recorded files that the directory should still hold once new ones are added
 */
record TargetDirectoryState(
        Location directory,
        ImportTargetDirectory.Mode mode,
        boolean exists,
        List<InputFile> files,
        List<String> retired,
        CommitManifestFiles records,
        Optional<CommitManifest> newest,
        ImportedFileInventory recorded) {
    private static final Pattern NUMBERED = Pattern.compile("[^/]*-(\\d{5,9})(\\..*)?");

    /**
     * Fails if the import may not write to the directory, or would merge damaged files. The files of a {@link CatalogTable} are
     * not listed, since the table's definition gives their layout.
     */
    static TargetDirectoryState inspect(DirectoryDestination destination, Destination.Request request)
            throws IOException {
        Optional<StagedFilePublishPlan> replayed = request.replayed().flatMap(DirectoryCommitIntent::publicationOf);
        Storage storage = destination.storage();
        Location directory = destination.target().directory();
        PublishedFileInspector batches = new PublishedFileInspector(storage, directory);
        ImportTargetDirectory.Mode mode = destination.target().mode();

        if (mode == ImportTargetDirectory.Mode.CREATE
                && replayed.isPresent()
                && batches.sameGeneration(replayed.get())) {
            mode = ImportTargetDirectory.Mode.APPEND;
        }
        Optional<Storage.Entry> found = storage.find(directory);
        boolean exists = found.isPresent();
        if (exists && mode == ImportTargetDirectory.Mode.CREATE) {
            throw new TransferException(directory + " already exists. Name another directory, or give "
                    + (request.source().incremental()
                            ? TransferOption.APPEND + " or " + TransferOption.MERGE_KEY + "."
                            : TransferOption.APPEND + " or " + TransferOption.DELETE_TARGET_DIR + "."));
        }
        List<Storage.Entry> listing = CommitManifestFiles.listing(storage, directory);
        CommitManifestFiles records = new CommitManifestFiles(storage, listing);
        if (!exists || mode == ImportTargetDirectory.Mode.REPLACE) {
            return new TargetDirectoryState(
                    directory,
                    mode,
                    exists,
                    List.of(),
                    List.of(),
                    records,
                    Optional.empty(),
                    ImportedFileInventory.EMPTY);
        }
        if (!found.get().directory()) {
            throw new TransferException(directory + " is a file. Name a directory.");
        }
        UploadPublisher.requireNonePartlyPublished(listing);
        List<String> retired = replayed.isEmpty()
                ? List.of()
                : batches.remains(replayed.get()).stream()
                        .map(StagedFilePublishPlan.DataFile::name)
                        .toList();
        Optional<CommitManifest> newest = records.newest();
        List<InputFile> files = destination.table().isPresent() ? List.of() : DataFileFinder.below(storage, directory);
        ImportedFileInventory kept = ImportedFileInventory.EMPTY;
        if (newest.isPresent() && destination.table().isEmpty()) {
            CommitLog log = destination.environment().log();
            DirectoryManifestComparison recorded =
                    DirectoryManifestComparison.of(directory, listing, newest.get(), log);
            if (mode == ImportTargetDirectory.Mode.MERGE && destination.checks().files()) {
                recorded.requireIntact(name -> true);
            }
            kept = recorded.carriedOver(destination.checks());
            if (replayed.isPresent() && batches.sameGeneration(replayed.get())) {
                kept = kept.without(replayed.get());
            }
            files = files.stream().map(recorded::recognise).toList();
        }
        return new TargetDirectoryState(directory, mode, true, files, retired, records, newest, kept);
    }

    /** Whether new rows are merged with old ones. */
    boolean merges() {
        return mode == ImportTargetDirectory.Mode.MERGE && !files.isEmpty();
    }

    /** How the files get published, unless a merge finds no new row. */
    StagedFilePublishPlan.Style style() {
        if (!exists) {
            return StagedFilePublishPlan.Style.CREATE;
        }
        return merges() || mode == ImportTargetDirectory.Mode.REPLACE
                ? StagedFilePublishPlan.Style.SWAP
                : StagedFilePublishPlan.Style.ADD;
    }

    int nextPart() {
        int afterFiles = numberAfter(files.stream().map(file -> file.location().name()));
        return Math.max(afterFiles, newest.map(CommitManifest::nextPart).orElse(0));
    }

    /** The lowest part number that is above those of all the names. */
    static int numberAfter(Stream<String> names) {
        return partNumbers(names).max().orElse(-1) + 1;
    }

    /** The numbers in the names of part files. Large objects are in a subdirectory, and are skipped. */
    static IntStream partNumbers(Stream<String> names) {
        return names.map(NUMBERED::matcher).filter(Matcher::matches).mapToInt(name -> Integer.parseInt(name.group(1)));
    }
}
