package dev.ladle.app.store;

import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.SingleThreadMetastore;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = "Copy the metastore to a file. Runs may go on meanwhile. The key is not copied.",
        footer = "  ladle backup /backups/ladle-monday.db")
public final class BackupCommand extends MetastoreSubcommand implements Runnable {

    @Parameters(paramLabel = "FILE", description = "The file to write.")
    private Path file = Path.of("");

    @Option(names = "--overwrite", description = "Replace the file if it exists.")
    private boolean overwrite;

    @Override
    public void run() {
        Path backup = file.toAbsolutePath().normalize();
        SingleThreadMetastore metastore = ladle().metastore();
        if (Files.isDirectory(backup) || !Files.isDirectory(backup.resolveSibling("."))) {
            throw new LadleException(backup + " is not the name of a file in a directory that exists");
        }
        if (backup.startsWith(metastore.location())) {
            throw new LadleException(backup + " lies in the metastore's own directory. Name a file elsewhere");
        }
        if (Files.exists(backup) && !overwrite) {
            throw new LadleException(backup + " exists. Name another file, or give --overwrite");
        }
        metastore.backUpTo(backup);
        remark("Wrote " + backup + ". Restoring it also takes the present key; keep a copy of that.");
        noteShared("are not in this backup. Use 'nodetool snapshot', and keep a copy of their key.");
    }
}
