package dev.ladle.transfer.importing;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.cursor.Cursor;
import dev.ladle.transfer.cursor.Ranges;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.Formats;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.source.Source;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Does all of an import that nobody sees: prepares, reads, merges, and lays the files out with their record. */
final class ImportStager implements Committer.Stager {
    static final String SUCCESS = "_SUCCESS";

    private final ImportPlan plan;
    private final Surroundings around;
    private final Storage storage;
    private final Cursors cursors;
    private final Lease lease;
    private final Runnable prepare;
    private final Optional<Commit> replayed;

    /** Given a commit to replay, it reads that one's window and leaves the cursor alone. */
    ImportStager(ImportPlan plan, Surroundings around, Lease lease, Runnable prepare, Optional<Commit> replayed) {
        this.plan = plan;
        this.around = around;
        this.storage = around.site().storage();
        this.cursors = new Cursors(plan, around.journal(), around.site());
        this.lease = lease;
        this.prepare = prepare;
        this.replayed = replayed;
    }

    @Override
    public Committer.Staged stage(Commit commit) throws IOException {
        requireNotAroundWork();
        Optional<Removal.Stock> cleared = prepare(commit);
        Landing target = Landing.inspect(
                storage,
                plan,
                replayed.map(Receipt::of).map(Receipt::publication),
                around.table().isPresent());
        Optional<HiddenRecord> own =
                target.newest().isPresent() ? cursors.recordIn(target.records()) : Optional.empty();
        Formats formats = new Formats(storage, around.site().classLoader());
        Staging staging = Staging.of(target.directory(), commit.id(), target.style());
        Layout layout;
        Parts parts;
        Delivery delivery;
        try (Source source = Source.open(plan.connection(), plan.source(), around.site())) {
            layout = formats.continuing(
                    target.files(),
                    target.newest().flatMap(HiddenRecord::layout),
                    new Layout(source.schema(), plan.format()));
            requireMergeKeys(layout.schema());
            formats.extension(layout.options());
            parts = new Parts(plan, around, staging, layout, encoding(target, layout));
            delivery = read(new Intake(plan, source, parts, cursors, around.site()), own);
        }
        Output output = around.table().isPresent()
                ? file(around.table().get(), commit, target, parts, delivery)
                : layOut(target, parts, delivery, formats.extension(layout.options()));
        Receipt receipt = new Receipt(
                Receipt.VERSION,
                new Publication(
                        output.style(),
                        target.newest().map(HiddenRecord::generation).orElse(commit.id()),
                        target.records().nextName(cursors.recordKey()),
                        output.files(),
                        output.retired(),
                        output.entry()),
                target.mode() == Destination.Mode.MERGE,
                cleared,
                delivery.window(),
                replayed.map(earlier -> Receipt.of(earlier).replayOf().orElse(earlier.id())),
                delivery.cursor().flatMap(Cursor::lastValue));

        boolean addsNothing = output.files().isEmpty() && !target.files().isEmpty();
        HiddenRecord record = new HiddenRecord(
                HiddenRecord.VERSION,
                commit.id(),
                commit.author(),
                delivery.rows(),
                receipt,
                cursors.name(),
                cursors.subject(),
                delivery.cursor(),
                own.map(HiddenRecord::covered).orElse(Ranges.NONE).union(delivery.read()),
                output.nextPart(),
                addsNothing ? target.newest().flatMap(HiddenRecord::layout) : Optional.of(layout));
        seal(target, record);
        return new Committer.Staged(
                delivery.rows(),
                receipt,
                delivery.cursor()
                        .filter(cursor -> cursors.name().isPresent() && replayed.isEmpty())
                        .map(Cursors::toStore));
    }

    /** A variable that came out empty must not make a target of the directory that the command runs in. */
    private void requireNotAroundWork() {
        Location directory = plan.destination().directory();
        if (plan.destination().mode() == Destination.Mode.REPLACE
                && directory.local()
                && around.site().workingDirectory().toAbsolutePath().startsWith(directory.toPath())) {
            throw new TransferException("--delete-target-dir would delete " + directory
                    + ", which holds the working directory. Name a directory of the import's own.");
        }
    }

