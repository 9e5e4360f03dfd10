package dev.ladle.sqoop.host;

import dev.ladle.engine.action.Origin;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.cursor.CursorLimits;
import dev.ladle.transfer.cursor.CursorState;
import dev.ladle.transfer.directory.CatalogTable;
import dev.ladle.transfer.directory.DirectoryDestination;
import dev.ladle.transfer.directory.DirectoryTarget;
import dev.ladle.transfer.directory.OutputGuard;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.InputChecks;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.PrepareAction;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.pipeline.Transfer;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.sqlsource.SqlSource;
import dev.ladle.transfer.sqlsource.SqlSourceSpec;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.UserErrors;
import java.io.IOException;
import java.util.Optional;

/** Gives a tool what its transfers need from the workplace. */
public final class Transfers {
    private static final String SHARED_DISK = "ladle.yarn.shared.disk";

    private final Workplace workplace;
    private final Origin origin;

    /** The origin is absent for a command outside any workflow. */
    public Transfers(Workplace workplace, Optional<Origin> origin) {
        this.workplace = workplace;
        this.origin = origin.orElseGet(CommitLog::commandOrigin);
    }

    /** Refuses a last value that does not suit the check column of a cursor with this stored state. */
    public static void requireLastValue(String cursor, String state, String lastValue) {
        CursorState.read(state, cursor).column().start(lastValue);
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
        return UserErrors.explained(() -> context().storage().canonical(location));
    }

    public TransferContext context() {
        return TransferContext.of(workplace);
    }

    /** This opens the job store. */
    public TransferEnvironment environment() {
        return TransferEnvironment.of(workplace, origin);
    }

    public CommitLog log() {
        return environment().log();
    }

    public InputChecks inputChecks() {
        return InputChecks.of(workplace.settings());
    }

    public OutputGuard outputGuard() {
        return new OutputGuard(context().storage(), log());
    }

    public SqlSource source(SqlSourceSpec spec) {
        return new SqlSource(environment(), spec, CursorLimits.of(workplace.settings()));
    }

    /** A directory that tasks write to. */
    public DirectoryDestination directory(DirectoryTarget target, FormatOptions format, Optional<CatalogTable> table)
            throws IOException {
        requireReachable(target.directory());
        return DirectoryDestination.of(environment(), target, format, inputChecks(), table);
    }

    public TransferResult run(Source source, Destination destination, PrepareAction prepare) {
        return UserErrors.explained(() -> Transfer.run(environment(), source, destination, prepare));
    }
}
