package dev.ladle.app;

import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.directory.DirectoryDestination;
import dev.ladle.transfer.pipeline.Transfer;
import dev.ladle.transfer.sqlsource.DatabaseTableSource;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;

/**
 * Sets up libraries on a second core while the command reads its settings and opens the metastore. A short import spends
 * most of its time waiting for these. Nothing here touches a file or a database, and nothing depends on its finishing.
 */
final class LibraryPreloader {
    private LibraryPreloader() {}

    static void begin() {
        Thread thread = new Thread(LibraryPreloader::run, "ladle-preloader");
        thread.setDaemon(true);
        // If a failure here matters, the command runs into it too and reports it.
        thread.setUncaughtExceptionHandler((failed, fault) -> {});
        thread.start();
    }

    /** In the order in which a command needs them. */
    static void run() {
        try {
            Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
        JobStore.preload();
        DirectoryDestination.preload();
        Database.preload();
        DatabaseTableSource.preload();
        Transfer.preload();
    }
}
