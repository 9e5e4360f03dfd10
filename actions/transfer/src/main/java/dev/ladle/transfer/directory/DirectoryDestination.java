package dev.ladle.transfer.directory;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.InputChecks;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.pipeline.Committer;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.DestinationHistory;
import dev.ladle.transfer.pipeline.Load;
import dev.ladle.transfer.pipeline.PrepareAction;
import dev.ladle.transfer.pipeline.Transfer;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.storage.Location;
import java.io.IOException;
import java.util.Optional;

/** A directory on any file system with an atomic rename, or the directory of a {@link CatalogTable}. */
public final class DirectoryDestination implements Destination {
    final TransferEnvironment environment;
    final DirectoryTarget target;
    final FormatOptions format;
    final InputChecks checks;
    final Optional<CatalogTable> table;
    private final DirectoryTarget asNamed;

    private DirectoryDestination(
            TransferEnvironment environment,
            DirectoryTarget asNamed,
            FormatOptions format,
            InputChecks checks,
            Optional<CatalogTable> table)
            throws IOException {
        this.environment = environment;
        this.asNamed = asNamed;
        this.target = asNamed.canonical(environment.storage());
        this.format = format;
        this.checks = checks;
        this.table = table;
    }

    /** The checks decide how strictly existing files must match their hidden record in a merge or an append. */
    public static DirectoryDestination of(
            TransferEnvironment environment,
            DirectoryTarget target,
            FormatOptions format,
            InputChecks checks,
            Optional<CatalogTable> table)
            throws IOException {
        environment.storage().requireAtomicRename(target.directory());
        return new DirectoryDestination(environment, target, format, checks, table);
    }

    @Override
    public Traits traits() {
        return target.traits();
    }

    @Override
    public Load begin(Request request) throws IOException {
        return new DirectoryLoad(this, request, DirectoryLoad.PartFilter.NONE);
    }

    @Override
    public Committer committer() {
        return new DirectoryCommitter(environment.storage(), table);
    }

    @Override
    public DestinationHistory history() {
        return new DirectoryHistory(environment, target, table);
    }

    /** Creates this directory, which must not exist, in one commit from files that the caller writes. */
    public TransferResult createFrom(Filler filler) throws IOException {
        return Transfer.run(
                environment,
                FilledDirectoryLoad.NO_SOURCE,
                loadedBy(request -> new FilledDirectoryLoad(this, request, filler)),
                PrepareAction.NONE);
    }

    /** This directory with another kind of load. */
    Destination loadedBy(LoadFactory loads) {
        DirectoryDestination directory = this;
        return new Destination() {
            @Override
            public Traits traits() {
                return directory.traits();
            }

            @Override
            public Load begin(Request request) throws IOException {
                return loads.begin(request);
            }

            @Override
            public Committer committer() {
                return directory.committer();
            }

            @Override
            public DestinationHistory history() {
                return directory.history();
            }
        };
    }

    /** Fails if {@code <prepare>} deleted a link to the directory, since readers would no longer find the new files. */
    void requireSameLinks() throws IOException {
        if (!asNamed.equals(target) && !asNamed.canonical(environment.storage()).equals(target)) {
            throw new TransferException(
                    "<prepare> deleted the link through which " + asNamed.directory() + " led to " + target.directory()
                            + ". Delete what the directory holds instead, or run the import again to make a new one.");
        }
    }

    interface LoadFactory {
        Load begin(Request request) throws IOException;
    }

    /** Writes files into a staging directory. */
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
