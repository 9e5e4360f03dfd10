package dev.ladle.app.store;

import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.SingleThreadMetastore;
import dev.ladle.metastore.jobs.JobStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = "Put a backup in the metastore's place. The store that it replaces is kept beside it.",
        footer = "  ladle restore /backups/ladle-monday.db")
public final class RestoreCommand extends MetastoreSubcommand implements Runnable {

    @Parameters(paramLabel = "FILE", description = "A file that 'ladle backup' wrote.")
    private Path file = Path.of("");

    @Override
    public void run() {
        Path backup = file.toAbsolutePath().normalize();
        if (!Files.isRegularFile(backup)) {
            throw new LadleException("there is no file " + backup);
        }
        SingleThreadMetastore metastore = ladle().metastore();
        metastore.restoreFrom(backup);
        // Only the leases that the backup brought back: those in a shared job store are live.
        new JobStore(metastore, Clock.systemUTC()).leases().releaseAll();
        remark("Restored " + metastore.location() + " from " + backup + ".");
        noteShared("were not restored, and are as they were.");
        if (!jobs().isShared()) {
            remark("Imports catch up from the hidden records beside their data. Exports made since the backup"
                    + " are forgotten, and a rerun would repeat them.");
        }
    }
}
