package dev.ladle.connector;

import dev.ladle.engine.action.Origin;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.UserErrors;
import java.nio.file.Path;
import java.util.Optional;

/** A command that has passed all rules, and what it runs with. */
public interface CommandContext {
    SqoopCommand command();

    /** Already under the command's {@code -D} settings and {@code -libjars}. */
    Workplace workplace();

    /** Absent outside a workflow. */
    Optional<Origin> origin();

    /** What the standard flags say of the files to write. {@code defaults} supplies the delimiters that they leave open. */
    FormatOptions format(TextDialect defaults);

    /** The directory that {@code --target-dir}, or {@code --warehouse-dir} and {@code --table}, name. */
    Location targetDirectory();

    /** A file that a flag names on local disk, whatever the default file system is. */
    Path localFile(String name);

    /** The password in a file, local or on HDFS. It is masked from then on. */
    String readPassword(String file);

    /** Asks on the terminal, and masks the answer from then on. Empty when nobody is there to ask. */
    Optional<String> askPassword(String prompt);

    /** A user's path on any file system. A sandbox run maps it below its local root. */
    default Location locate(String path) {
        return new Location(workplace().files().resolve(path).toString());
    }

    /** As {@link #locate}, for what is only read. */
    default Location locateInput(String path) {
        return new Location(workplace().files().resolveForReading(path).toString());
    }

    /** The one name of a place, by which two can be compared. */
    default Location canonical(Location location) {
        return UserErrors.explained(
                () -> TransferContext.of(workplace()).storage().canonical(location));
    }

    /** Refuses a path on this machine's disk for tasks in containers, each of which would use its own node's disk. */
    default void requireReachable(Location location) {
        String setting = "ladle.yarn.shared.disk";
        if (location.local()
                && workplace().tasks().remote()
                && !workplace().settings().flag(setting, false)) {
            throw new LadleException(location + " is on this machine's disk, which containers on YARN do not see. Use a"
                    + " path on the cluster, or set ladle.runner=local. If every node has this directory mounted under"
                    + " the same name, set " + setting + "=true");
        }
    }

    /** Opens the job store. Outside a workflow, each result has an idempotency key of its own. */
    default TransferEnvironment environment() {
        return TransferEnvironment.of(workplace(), origin().orElseGet(CommitLog::commandOrigin));
    }
}
