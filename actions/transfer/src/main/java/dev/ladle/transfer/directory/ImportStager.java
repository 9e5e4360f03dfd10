package dev.ladle.transfer.directory;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.cursor.CheckValueRanges;
import dev.ladle.transfer.cursor.CursorState;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.FormatRegistry;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.source.SourceSession;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.Json;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Does all of an import that nobody sees: prepares, reads, lines the files up, and writes their record. */
final class ImportStager implements Committer.Stager {
    static final String SUCCESS = "_SUCCESS";

    private final ImportPlan plan;
    private final Surroundings around;
    private final Storage storage;
    private final Cursors cursors;
    private final Lease lease;
    private final Preparation prepare;
    private final Scope scope;
    private final Optional<Commit> replayed;

    ImportStager(ImportPlan plan, Surroundings around, Lease lease, Preparation prepare, Scope scope) {
        this.plan = plan;
        this.around = around;
        this.storage = around.site().storage();
        this.cursors = new Cursors(plan, around.journal(), around.site());
        this.lease = lease;
        this.prepare = prepare;
        this.scope = scope;
        this.replayed = scope instanceof Scope.Again again ? Optional.of(again.commit()) : Optional.empty();
    }

    @Override
    public Committer.Staged stage(Commit commit) throws IOException {
        requireNotAroundWork();
        requireSqoopParityOnTakeover();
        StagingDirectory.requireSameEncryptionZone(storage, plan.destination());
        Optional<RemovalRecord.Stock> cleared = prepare(commit);
        admitReplay();
        DirectoryState landing = DirectoryState.inspect(
                around, plan, replayed.map(DirectoryIntent::of).map(DirectoryIntent::publication));
        Contents contents = Contents.of(around, landing, cursors);
        FormatRegistry formats = new FormatRegistry(storage, around.site().classLoader());
        StagingDirectory staging = StagingDirectory.of(landing.directory(), commit.id(), landing.style());
        Layout layout;
        String extension;
        Parts parts;
        Delivery delivery;
        try (SourceSession source = SourceSession.open(plan.connection(), plan.source(), around.site())) {
            source.requireSqoopParity(plan.format().zone(), false);
            layout = formats.continuing(
                    landing.files(),
                    landing.newest().flatMap(CommitManifest::layout),
                    new Layout(source.schema(), plan.format()));
            requireMergeKeys(layout.schema());
            extension = formats.extension(layout.options());
            parts = new Parts(plan, around, staging, layout, encoding(landing, layout));
            delivery = read(new Intake(around, source, parts, cursors, lease, contents));
        }
        StagedFiles lineup = around.table().isPresent()
                ? StagedFiles.inTable(around.table().get(), commit.id(), landing, parts, delivery)
                : StagedFiles.inDirectory(plan, landing, parts, delivery, extension);
        DirectoryIntent receipt = new DirectoryIntent(
                DirectoryIntent.VERSION,
                new PublishPlan(
                        lineup.style(),
                        landing.newest().map(CommitManifest::generation).orElse(commit.id()),
                        landing.records().nextName(cursors.recordKey()),
                        lineup.files(),
                        lineup.retired(),
                        lineup.entry()),
                landing.mode() == DirectoryTarget.Mode.MERGE,
                cleared,
                delivery.window(),
                replayed.map(earlier -> DirectoryIntent.of(earlier).replayOf().orElse(earlier.id())),
                delivery.cursor().flatMap(CursorState::lastValue));

        boolean addsNothing = lineup.files().isEmpty() && !landing.files().isEmpty();
        CommitManifest record = new CommitManifest(
                CommitManifest.VERSION,
                commit.id(),
                commit.author(),
                delivery.rows(),
                receipt,
                cursors.name(),
                cursors.subject(),
                delivery.cursor().map(Json::tree),
                contents.own()
                        .map(CommitManifest::covered)
                        .orElse(CheckValueRanges.NONE)
                        .union(delivery.read()),
                lineup.nextPart(),
                addsNothing ? landing.newest().flatMap(CommitManifest::layout) : Optional.of(layout),
                Optional.of(lineup.style() == PublishPlan.Style.ADD ? landing.recorded() : FileInventory.EMPTY)
                        .filter(any -> around.table().isEmpty()));
        seal(landing, record);
        return new Committer.Staged(
                delivery.rows(),
                receipt,
                delivery.cursor()
                        .filter(cursor -> cursors.name().isPresent() && scope instanceof Scope.New)
                        .map(Cursors::toStore));
    }

