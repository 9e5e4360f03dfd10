package dev.ladle.transfer.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.cursor.RowFingerprinter;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The hidden records of a directory, as of when it was listed.
 *
 * <p>Hadoop's globs match hidden names, so {@code hadoop fs -cat dir/*} would print a hidden file and fail on a hidden
 * directory. A record is therefore stored in the extended attributes of an empty file. Where that is not possible it goes in a
 * directory, whose ending {@code .crc} hides it from Hadoop's local file system.
 */
final class CommitManifestFiles {
    private static final Pattern NAME = Pattern.compile("\\.ladle-(\\d{10})-(\\w+)\\.crc");
    private static final String CONTENT = ".record.json";

    /** Compactions file their records under a key of their own, so no import's record supersedes one. */
    private static final String COMPACTION = "compaction";

    private final Storage storage;
    private final List<Storage.Entry> entries;
    private final Map<Location, Optional<CommitManifest>> loaded = new HashMap<>();

    CommitManifestFiles(Storage storage, Location destination) throws IOException {
        this(storage, listing(storage, destination));
    }

    /** The records among a directory's entries. */
    CommitManifestFiles(Storage storage, List<Storage.Entry> listing) {
        this.storage = storage;
        entries = listing.stream()
                .filter(entry -> NAME.matcher(entry.location().name()).matches())
                .toList();
    }

    /** Empty for what is missing or is no directory. */
    static List<Storage.Entry> listing(Storage storage, Location destination) throws IOException {
        return storage.isDirectory(destination) ? storage.list(destination) : List.of();
    }

    /** Puts a record into a directory that is not published yet. */
    static void write(Storage storage, Location directory, CommitManifest record) throws IOException {
        write(storage, directory.child(record.intent().publication().record()), Json.write(record));
    }

    private static void write(Storage storage, Location place, String json) throws IOException {
        if (!storage.attach(place, json.getBytes(UTF_8))) {
            storage.writeText(place.child(CONTENT), json);
        }
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Also absent if the record lost its extended attributes when the directory was copied. */
    Optional<CommitManifest> newest() throws IOException {
        return loadLast(entries);
    }

    /** As {@link #newest}, but never a compaction's. */
    Optional<CommitManifest> newestImport() throws IOException {
        return loadLast(ofImports());
    }

    CompactionHistory compactions() throws IOException {
        return loadLast(ownedBy(COMPACTION)).flatMap(CommitManifest::compaction).orElse(CompactionHistory.NONE);
    }

    private Optional<CommitManifest> loadLast(List<Storage.Entry> among) throws IOException {
        return among.isEmpty() ? Optional.empty() : load(among.get(among.size() - 1));
    }

    /** Fails if a cursor's record has lost its content, since starting over would import the directory's rows again. */
    private Optional<CommitManifest> newestOf(Optional<String> cursor) throws IOException {
        Optional<Storage.Entry> last = ownedBy(owner(cursor)).stream().reduce((older, newer) -> newer);
        Optional<CommitManifest> record = last.isPresent() ? load(last.get()) : Optional.empty();
        if (cursor.isPresent() && last.isPresent() && record.isEmpty()) {
            throw new TransferException("The hidden record " + last.get().location() + " has lost its extended"
                    + " attributes, which tell what this directory holds. Copy the directory again with -px, or delete"
                    + " that file: a saved job then continues from its cursor, and any other import from "
                    + TransferOption.LAST_VALUE + ".");
        }
        return record;
    }

    /** The newest record of a source. One left by a different job of the same name does not count. */
    Optional<CommitManifest> newestOf(Source.Identity source) throws IOException {
        return newestOf(source.recordKey()).filter(record -> record.subject().equals(source.subject()));
    }

    /** As {@link #newestOf(Source.Identity)}, but also absent if that record has lost its content. */
    Optional<CommitManifest> readableOf(Source.Identity source) throws IOException {
        return loadLast(ownedBy(owner(source.recordKey())))
                .filter(record -> record.subject().equals(source.subject()));
    }

    /** The newest record of each import that has written here, the newest of them first. */
    List<CommitManifest> all() throws IOException {
        List<CommitManifest> records = new ArrayList<>();
        Set<String> owners = new HashSet<>(Set.of(COMPACTION));
        for (int i = entries.size() - 1; i >= 0; i--) {
            if (owners.add(owner(entries.get(i).location().name()))) {
                load(entries.get(i)).ifPresent(records::add);
            }
        }
        return records;
    }

    Optional<String> generation() throws IOException {
        return newest().map(CommitManifest::generation);
    }

    /** Whether the directory has this plan's hidden record, or a later one that supersedes it. */
    boolean reached(StagedFilePublishPlan publication) throws IOException {
        return generation().equals(Optional.of(publication.generation()))
                && ownedBy(owner(publication.record())).stream()
                        .anyMatch(entry -> entry.location().name().compareTo(publication.record()) >= 0);
    }

    String nextName(Optional<String> cursor) {
        return nextNameOf(owner(cursor));
    }

    String nextCompactionName() {
        return nextNameOf(COMPACTION);
    }

    private String nextNameOf(String owner) {
        long last = entries.isEmpty()
                ? 0
                : Long.parseLong(part(entries.get(entries.size() - 1).location().name(), 1));
        return String.format(Locale.ROOT, ".ladle-%010d-%s.crc", last + 1, owner);
    }

    /** Deletes the records that the named one supersedes. */
    void prune(String name) throws IOException {
        for (Storage.Entry entry : ownedBy(owner(name))) {
            if (entry.location().name().compareTo(name) < 0) {
                storage.delete(entry.location());
            }
        }
    }

    /** Deletes the records that lost their extended attributes in a copy. */
    void deleteEmptied() throws IOException {
        for (Storage.Entry entry : entries) {
            if (load(entry).isEmpty()) {
                storage.delete(entry.location());
            }
        }
    }

    /** Copies the imports' records to a merged directory that is going to replace this one. It has no joined files. */
    void copyTo(Location destination) throws IOException {
        for (Storage.Entry entry : ofImports()) {
            Optional<String> json = text(entry);
            if (json.isPresent()) {
                write(storage, destination.child(entry.location().name()), json.get());
            }
        }
    }

    private List<Storage.Entry> ofImports() {
        return entries.stream()
                .filter(entry -> !owner(entry.location().name()).equals(COMPACTION))
                .toList();
    }

    private List<Storage.Entry> ownedBy(String owner) {
        return entries.stream()
                .filter(entry -> owner(entry.location().name()).equals(owner))
                .toList();
    }

    private Optional<CommitManifest> load(Storage.Entry entry) throws IOException {
        Location place = entry.location();
        if (!loaded.containsKey(place)) {
            String what = "The hidden record " + place;
            loaded.put(
                    place,
                    text(entry).map(json -> Json.readStored(json, CommitManifest.class, CommitManifest.VERSION, what)));
        }
        return loaded.getOrDefault(place, Optional.empty());
    }

    private Optional<String> text(Storage.Entry entry) throws IOException {
        return entry.directory()
                ? Optional.of(storage.readText(entry.location().child(CONTENT)))
                : storage.attachment(entry.location()).map(bytes -> new String(bytes, UTF_8));
    }

    private static String owner(Optional<String> cursor) {
        return cursor.map(RowFingerprinter::of).orElse("plain");
    }

    private static String owner(String name) {
        return part(name, 2);
    }

    private static String part(String name, int group) {
        return NAME.matcher(name).replaceFirst("$" + group);
    }
}