    /** Notes beforehand whose files it may delete, so that their run learns of it even if this one then dies. */
    private Optional<Removal.Stock> prepare(Commit commit) throws IOException {
        Batches batches = new Batches(storage, plan.destination().directory());
        Optional<Removal.Stock> before = batches.stock();
        if (before.isPresent()) {
            lease.note(commit.id(), Removal.clearing(before.get()));
        }
        prepare.run();
        if (before.isEmpty() || !batches.stock().equals(before)) {
            return before;
        }
        lease.note(commit.id(), "");
        return before.filter(stock -> plan.destination().mode() == Destination.Mode.REPLACE);
    }

    private Delivery read(Intake intake, Optional<HiddenRecord> own) throws IOException {
        if (replayed.isPresent()) {
            return intake.again(replayed.get(), own, around.journal());
        }
        return plan.incremental().isPresent() ? intake.forward(own, around.limits()) : intake.all();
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

    private Optional<CatalogTable.Encoding> encoding(Landing target, Layout layout) throws IOException {
        return around.table().isEmpty()
                ? Optional.empty()
                : Optional.of(
                        around.table().get().encoding(layout, target.newest().flatMap(HiddenRecord::layout)));
    }

    private static Output file(CatalogTable table, Commit commit, Landing target, Parts parts, Delivery delivery)
            throws IOException {
        CatalogTable.Filing filing = table.file(
                delivery.parts().stream()
                        .map(part -> part.directory().child(PartWork.DATA))
                        .toList(),
                commit.id());
        List<Publication.DataFile> files = new ArrayList<>();
        for (Map.Entry<String, Storage.Entry> file : filing.files().entrySet()) {
            files.add(parts.move(file.getValue(), file.getKey()));
        }
        List<String> retired = Stream.concat(target.retired().stream(), filing.retired().stream())
                .distinct()
                .toList();
        return new Output(target.style(), files, retired, Optional.of(filing.entry()), target.nextPart());
    }

    private Output layOut(Landing target, Parts parts, Delivery delivery, String extension) throws IOException {
        int number = target.nextPart();
        if (plan.incremental().isPresent() && delivery.rows() == 0) {
            return Output.of(target, target.merges() ? Publication.Style.ADD : target.style(), List.of(), number);
        }
        if (target.merges()) {
            PartWork.Result merged = parts.merge(target.files(), delivery.parts());
            return Output.of(target, Publication.Style.SWAP, parts.collect(merged, name('r', 0, extension)), number);
        }
        List<Publication.DataFile> files = new ArrayList<>();
        for (PartWork.Result part : delivery.parts()) {
            files.addAll(parts.collect(part, name('m', number++, extension)));
        }
        return Output.of(target, target.style(), files, number);
    }

    private String name(char phase, int number, String extension) {
        return String.format(Locale.ROOT, "%s-%c-%05d%s", plan.destination().basename(), phase, number, extension);
    }

    /** Adds the hidden files. As under Sqoop, a directory that is appended to gets no {@code _SUCCESS}. */
    private void seal(Landing target, HiddenRecord record) throws IOException {
        Publication publication = record.receipt().publication();
        Location incoming = Staging.of(target.directory(), record.commit(), publication.style())
                .incoming();
        if (publication.style() == Publication.Style.SWAP && target.merges()) {
            target.records().copyTo(incoming);
        }
        if (publication.style() != Publication.Style.ADD && target.mode() != Destination.Mode.APPEND) {
            TextFiles.write(storage, incoming.child(SUCCESS), "");
        }
        HiddenRecords.write(storage, incoming, record);
    }

    /** The files that are ready. */
    private record Output(
            Publication.Style style,
            List<Publication.DataFile> files,
            List<String> retired,
            Optional<String> entry,

            int nextPart) {
        static Output of(Landing target, Publication.Style style, List<Publication.DataFile> files, int nextPart) {
            return new Output(style, files, target.retired(), Optional.empty(), nextPart);
        }
    }
}
