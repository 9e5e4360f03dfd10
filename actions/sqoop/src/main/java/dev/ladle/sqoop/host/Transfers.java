package dev.ladle.sqoop.host;

import dev.ladle.engine.action.Origin;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.transfer.commit.Author;
import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.cursor.CursorLimits;
import dev.ladle.transfer.cursor.CursorState;
import dev.ladle.transfer.directory.CatalogTable;
import dev.ladle.transfer.directory.ImportPlan;
import dev.ladle.transfer.directory.ImportResult;
import dev.ladle.transfer.directory.Importer;
import dev.ladle.transfer.directory.Preparation;
import dev.ladle.transfer.directory.SinkImporter;
import dev.ladle.transfer.directory.SinkPlan;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.InputChecks;
import dev.ladle.transfer.storage.FileErrors;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.SchemeStorage;
import dev.ladle.transfer.verify.Verification;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.Workers;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Optional;

/** The way from a tool to the transfer module. */
public final class Transfers {
    private static final String SHARED_DISK = "ladle.yarn.shared.disk";

    private final Workplace workplace;
    private final Author author;

    /** The origin is absent for a command outside any workflow. */
    public Transfers(Workplace workplace, Optional<Origin> origin) {
        this(
                workplace,
                origin.map(from -> new Author(from.runId(), from.node(), from.step(), from.pass()))
                        .orElseGet(Author::command));
    }

    public Transfers(Workplace workplace, Author author) {
        this.workplace = workplace;
        this.author = author;
    }

    /** Runs work, and turns what a user can mend into a {@link LadleException}. */
    public static <T> T explained(Attempt<T> work) {
        try {
            return work.run();
        } catch (TransferException | MetastoreException e) {
            throw new LadleException(String.valueOf(e.getMessage()), e);
        } catch (IOException e) {
            throw new LadleException(FileErrors.describe(e), e);
        } catch (UncheckedIOException e) {
            throw new LadleException(FileErrors.describe(Objects.requireNonNull(e.getCause())), e);
        }
    }

    /** Refuses a last value that does not suit the check column of a cursor with this stored state. */
    public static void requireLastValue(String cursor, String state, String lastValue) {
        explained(() -> CursorState.read(state, cursor).column().start(lastValue));
    }

    /** A user's path, resolved as the workplace resolves it. */
    public Location locate(String path) {
        return new Location(workplace.files().resolve(path).toString());
    }

    /** As {@link #locate}, for what is only read. */
    public Location locateInput(String path) {
        return new Location(workplace.files().resolveForReading(path).toString());
    }

    /** Refuses a path on this machine's disk for work in containers, each of which would use its own node's disk. */
    public void requireReachable(Location location) {
        if (location.local()
                && workplace.tasks().remote()
                && !workplace.settings().flag(SHARED_DISK, false)) {
            throw new LadleException(location + " is on this machine's disk, which containers on YARN do not see. Use a"
                    + " path on the cluster, or set ladle.runner=local. If every node has this directory mounted under"
                    + " the same name, set " + SHARED_DISK + "=true");
        }
    }

    /** The one name of a place, by which two can be compared. */
    public Location canonical(Location location) {
        return explained(() -> context().storage().canonical(location));
    }

    public TransferContext context() {
        return TransferContext.of(
                new SchemeStorage(() -> workplace.files().hadoop()),
                workplace.classLoader(),
                workplace.workingDirectory(),
                workplace.monitor(),
                workplace.cancellation());
    }

    /** The name, such as {@code import orders}, is what a cluster shows of the work. */
    public Workers workers(String name) {
        return new TaskWorkers(
                workplace.tasks(),
                author.run().isEmpty() ? name : name + " (" + author.node() + " of " + author.run() + ")");
    }

    public Journal journal() {
        return new StoreJournal(workplace.jobs(), author, LeaseTerms.of(workplace.settings()), context());
    }

    /** How far readers are held to what imports have recorded, as the settings say. */
    public InputChecks inputChecks() {
        return new InputChecks(
                workplace.settings().flag(InputChecks.FILES, true),
                workplace.settings().flag(InputChecks.LAYOUT, true));
    }

    /** Runs {@code prepare} once the destination is this import's alone and any earlier commit is settled. */
    public ImportResult runImport(ImportPlan plan, Preparation prepare) {
        requireReachable(plan.destination().directory());
        return explained(() -> importer("import", plan).run(plan, prepare));
    }

    /** As {@link #runImport}, into the directory of a table whose definition a catalog keeps. */
    public ImportResult runImport(ImportPlan plan, CatalogTable table, Runnable prepare) {
        requireReachable(plan.destination().directory());
        return explained(() -> importer("import", plan).into(table).run(plan, prepare::run));
    }

    /** Runs {@code prepare} once the sink is this import's alone. */
    public ImportResult runImport(SinkPlan plan, Runnable prepare) {
        Workers workers = workers("import " + plan.source().table().orElse("query"));
        CursorLimits limits = CursorSettings.limits(workplace.settings());
        return explained(() -> new SinkImporter(context(), workers, journal(), limits).run(plan, prepare));
    }

    /** Answers {@link dev.ladle.engine.action.ActionType#outputCheck} for an import. It opens no source. */
    public boolean outputIntact(ImportPlan plan) {
        return explained(() -> importer("import", plan).outputIntact(plan));
    }

    /** As {@link #outputIntact}, for imports whose directories the command does not name. */
    public boolean importsIntact() {
        return explained(() -> importer("import").importsIntact());
    }

    /** Reads files while no other run can replace those that this one has imported there. */
    public <T> T reading(Location input, Attempt<T> work) throws IOException {
        try (Closeable ignored = importer("export").hold(input)) {
            return work.run();
        }
    }

    /** Compares an import's destination with its source, and lists up to so many keys of each difference. */
    public Verification verify(ImportPlan plan, int listed) {
        return explained(() -> importer("verify", plan).verify(plan, listed));
    }

    /** Imports what an incremental import's destination lacks, and returns how many rows that was. */
    public long repair(ImportPlan plan) {
        requireReachable(plan.destination().directory());
        return explained(() -> importer("repair", plan).repair(plan));
    }

    /** Makes a directory in one commit. The filler writes its files out of sight. */
    public ImportResult createDirectory(Location directory, Importer.Filler filler) {
        return explained(() -> importer("merge").createDirectory(directory, filler));
    }

    private Importer importer(String doing, ImportPlan plan) {
        return importer(doing + " " + plan.source().table().orElse("query"));
    }

    private Importer importer(String name) {
        return new Importer(context(), workers(name), journal(), CursorSettings.limits(workplace.settings()))
                .checking(inputChecks());
    }

    /** Work that may touch files. */
    public interface Attempt<T> {
        T run() throws IOException;
    }
}
