package dev.ladle.transfer.directory;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.cursor.CursorLimits;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.InputChecks;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.verify.Verification;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.Workers;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs imports so that each row lands once, whatever fails and whoever else is at work. */
public final class Importer {
    private final Surroundings around;
    private final TransferContext context;
    private final Journal journal;
    private final Recovery recovery;
    private final OutputGuard custody;

    public Importer(TransferContext context, Workers workers, Journal journal, CursorLimits limits) {
        this(new Surroundings(context, workers, journal, limits, InputChecks.ALL, Optional.empty()));
    }

    private Importer(Surroundings around) {
        this.around = around;
        this.context = around.site();
        this.journal = around.journal();
        recovery = new Recovery(around);
        custody = new OutputGuard(context.storage(), journal);
    }

    /** An importer for plans that append to this table's directory. */
    public Importer into(CatalogTable table) {
        return new Importer(new Surroundings(
                context, around.workers(), journal, around.limits(), around.checks(), Optional.of(table)));
    }

    /** An importer that holds the files which it merges or adds to only so far to their record. */
    public Importer checking(InputChecks checks) {
        return new Importer(
                new Surroundings(context, around.workers(), journal, around.limits(), checks, around.table()));
    }

    /**
     * Imports, unless the journal's author has done so already.
     *
     * @param prepare may delete files. It runs once the destination is this import's alone and earlier commits are
     *     settled, and not at all if an earlier commit's files are kept
     */
    public ImportResult run(ImportPlan given, Preparation prepare) throws IOException {
        context.storage().requireAtomicRename(given.destination().directory());
        ImportPlan plan = canonical(given);
        Location directory = plan.destination().directory();
        Cursors cursors = new Cursors(plan, journal, context);
        ImportResult result;
        try (Lease lease = journal.lease(directory.text(), cursors.name())) {
            Committer committer = recovery.settle(lease, directory, cursors);
            Optional<Commit> earlier = journal.lastOfStep(directory.text(), cursors.name());
            if (earlier.isPresent() && stands(plan, earlier.get())) {
                registerAgain(earlier.get());
                context.info("Commit " + earlier.get().id() + " has already imported these "
                        + earlier.get().rows() + " rows; nothing is read");
                return DirectoryIntent.of(earlier.get()).result(earlier.get().rows());
            }
            Scope scope = earlier.filter(commit -> keepsWindow(plan, commit))
                    .<Scope>map(Scope.Again::new)
                    .orElse(new Scope.New(false));
            if (earlier.isEmpty()) {
                new LostPeriodGuard(around, cursors.route()).requireNoLostPeriod(directory, prepare);
            }
            result = committer.commit(
                    new ImportStager(plan, around, lease, () -> prepareKeepingLinks(prepare, given, plan), scope));
        }
        recovery.sweepBeside(directory);
        return result;
    }

    /**
     * Whether the author's last import need not be made again. Ask also when its run stops unfinished: files that are
     * gone by then were moved on by that run, and those that go afterwards were not.
     *
     * @throws TransferException if that cannot be told
     */
    public boolean outputIntact(ImportPlan given) throws IOException {
        ImportPlan plan = canonical(given);
        Optional<Commit> earlier =
                journal.lastOfStep(plan.destination().directory().text(), new Cursors(plan, journal, context).name());
        return earlier.isEmpty() || custody.accountsFor(earlier.get());
    }

    /** As {@link #outputIntact}, for the author's last import to each destination, wherever those are. */
    public boolean importsIntact() throws IOException {
        Map<String, Commit> last = new HashMap<>();
        journal.ofRun().stream()
                .filter(commit -> commit.author().step().equals(journal.author().step()))
                .forEach(commit -> last.put(commit.destination(), commit));
        boolean intact = true;
        for (Commit commit : last.values()) {
            intact &= custody.accountsFor(commit);
        }
        return intact;
    }

    /**
     * Keeps other runs from replacing what the author's run has imported at a location, until the result is closed.
     *
     * @throws TransferException if one has done so already
     */
    public Closeable hold(Location input) throws IOException {
        return custody.hold(input);
    }

    /** Compares the destination with the source. Imports to it wait meanwhile. */
    public Verification verify(ImportPlan given, int listed) throws IOException {
        ImportPlan plan = canonical(given);
        Location directory = plan.destination().directory();
        Cursors cursors = new Cursors(plan, journal, context);
        try (Lease lease = journal.lease(directory.text(), cursors.name())) {
            Committer committer = recovery.settle(lease, directory, cursors);
            Commit scratch = lease.begin();
            try (Closeable ignored = () -> committer.discard(scratch)) {
                return new DirectoryVerifier(plan, around).verify(lease, scratch, listed);
            }
        }
    }

