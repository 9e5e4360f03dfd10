package dev.ladle.metastore;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbcx.JdbcDataSource;
import org.h2.mvstore.MVStore;

/** The H2 file: making, upgrading, copying and opening it. Callers hold the {@link StoreLock}. */
final class DatabaseFile {
    private static final String LIVE = "ladle";
    private static final String NEXT = "next";

    /** Room for the indexes that lists of 100,000 runs go through, if the heap has it. */
    private static final long CACHE_KB =
            Math.min(128 * 1024, Runtime.getRuntime().maxMemory() / 8 / 1024);

    private static final int LEAST_PERCENT_IN_USE = 50;
    private static final int COMPACTED_BYTES = 512 * 1024;

    private final Path directory;

    DatabaseFile(Path directory) {
        if (directory.toString().contains(";")) {
            throw new MetastoreException("H2 cannot keep the metastore in " + directory
                    + ", as the path holds ';'. Set LADLE_HOME to another");
        }
        this.directory = directory;
    }

    Connection open() throws IOException {
        // The marker tells a store that was lost from one that was never made.
        Path marker = directory.resolve("created");
        if (!Files.exists(file(LIVE))) {
            if (Files.exists(marker)) {
                throw new MetastoreException("the metastore " + file(LIVE) + " is missing. Bring it back with"
                        + " 'ladle restore', or delete " + directory + " to start without saved jobs and cursors");
            }
            Files.deleteIfExists(file(NEXT));
            migrateAndPublish();
            PrivateFiles.write(marker, new byte[0]);
        }
        try {
            Connection connection = connect(LIVE);
            if (upToDate(connection, file(LIVE))) {
                return connection;
            }
            connection.close();
            PrivateFiles.copy(file(LIVE), file(NEXT));
            migrateAndPublish();
            return connect(LIVE);
        } catch (SQLException e) {
            throw damaged(file(LIVE), e);
        }
    }

    /** One more connection, while another is open. */
    Connection openAgain() throws IOException {
        try {
            return connect(LIVE);
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    /**
     * Moves what is still in use out of the emptiest parts of an open file, so that those can be written again. Without
     * a write delay H2 has no thread that would.
     */
    static void compactALittle(Connection connection) throws IOException {
        try {
            SessionLocal session =
                    (SessionLocal) connection.unwrap(JdbcConnection.class).getSession();
            MVStore store = session.getDatabase().getStore().getMvStore();
            if (store.compact(LEAST_PERCENT_IN_USE, COMPACTED_BYTES)) {
                store.commit();
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    void copyTo(Path backup) throws IOException {
        PrivateFiles.copy(file(LIVE), backup);
    }

    /** The store that was in place stays beside the new one. */
    void replaceWith(Path backup, long stamp) throws IOException {
        PrivateFiles.copy(backup, file(NEXT));
        try (Connection connection = connect(NEXT)) {
            upToDate(connection, backup);
        } catch (SQLException e) {
            throw damaged(backup, e);
        }
        if (Files.exists(file(LIVE))) {
            PrivateFiles.copy(file(LIVE), file("replaced-" + stamp));
        }
        PrivateFiles.publish(file(NEXT), file(LIVE));
    }

    /** H2 cannot roll a schema change back, so migrations run on a copy. */
    private void migrateAndPublish() throws IOException {
        JdbcDataSource source = source(NEXT);
        try (Connection keepsTheFileOpen = source.getConnection()) {
            Migrations.flyway().dataSource(source).load().migrate();
            keepsTheFileOpen.commit();
        } catch (SQLException e) {
            throw new IOException(e);
        }
        PrivateFiles.publish(file(NEXT), file(LIVE));
    }

    /** Closes the connection if the store cannot be used. */
    private static boolean upToDate(Connection connection, Path shown) throws SQLException {
        try {
            return Migrations.upToDate(connection, shown.toString());
        } catch (SQLException | MetastoreException e) {
            connection.close();
            throw e;
        }
    }

    private Connection connect(String name) throws SQLException, IOException {
        // H2 would make a new database in an empty file.
        if (Files.size(file(name)) == 0) {
            throw new SQLException("the file is empty");
        }
        return source(name).getConnection();
    }

    private JdbcDataSource source(String name) {
        JdbcDataSource source = new JdbcDataSource();
        // With H2's default write delay, a killed process loses what it committed in its last half second.
        source.setURL("jdbc:h2:file:" + directory.resolve(name)
                + ";WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0;QUERY_CACHE_SIZE=128;CACHE_SIZE="
                + CACHE_KB);
        return source;
    }

    private Path file(String name) {
        return directory.resolve(name + ".mv.db");
    }

    private static MetastoreException damaged(Path file, SQLException cause) {
        return new MetastoreException(
                "cannot open the metastore " + file + ": " + SerialMetastore.reason(cause)
                        + ". If the file is damaged, bring back a backup with 'ladle restore'",
                cause);
    }
}
