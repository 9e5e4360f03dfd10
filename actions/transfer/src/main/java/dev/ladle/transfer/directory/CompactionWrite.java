package dev.ladle.transfer.directory;

import dev.ladle.transfer.directory.StagedFilePublishPlan.DataFile;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.FileJoiner;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.Load;
import dev.ladle.transfer.pipeline.RowFeed;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.storage.FileErrorMessages;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stages the joined files of one directory, with a hidden record that says which files they stand for. */
final class CompactionWrite implements Load {
    /** The counter of the files that were joined. */
    static final String JOINED_FILES = "JOINED_FILES";

    /** The counter of their rows. The commit itself has none, since it delivers nothing. */
    static final String JOINED_ROWS = "JOINED_ROWS";

    private final DirectoryDestination destination;
    private final Destination.Request request;
    private final CompactionInput input;
    private final Job job;
    private final Storage storage;
    private final StagingDirectory staging;
    private final List<JoinablePart> written = new ArrayList<>();

    /**
     * What to join.
     *
     * @param rewrittenAs present if the runs' joiners write this new layout. Every file is then written anew, even by itself
     */
    record Job(List<CompactionPlanner.Run> runs, long targetBytes, Optional<Layout> rewrittenAs) {}

    CompactionWrite(DirectoryDestination destination, Destination.Request request, CompactionInput input, Job job) {
        this.destination = destination;
        this.request = request;
        this.input = input;
        this.job = job;
        storage = destination.storage();
        staging = StagingDirectory.of(input.directory(), request.commit(), StagedFilePublishPlan.Style.COMPACT);
        request.lease().note(request.commit(), DirectoryCommitIntent.COMPACTION_BEGUN);
    }

    @Override
    public void write(RowFeed none) throws IOException {
        storage.createDirectories(staging.incoming());
        copyPermissions(input.directory(), staging.incoming());
        for (CompactionPlanner.Run run : job.runs()) {
            List<JoinablePart> parts = run.parts();
            List<JoinablePart> joined =
                    joinGroups(parts, run.joiner(), job.rewrittenAs().isPresent());
            // Files shrink when they lose their headers and footers, so the joined ones may still be small.
            while (joined.size() < parts.size()) {
                parts = joined;
                joined = joinGroups(parts, run.joiner(), false);
            }
            joined.stream().filter(this::isStaged).forEach(written::add);
        }
    }

