package dev.ladle.transfer.directory;

import static java.util.stream.Collectors.toMap;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.directory.PublishPlan.DataFile;
import dev.ladle.transfer.format.lob.LobReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The files that imports have put into a directory, with their lengths. It leaves out empty files, which anyone may
 * delete, and large objects, whose references have lengths of their own.
 *
 * @param batches the files of each commit, oldest first
 */
record FileInventory(List<List<DataFile>> batches) {
    static final FileInventory EMPTY = new FileInventory(List.of());

    FileInventory {
        batches = batches.stream()
                .filter(batch -> !batch.isEmpty())
                .map(List::copyOf)
                .toList();
    }

    /** What a directory and those below it should hold, going by its newest record. */
    static FileInventory of(CommitManifest record, CommitLog log) {
        FileInventory earlier = record.earlier().orElseGet(() -> earlierInJournal(record, log));
        // The file of an incremental import that found no rows is empty, though it may have a header.
        boolean rowless = record.rows() == 0 && record.intent().window().isPresent();
        return rowless ? earlier : earlier.plus(record.intent().publication());
    }

    /** Where a record lists only its own commit's files, the commit log has the others until it is purged. */
    private static FileInventory earlierInJournal(CommitManifest record, CommitLog log) {
        Optional<CommitRecord> first = log.find(record.generation());
        if (first.isEmpty() || record.intent().publication().style() != PublishPlan.Style.ADD) {
            return EMPTY;
        }
        List<CommitRecord> commits = Stream.concat(first.stream(), log.following(first.get()).stream())
                .takeWhile(commit -> !commit.id().equals(record.commit()))
                .filter(commit -> commit.state() == CommitState.DONE)
                .toList();
        // A window that was read again has only its last batch, and a merge takes the place of all before it.
        Map<String, List<DataFile>> byWindow = new LinkedHashMap<>();
        for (CommitRecord commit : commits) {
            if (DirectoryIntent.publicationOf(commit)
                    .filter(publication -> publication.generation().equals(record.generation()))
                    .isPresent()) {
                DirectoryIntent intent = DirectoryIntent.of(commit);
                if (intent.publication().style() != PublishPlan.Style.ADD) {
                    byWindow.clear();
                }
                String window = intent.replayOf().orElse(commit.id());
                byWindow.remove(window);
                byWindow.put(window, batchOf(intent.publication()));
            }
        }
        record.intent().replayOf().ifPresent(byWindow::remove);
        return new FileInventory(List.copyOf(byWindow.values()));
    }

    static List<DataFile> batchOf(PublishPlan publication) {
        return publication.files().stream()
                .filter(file -> file.length() > 0 && !file.name().startsWith(LobReference.DIRECTORY + "/"))
                .toList();
    }

    private FileInventory plus(PublishPlan publication) {
        List<List<DataFile>> all = new ArrayList<>(batches);
        all.add(batchOf(publication));
        return new FileInventory(all);
    }

    /** A table's files by their directories, whose paths are empty or end with a slash. Names are relative to those. */
    Map<String, FileInventory> byDirectory() {
        Map<String, List<List<DataFile>>> directories = new HashMap<>();
        for (List<DataFile> batch : batches) {
            Map<String, List<DataFile>> parts = new HashMap<>();
            for (DataFile file : batch) {
                int name = file.name().lastIndexOf('/') + 1;
                parts.computeIfAbsent(file.name().substring(0, name), path -> new ArrayList<>())
                        .add(new DataFile(file.name().substring(name), file.length()));
            }
            parts.forEach((path, files) ->
                    directories.computeIfAbsent(path, any -> new ArrayList<>()).add(files));
        }
        return directories.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, entry -> new FileInventory(entry.getValue())));
    }

    /** Leaves out the batch of a commit whose rows are being read again. */
    FileInventory without(PublishPlan replayed) {
        return new FileInventory(batches.stream()
                .filter(batch -> batch.stream().noneMatch(replayed.files()::contains))
                .toList());
    }

    /**
     * Leaves out the oldest batches as far as they are wholly gone. That is what is left behind by a workflow that moves
     * its files on, and by a clean-up of old data.
     *
     * @param present the lengths of the directory's files, by name
     */
    FileInventory withoutOldestRemoved(Map<String, Long> present) {
        return new FileInventory(
                batches.stream().dropWhile(batch -> removed(batch, present)).toList());
    }

    /** Leaves out every batch that is wholly gone. */
    FileInventory withoutRemoved(Map<String, Long> present) {
        return new FileInventory(
                batches.stream().filter(batch -> !removed(batch, present)).toList());
    }

    private static boolean removed(List<DataFile> batch, Map<String, Long> present) {
        return batch.stream().noneMatch(file -> present.containsKey(file.name()));
    }

    /** Leaves out every file that is missing or has changed. */
    FileInventory intactIn(Map<String, Long> present) {
        return new FileInventory(batches.stream()
                .map(batch -> batch.stream()
                        .filter(file -> present.getOrDefault(file.name(), -1L) == file.length())
                        .toList())
                .toList());
    }

    /** The lengths of the files, by name, oldest first. */
    Map<String, Long> lengths() {
        Map<String, Long> lengths = new LinkedHashMap<>();
        batches.forEach(batch -> batch.forEach(file -> lengths.put(file.name(), file.length())));
        return lengths;
    }
}