    /**
     * Imports the rows that are new, those that are late at any depth, and then those that the directory's files lack.
     *
     * @return how many rows that was
     */
    public long repair(ImportPlan given) throws IOException {
        context.storage().requireAtomicRename(given.destination().directory());
        ImportPlan plan = canonical(given);
        Location directory = plan.destination().directory();
        Cursors cursors = new Cursors(plan, journal, context);
        if (cursors.name().isEmpty()) {
            throw new TransferException("Only an incremental import can be repaired. Run this job again instead.");
        }
        // A repair adds to what the job has made, whatever its flags say about a directory that exists.
        ImportPlan adding = plan.destination().mode() == DirectoryTarget.Mode.MERGE
                ? plan
                : plan.into(new DirectoryTarget(
                        directory,
                        DirectoryTarget.Mode.APPEND,
                        List.of(),
                        plan.destination().basename()));
        try (Lease lease = journal.lease(directory.text(), cursors.name())) {
            Committer committer = recovery.settle(lease, directory, cursors);
            // Missing files do not stop it, since it is to bring their rows back.
            Surroundings lenient = checking(new InputChecks(false, true)).around;
            long rows = 0;
            for (Scope scope : List.of(new Scope.New(true), new Scope.Missing())) {
                rows += committer
                        .commit(new ImportStager(adding, lenient, lease, () -> {}, scope))
                        .rows();
            }
            return rows;
        }
    }

    /** Makes a new directory in one commit, from files that come from no database. */
    public ImportResult createDirectory(Location given, Filler filler) throws IOException {
        context.storage().requireAtomicRename(given);
        Location directory = context.storage().canonical(given);
        try (Lease lease = journal.lease(directory.text(), Optional.empty())) {
            Committer committer = new Committer(around, lease);
            committer.recover();
            Optional<Commit> made = journal.lastOfPass(directory.text(), Optional.empty());
            if (made.isPresent() && context.storage().find(directory).isPresent()) {
                return DirectoryIntent.of(made.get()).result(made.get().rows());
            }
            return committer.commit(new DirectoryStager(context.storage(), directory, filler));
        }
    }

    private boolean stands(ImportPlan plan, Commit earlier) throws IOException {
        PublishedFiles batches =
                new PublishedFiles(context.storage(), plan.destination().directory());
        PublishPlan publication = DirectoryIntent.of(earlier).publication();
        if (earlier.author().pass().equals(journal.author().pass())) {
            // The action has not succeeded, so no later node has moved its directory on: if that is gone, it is lost.
            return batches.sameGeneration(publication)
                    && !batches.fate(earlier, journal).displaced();
        }
        return keepsWindow(plan, earlier) && batches.intact(publication);
    }

    /** An external table's files outlive their partition, and then hold rows that no reader sees. */
    private void registerAgain(Commit earlier) {
        Optional<String> entry = DirectoryIntent.of(earlier).publication().entry();
        around.table().flatMap(table -> entry.flatMap(table::register)).ifPresent(obstacle -> {
            throw new TransferException("The files of commit " + earlier.id() + " are in " + earlier.destination()
                    + ", but " + obstacle + ".");
        });
    }

    /** Leases and commits know a directory by one name. A link that is to be replaced is not followed. */
    private ImportPlan canonical(ImportPlan plan) throws IOException {
        DirectoryTarget given = plan.destination();
        Location directory = given.mode() == DirectoryTarget.Mode.REPLACE
                ? context.storage()
                        .canonical(given.directory().parent())
                        .child(given.directory().name())
                : context.storage().canonical(given.directory());
        return plan.into(new DirectoryTarget(directory, given.mode(), given.mergeKeys(), given.basename()));
    }

    /** Without the link that it followed, an import would land where its readers no longer look. */
    private void prepareKeepingLinks(Runnable prepare, ImportPlan given, ImportPlan followed) {
        prepare.run();
        if (!given.equals(followed) && !leadsTo(given, followed)) {
            throw new TransferException("<prepare> deleted the link through which "
                    + given.destination().directory() + " led to "
                    + followed.destination().directory()
                    + ". Delete what the directory holds instead, or run the import again to make a new one.");
        }
    }

    private boolean leadsTo(ImportPlan given, ImportPlan followed) {
        try {
            return canonical(given).equals(followed);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean keepsWindow(ImportPlan plan, Commit earlier) {
        return plan.incremental().isPresent()
                && plan.destination().mode() != DirectoryTarget.Mode.MERGE
                && DirectoryIntent.of(earlier).window().isPresent();
    }

    /** Writes files into a directory that nobody sees yet. */
    public interface Filler {
        Filled fill(Location directory) throws IOException;
    }

    /**
     * What a {@link Filler} wrote.
     *
     * @param layout present only if it is certain, since it then decides how the files are read
     */
    public record Filled(long rows, Optional<Layout> layout) {}
}