    /** A variable that came out empty must not make a target of the directory that the command runs in. */
    private void requireNotAroundWork() throws IOException {
        Location directory = plan.destination().directory();
        if (plan.destination().mode() == DirectoryTarget.Mode.REPLACE
                && directory.local()
                && storage.canonical(Location.of(around.site().workingDirectory()))
                        .toPath()
                        .startsWith(directory.toPath())) {
            throw new TransferException("--delete-target-dir would delete " + directory
                    + ", which holds the working directory. Name a directory of the import's own.");
        }
    }

    /** This comes before the preparation, which may delete the files that show who ran the job before. */
    private void requireSqoopParityOnTakeover() throws IOException {
        if (holdsForeignFiles()) {
            try (SourceSession source = SourceSession.open(plan.connection(), plan.source(), around.site())) {
                source.requireSqoopParity(plan.format().zone(), true);
            }
        }
    }

    /** Whether this is Ladle's first import into a directory that another program, most often Sqoop, has filled. */
    private boolean holdsForeignFiles() throws IOException {
        Location directory = plan.destination().directory();
        return storage.find(directory).filter(Storage.Entry::directory).isPresent()
                && new ManifestFiles(storage, directory).newest().isEmpty()
                && storage.list(directory).stream()
                        .anyMatch(entry -> !entry.location().name().matches("[._].*"));
    }

    /** Notes beforehand whose files it may delete, so that their run learns of it even if this one then dies. */
    private Optional<RemovalRecord.Stock> prepare(Commit commit) throws IOException {
        PublishedFiles batches = new PublishedFiles(storage, plan.destination().directory());
        Optional<RemovalRecord.Stock> before = batches.stock();
        if (before.isPresent()) {
            lease.note(commit.id(), RemovalRecord.clearing(before.get()));
        }
        prepare.run();
        if (before.isEmpty() || !batches.stock().equals(before)) {
            return before;
        }
        lease.note(commit.id(), "");
        return before.filter(stock -> plan.destination().mode() == DirectoryTarget.Mode.REPLACE);
    }

    private void admitReplay() throws IOException {
        if (replayed.isPresent() && around.table().isPresent()) {
            List<String> files = DirectoryIntent.of(replayed.get()).publication().files().stream()
                    .map(PublishPlan.DataFile::name)
                    .toList();
            around.table().get().admitReplay(replayed.get().id(), files);
        }
    }

    private Delivery read(Intake intake) throws IOException {
        if (scope instanceof Scope.New fresh) {
            return plan.incremental().isPresent() ? intake.forward(fresh.thorough()) : intake.all();
        }
        return replayed.isPresent()
                ? intake.again(replayed.get())
                : intake.missing(new DirectoryVerifier(plan, around));
    }

    /** A first import has nothing to merge with, and would let a wrong key pass until the second. */
    private void requireMergeKeys(Schema schema) {
        for (String key : plan.destination().mergeKeys()) {
            if (schema.names().stream().noneMatch(key::equalsIgnoreCase)) {
                throw new TransferException("--merge-key " + key + " is not among the imported columns: "
                        + String.join(", ", schema.names()) + ".");
            }
        }
    }

    private Optional<CatalogTable.Encoding> encoding(DirectoryState landing, Layout layout) throws IOException {
        return around.table().isEmpty()
                ? Optional.empty()
                : Optional.of(
                        around.table().get().encoding(layout, landing.newest().flatMap(CommitManifest::layout)));
    }

    /** Adds the hidden files. As under Sqoop, a directory that is appended to gets no {@code _SUCCESS}. */
    private void seal(DirectoryState landing, CommitManifest record) throws IOException {
        PublishPlan publication = record.receipt().publication();
        Location incoming = StagingDirectory.of(landing.directory(), record.commit(), publication.style())
                .incoming();
        if (publication.style() == PublishPlan.Style.SWAP && landing.merges()) {
            landing.records().copyTo(incoming);
        }
        if (publication.style() != PublishPlan.Style.ADD && landing.mode() != DirectoryTarget.Mode.APPEND) {
            TextFiles.write(storage, incoming.child(SUCCESS), "");
        }
        ManifestFiles.write(storage, incoming, record);
    }
}
