package dev.ladle.transfer.directory;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.DestinationContents;
import dev.ladle.transfer.pipeline.Load;
import dev.ladle.transfer.pipeline.RowFeed;
import dev.ladle.transfer.pipeline.WriterFactory.Fragment;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.storage.FileErrorMessages;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes a scan's files into a staging directory, gives them their names, and adds the commit's hidden record. */
final class StagedDirectoryWrite implements Load {

    private final DirectoryDestination destination;
    private final ImportTargetDirectory target;
    private final Destination.Request request;
    private final PartFilter filter;
    private final Storage storage;
    private final Optional<CommitFileRemovals.PartSet> cleared;
    private final TargetDirectoryState state;
    private final DirectoryContentQueries contents;
    private final StagingDirectory staging;
    private @Nullable PartFiles parts;
    private List<Fragment> fragments = List.of();

    /** May replace what the tasks wrote with fewer rows. */
    interface PartFilter {

        List<Fragment> apply(List<Fragment> written, PartFiles parts, RowFeed rows, TargetDirectoryState state)
                throws IOException;
    }

    StagedDirectoryWrite(DirectoryDestination destination, Destination.Request request) throws IOException {
        this(destination, request, (written, parts, rows, state) -> written);
    }

    StagedDirectoryWrite(DirectoryDestination destination, Destination.Request request, PartFilter filter)
            throws IOException {
        this.destination = destination;
        this.request = request;
        this.filter = filter;
        target = destination.target();
        storage = destination.storage();
        requireWorkingDirectoryOutside();
        StagingDirectory.requireSameEncryptionZone(storage, target);
        cleared = runPrepare();
        if (request.replayed().isPresent() && destination.table().isPresent()) {
            CommitRecord replayed = request.replayed().get();
            List<String> names =
                    DirectoryCommitIntent.of(replayed).publication().names();
            destination.table().get().admitReplay(replayed.id(), names);
        }
        state = TargetDirectoryState.inspect(destination, request);
        contents = new DirectoryContentQueries(destination, state, request.source(), this::countRepeatedRows);
        staging = StagingDirectory.of(state.directory(), request.commit(), state.style());
    }

    @Override
    public Optional<DestinationContents> contents() {
        return Optional.of(contents);
    }

    @Override
    public Optional<Location> scratch() {
        return Optional.of(staging.attempts());
    }

    @Override
    public void write(RowFeed rows) throws IOException {
        write(rows, rows.table().schema());
    }

    /** The columns of the files that are added to or merged with, as far as they are known. */
    List<Column> recordedColumns() {
        return state.newest()
                .filter(any -> !state.files().isEmpty())
                .flatMap(CommitManifest::layout)
                .map(layout -> layout.schema().columns())
                .orElse(List.of());
    }

    /** Writes files with the given columns, of which those that the rows lack are NULL. */
    void write(RowFeed rows, Schema schema) throws IOException {
        Optional<Layout> last = state.newest().flatMap(CommitManifest::layout);
        PartFiles files = new PartFiles(destination, staging, state.files(), last, schema);
        parts = files;
        if (state.style() == StagedFilePublishPlan.Style.SWAP) {
            keepPermissions();
        }
        if (!state.merges()) {
            files.requireSameTypes(state, last);
        }
        // Check the key now. A first import merges nothing, so a wrong key would otherwise fail only the second.
        List<String> columns = files.layout().schema().names();
        for (String key : target.mergeKeys()) {
            if (columns.stream().noneMatch(key::equalsIgnoreCase)) {
                throw new TransferException(TransferOption.MERGE_KEY + " " + key
                        + " is not among the imported columns: " + String.join(", ", columns) + ".");
            }
        }
        Optional<CatalogTable.Encoder> encoder = destination.table().isPresent()
                ? Optional.of(destination.table().get().encoder(files.layout(), last))
                : Optional.empty();
        fragments = filter.apply(files.write(rows, encoder), files, rows, state);
    }

    @Override
    public Intent prepare(Optional<Checkpoint> next) throws IOException {
        long rows = fragments.stream().mapToLong(Fragment::rows).sum();
        StagedFiles staged = destination.table().isPresent()
                ? StagedFiles.inTable(destination.table().get(), request.commit(), state, parts(), fragments)
                : StagedFiles.inDirectory(target.basename(), request.source(), state, parts(), fragments);

        boolean addsNothing = staged.files().isEmpty() && !state.files().isEmpty();
        Optional<Layout> layout =
                addsNothing ? state.newest().flatMap(CommitManifest::layout) : Optional.of(parts().layout());
        return staged.writeManifest(destination, request, state, cleared, rows, layout, next);
    }

    /** A replacement must not open a private directory to others. Its files inherit the default ACL from the staging directory. */
    private void keepPermissions() throws IOException {
        Location old = state.directory();
        if (storage.bucketOf(old).isPresent() || !storage.isDirectory(old)) {
            return;
        }
        for (Location place : List.of(staging.root(), staging.incoming())) {
            storage.createDirectories(place);
            try {
                storage.copyPermissions(old, place);
            } catch (IOException e) {
                // Sqoop keeps no permissions at all, so a group that this user may not give away must not stop the job.
                destination
                        .environment()
                        .context()
                        .warn("The replacement for " + old + " cannot get all of its permissions: "
                                + FileErrorMessages.describe(e));
            }
        }
    }

    private PartFiles parts() {
        return Objects.requireNonNull(parts);
    }

    private long countRepeatedRows() throws IOException {
        return parts().countEqualRows(fragments, state.files());
    }

    /** Guards against an empty variable in the path, which could make the working directory the one to be replaced. */
    private void requireWorkingDirectoryOutside() throws IOException {
        Location directory = target.directory();
        Location work = Location.of(destination.environment().context().workingDirectory());
        if (target.mode() == ImportTargetDirectory.Mode.REPLACE
                && directory.local()
                && storage.canonical(work).toPath().startsWith(directory.toPath())) {
            throw new TransferException(TransferOption.DELETE_TARGET_DIR + " would delete " + directory
                    + ", which holds the working directory. Name a directory that only this import uses.");
        }
    }

    /** First records which files {@code <prepare>} may delete, so that their run finds out even if this one then dies. */
    private Optional<CommitFileRemovals.PartSet> runPrepare() throws IOException {
        PublishedFileInspector published = new PublishedFileInspector(storage, target.directory());
        Optional<CommitFileRemovals.PartSet> before = published.currentParts();
        before.ifPresent(parts -> request.lease().note(request.commit(), CommitFileRemovals.ofRemoval(parts)));
        request.prepare().run();
        destination.requireSameLinks();
        if (before.isEmpty() || !published.currentParts().equals(before)) {
            return before;
        }
        request.lease().note(request.commit(), "");
        return before.filter(parts -> target.mode() == ImportTargetDirectory.Mode.REPLACE);
    }
}
