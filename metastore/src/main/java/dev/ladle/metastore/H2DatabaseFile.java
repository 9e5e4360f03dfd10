package dev.ladle.metastore;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.h2.jdbcx.JdbcDataSource;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;

/** The H2 file: making, upgrading, copying and opening it. Callers hold the {@link MetastoreFileLock}. */
final class H2DatabaseFile {
    private static final String LIVE = "ladle";
    private static final String NEXT = "next";

    /** Room for the indexes that lists of 100,000 runs go through, if the heap has it. */
    private static final long CACHE_KB =
            Math.min(128 * 1024, Runtime.getRuntime().maxMemory() / 8 / 1024);

    private static final int LEAST_ROOM_BYTES = 64 * 1024;

    private final Path directory;

    H2DatabaseFile(Path directory) {
        if (directory.toString().contains(";")) {
            throw new MetastoreException("H2 cannot keep the metastore in " + directory
                    + ", as the path holds ';'. Set LADLE_HOME to another");
        }
        this.directory = directory;
    }

    /** Holds the last {@link H2FileVersion} that was acknowledged. */
    Path versionFile() {
        return directory.resolve(LIVE + ".version");
    }

    Connection open() throws IOException {
        // The marker tells a store that was lost from one that was never made.
        Path marker = directory.resolve("created");
        if (!Files.exists(file(LIVE))) {
            if (Files.exists(marker) || Files.exists(versionFile())) {
                throw new MetastoreException("the metastore " + file(LIVE) + " is missing. " + remedy());
            }
            Files.deleteIfExists(file(NEXT));
            migrateAndPublish();
            OwnerOnlyFiles.write(marker, new byte[0]);
        }
        try {
            Connection connection = recoverAndConnect(LIVE, H2FileVersion.read(versionFile()));
            if (upToDate(connection, file(LIVE))) {
                return connection;
            }
            connection.close();
            OwnerOnlyFiles.copy(file(LIVE), file(NEXT));
            H2CrashRecovery.prepare(file(NEXT), H2FileVersion.NONE);
            migrateAndPublish();
            return recoverAndConnect(LIVE, H2FileVersion.NONE);
        } catch (H2CrashRecovery.OutdatedFileException e) {
            throw new MetastoreException(
                    "the metastore " + file(LIVE) + " lacks its latest commits: it is an older copy, or is cut short or"
                            + " damaged. Put the right file back, or bring back a backup with 'ladle restore'. To go on"
                            + " without those commits, run 'ladle restore " + file(LIVE) + "'",
                    e);
        } catch (SQLException | CorruptH2FileException | MVStoreException e) {
            throw cannotOpen(file(LIVE), e, remedy());
        }
    }

    /** One more connection, while another is open. */
    Connection openAgain() throws IOException {
        try {
            return synced(LIVE).getConnection();
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    /** Fails on a full disk. Only a write can tell, as the user may have a quota, or the right to reserved blocks. */
    void requireRoom() throws IOException {
        Path trial = directory.resolve("room");
        try {
            Files.write(trial, new byte[LEAST_ROOM_BYTES]);
        } finally {
            Files.deleteIfExists(trial);
        }
    }

    /** How to go on when the file is lost or damaged. */
    String remedy() {
        return "Bring back a backup with 'ladle restore', or delete " + directory
                + " to start without saved jobs and cursors";
    }

    void copyTo(Path backup) {
        try {
            OwnerOnlyFiles.copy(file(LIVE), backup);
        } catch (IOException e) {
            throw new MetastoreException(
                    "cannot write the backup " + backup + ": " + SingleThreadMetastore.reason(e), e);
        }
    }

    /** The store that was in place stays beside the new one. */
    void replaceWith(Path backup, long stamp) throws IOException {
        OwnerOnlyFiles.copy(backup, file(NEXT));
        H2FileVersion restored;
        try (Connection connection = recoverAndConnect(NEXT, H2FileVersion.NONE)) {
            upToDate(connection, backup);
            MVStore store = OpenH2Database.storeOf(connection);
            int generation = H2FileVersion.read(versionFile()).generation();
            store.setStoreVersion(Math.max(generation, store.getStoreVersion()) + 1);
            store.commit();
            restored = H2FileVersion.of(store);
        } catch (SQLException | CorruptH2FileException | MVStoreException e) {
            Files.delete(file(NEXT));
            throw cannotOpen(backup, e, "Nothing was replaced. Restore another backup");
        }
        if (Files.exists(file(LIVE))) {
            OwnerOnlyFiles.copy(file(LIVE), file("replaced-" + stamp));
        }
        OwnerOnlyFiles.publish(file(NEXT), file(LIVE));
        restored.write(versionFile());
    }

    /** H2 cannot roll a schema change back, so migrations run on a copy, which is synced once at the end. */
    private void migrateAndPublish() throws IOException {
        JdbcDataSource source = source(directory.resolve(NEXT).toString());
        try (Connection keepsTheFileOpen = source.getConnection()) {
            SchemaMigrations.flyway().dataSource(source).load().migrate();
            keepsTheFileOpen.commit();
        } catch (SQLException e) {
            throw new IOException(e);
        }
        OwnerOnlyFiles.publish(file(NEXT), file(LIVE));
    }

    /** Closes the connection if the store cannot be used. */
    private static boolean upToDate(Connection connection, Path shown) throws SQLException {
        try {
            return SchemaMigrations.upToDate(connection, shown.toString());
        } catch (SQLException | MetastoreException e) {
            connection.close();
            throw e;
        }
    }

    private Connection recoverAndConnect(String name, H2FileVersion acknowledged) throws SQLException, IOException {
        H2CrashRecovery.prepare(file(name), acknowledged);
        return synced(name).getConnection();
    }

    private JdbcDataSource synced(String name) {
        return source(H2FsyncFileSystem.nameOf(directory.resolve(name)));
    }

    private static JdbcDataSource source(String database) {
        JdbcDataSource source = new JdbcDataSource();
        // With H2's default write delay, a killed process loses what it committed in its last half second.
        // OpenH2Database decides whether to compact at closing.
        source.setURL("jdbc:h2:file:" + database
                + ";WRITE_DELAY=0;MAX_COMPACT_TIME=0;DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0;QUERY_CACHE_SIZE=128"
                + ";CACHE_SIZE=" + CACHE_KB);
        return source;
    }

    private Path file(String name) {
        return directory.resolve(name + ".mv.db");
    }

    /** H2 reports some damage as errors of other kinds, so the remedy is given for those too, with a condition. */
    private static MetastoreException cannotOpen(Path file, Exception cause, String remedy) {
        String advice = SingleThreadMetastore.diskIsFull(cause)
                ? ""
                : (CorruptH2FileException.explains(cause)
                                ? ". "
                                : ". If no other program has the file open and its disk has room, it may be damaged. ")
                        + remedy;
        return new MetastoreException(
                "cannot open the metastore " + file + ": " + SingleThreadMetastore.reason(cause) + advice, cause);
    }
}
