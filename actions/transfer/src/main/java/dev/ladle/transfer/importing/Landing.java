package dev.ladle.transfer.importing;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.InputFiles;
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
 * @param mode what the plan comes to
 * @param files those that stay, to be added to or merged with
 * @param retired what is left of an earlier reading of the same window
 * @param newest the last hidden record, if the directory lives on
 * @param recorded the recorded files that the directory should still hold once new ones are added
 */
record Landing(
        Location directory,
        Destination.Mode mode,
        boolean exists,
        List<InputFile> files,
        List<String> retired,
        HiddenRecords records,
        Optional<HiddenRecord> newest,
        Manifest recorded) {
    private static final Pattern NUMBERED = Pattern.compile("[^/]*-(\\d{5,9})(\\..*)?");

    /**
     * Refuses a directory that the plan may not write to, or whose damaged files it would merge. The files of a {@link
     * CatalogTable} are not listed, since its definition speaks for them.
     */
    static Landing inspect(Surroundings around, ImportPlan plan, Optional<Publication> replayed) throws IOException {
        Storage storage = around.site().storage();
        Location directory = plan.destination().directory();
        Batches batches = new Batches(storage, directory);
        Destination.Mode mode = plan.destination().mode();
        boolean appends = plan.incremental()
                .filter(given -> given.mode() == Incremental.Mode.APPEND)
                .isPresent();
        if (mode == Destination.Mode.CREATE
                && (appends || (replayed.isPresent() && batches.sameGeneration(replayed.get())))) {
            mode = Destination.Mode.APPEND;
        }
        Optional<Storage.Entry> found = storage.find(directory);
        if (found.isPresent() && mode == Destination.Mode.CREATE) {
            throw new TransferException(directory + " already exists. Name another directory, or give "
                    + (plan.incremental().isPresent()
                            ? "--append or --merge-key."
                            : "--append or --delete-target-dir."));
        }
        HiddenRecords records = new HiddenRecords(storage, directory);
        if (found.isEmpty() || mode == Destination.Mode.REPLACE) {
            return new Landing(
                    directory,
                    mode,
                    found.isPresent(),
                    List.of(),
                    List.of(),
                    records,
                    Optional.empty(),
                    Manifest.EMPTY);
        }
        if (!found.get().directory()) {
            throw new TransferException(directory + " is a file. Name a directory.");
        }
        List<String> retired = replayed.isEmpty()
                ? List.of()
                : batches.remains(replayed.get()).stream()
                        .map(Publication.DataFile::name)
                        .toList();
        Optional<HiddenRecord> newest = records.newest();
        List<InputFile> files = around.table().isPresent() ? List.of() : InputFiles.below(storage, directory);
        if (newest.isEmpty() || around.table().isPresent()) {
            return new Landing(directory, mode, true, files, retired, records, newest, Manifest.EMPTY);
        }
        RecordedDirectory recorded =
                RecordedDirectory.of(directory, storage.list(directory), newest.get(), around.journal());
        if (mode == Destination.Mode.MERGE && around.checks().files()) {
            recorded.requireIntact(name -> true);
        }
        Manifest kept = recorded.carriedOver(around.checks());
        if (replayed.isPresent() && batches.sameGeneration(replayed.get())) {
            kept = kept.without(replayed.get());
        }
        return new Landing(
                directory,
                mode,
                true,
                files.stream().map(recorded::recognise).toList(),
                retired,
                records,
                newest,
                kept);
    }

    /** Whether new rows are merged with old ones. */
    boolean merges() {
        return mode == Destination.Mode.MERGE && !files.isEmpty();
    }

    /** How the files get published, unless a merge finds no new row. */
    Publication.Style style() {
        if (!exists) {
            return Publication.Style.CREATE;
        }
        return merges() || mode == Destination.Mode.REPLACE ? Publication.Style.SWAP : Publication.Style.ADD;
    }

    int nextPart() {
        int afterFiles = partNumbers(files.stream().map(file -> file.location().name()))
                        .max()
                        .orElse(-1)
                + 1;
        return Math.max(afterFiles, newest.map(HiddenRecord::nextPart).orElse(0));
    }

    /** The numbers of those files that are named as parts. A large object's is in a directory, and has none. */
    static IntStream partNumbers(Stream<String> names) {
        return names.map(NUMBERED::matcher).filter(Matcher::matches).mapToInt(name -> Integer.parseInt(name.group(1)));
    }
}