    @Override
    public Intent prepare(Optional<Checkpoint> none) throws IOException {
        List<DataFile> files = written.stream().map(JoinablePart::asDataFile).toList();
        Optional<CommitManifest> newest = input.records().newest();
        String record = input.records().nextCompactionName();
        DirectoryCommitIntent intent = new DirectoryCommitIntent(
                DirectoryCommitIntent.VERSION,
                new StagedFilePublishPlan(
                        StagedFilePublishPlan.Style.COMPACT,
                        newest.map(CommitManifest::generation).orElse(request.commit()),
                        record,
                        files,
                        List.of(),
                        Optional.empty()),
                false,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
        // A directory that has no record gets none, so the first import into it still takes its files for another's.
        if (newest.isPresent()) {
            CommitManifestFiles.write(storage, staging.incoming(), manifest(newest.get(), intent));
        }
        List<String> added = Stream.concat(files.stream().map(DataFile::name), Stream.of(record))
                .toList();
        storage.writeText(
                staging.changes(),
                Json.write(new CompactionPublisher.Changes(DirectoryCommitIntent.VERSION, replaced(), added)));
        return new Intent(
                0,
                UploadStager.stage(destination, request.commit(), intent, Map.of(), replaced()),
                Map.of(
                        JOINED_FILES,
                        written.stream()
                                .mapToLong(part -> part.sources().size())
                                .sum(),
                        JOINED_ROWS,
                        written.stream().mapToLong(JoinablePart::rows).sum(),
                        TransferResult.FILES,
                        (long) files.size(),
                        TransferResult.BYTES,
                        files.stream().mapToLong(DataFile::length).sum()));
    }

    private List<JoinablePart> joinGroups(List<JoinablePart> parts, Optional<FileJoiner> joiner, boolean singleOnesToo)
            throws IOException {
        List<JoinablePart> joined = new ArrayList<>();
        for (List<JoinablePart> group : JoinablePart.groups(parts, job.targetBytes())) {
            joined.add(group.size() > 1 || singleOnesToo ? join(group, joiner) : group.get(0));
        }
        return joined;
    }

    private JoinablePart join(List<JoinablePart> group, Optional<FileJoiner> joiner) throws IOException {
        destination.environment().context().cancellation().throwIfRequested();
        JoinablePart first = group.get(0);
        Location output = staging.incoming()
                .child(first.name().through(group.get(group.size() - 1).name()));
        List<JoinablePart> filled =
                group.stream().filter(part -> part.rows() > 0).toList();
        boolean keepsFirst = filled.isEmpty() && job.rewrittenAs().isEmpty();
        if (keepsFirst) {
            try (InputStream in =
                            Channels.newInputStream(storage.read(first.file().location()));
                    OutputStream out = storage.create(output)) {
                in.transferTo(out);
            }
        } else {
            joiner.orElseThrow().join(filled.stream().map(JoinablePart::file).toList(), output);
        }
        InputFile file = new InputFile(
                output,
                storage.find(output)
                        .orElseThrow(() -> new NoSuchFileException(output.text()))
                        .length(),
                first.file().partition(),
                filled.stream().findFirst().flatMap(part -> part.file().importedFormat()));
        long rows = filled.stream().mapToLong(JoinablePart::rows).sum();
        long found = keepsFirst ? 0 : joiner.orElseThrow().countRows(file);
        if (found != rows) {
            throw new TransferException(
                    "The " + group.size() + " files from " + first.file().location() + " on hold " + rows
                            + " rows, but the file that joins them has " + found + ". Nothing was changed.");
        }
        copyPermissions(first.file().location(), output);
        for (JoinablePart part : group) {
            if (isStaged(part)) {
                storage.delete(part.file().location());
            }
        }
        return new JoinablePart(
                file,
                rows,
                filled.stream().anyMatch(JoinablePart::recorded),
                group.stream().flatMap(part -> part.sources().stream()).toList());
    }

    private void copyPermissions(Location from, Location to) {
        try {
            storage.copyPermissions(from, to);
        } catch (IOException e) {
            throw new TransferException(
                    "The replacement for " + from + " cannot get its group and permissions: "
                            + FileErrorMessages.describe(e) + ". Nothing was changed.",
                    e);
        }
    }

    private boolean isStaged(JoinablePart part) {
        return part.file().location().parent().equals(staging.incoming());
    }

    /** The joined files, and the checksum files that Hadoop's local file system has put beside them. */
    private List<DataFile> replaced() {
        List<DataFile> files =
                written.stream().flatMap(part -> part.sources().stream()).toList();
        Set<String> checksums =
                files.stream().map(file -> "." + file.name() + ".crc").collect(Collectors.toSet());
        return Stream.concat(
                        files.stream(),
                        input.listing().stream().map(DataFile::of).filter(file -> checksums.contains(file.name())))
                .toList();
    }

    private CommitManifest manifest(CommitManifest newest, DirectoryCommitIntent intent) throws IOException {
        Map<String, Optional<DataFile>> replacements = new HashMap<>();
        for (JoinablePart part : written) {
            Optional<DataFile> listed = Optional.of(part.asDataFile()).filter(any -> part.recorded());
            part.sources().forEach(source -> replacements.put(source.name(), listed));
        }
        int afterFiles = TargetDirectoryState.numberAfter(replacements.keySet().stream());
        return new CommitManifest(
                CommitManifest.VERSION,
                request.commit(),
                CommitManifest.Author.of(destination.environment().log().origin()),
                0,
                intent,
                Optional.empty(),
                "",
                Optional.empty(),
                Optional.empty(),
                Math.max(newest.nextPart(), afterFiles),
                job.rewrittenAs().or(newest::layout),
                Optional.of(input.recorded()
                        .orElseThrow()
                        .carriedOver(input.checks())
                        .replacing(replacements)),
                Optional.of(input.records().compactions().after(written, newest)));
    }
}
