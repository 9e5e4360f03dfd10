package dev.ladle.metastore;

import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.argument.AbstractArgumentFactory;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.config.ConfigRegistry;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * A metastore in the schema {@code ladle} of a PostgreSQL database, which processes on several machines can share. An
 * advisory lock gives each transaction the store to itself, as the file lock does for H2.
 */
public final class PostgresMetastore extends SerialMetastore {
    private static final String SCHEMA = "ladle";

    /** "ladle" in ASCII. */
    private static final long LOCK = 0x6c61646c65L;

    private static final Duration RECONNECT_PAUSE = Duration.ofMillis(500);

    private final PGSimpleDataSource source = new PGSimpleDataSource();
    private final Jdbi jdbi = Jdbi.create(source).registerArgument(new TextWithoutNul());
    private final String location;
    private final Duration patience;
    private @Nullable Handle handle;
    private boolean reachedOnce;

    /** The key lies in {@code home/key} or the environment, and must be the same for all who share the store. */
    public PostgresMetastore(Login login, Path home, Map<String, String> environment, Duration patience) {
        super(home, environment);
        this.location = login.toString();
        this.patience = patience;
        if (Driver.parseURL(login.url(), null) == null || location.contains("@")) {
            throw new MetastoreException("the metastore's URL must look like jdbc:postgresql://HOST:PORT/DATABASE");
        }
        source.setUrl(login.url());
        login.user().ifPresent(source::setUser);
        login.password().ifPresent(source::setPassword);
        source.setCurrentSchema(SCHEMA);
        source.setApplicationName("ladle-metastore");
        // Lets the server take a text argument for the time or number that its column holds, as H2 does.
        source.setStringType("unspecified");
        source.setSocketTimeout(Math.toIntExact(2 * patience.toSeconds() + 10));
    }

    /** Does nothing, because each commit has waited for the disk. */
    @Override
    public void sync() {}

    @Override
    public String location() {
        return location;
    }

    @Override
    public void backUpTo(Path backup) {
        throw new MetastoreException("back a PostgreSQL metastore up with 'pg_dump --schema " + SCHEMA + "'");
    }

    @Override
    public void restoreFrom(Path backup) {
        throw new MetastoreException("restore a PostgreSQL metastore with psql or pg_restore");
    }

    @Override
    public void ring() {
        update(open -> open.execute("UPDATE counter SET last_value = last_value + 1 WHERE name = 'doorbell'"));
    }

    @Override
    public String lastRing() {
        return onStoreThread(
                () -> reconnecting(open -> open.select("SELECT last_value FROM counter WHERE name = 'doorbell'")
                        .mapTo(String.class)
                        .one()));
    }

    @Override
    <T> T exclusively(Function<Handle, T> work) {
        // Only this first step is tried again: nothing has been done yet that could then happen twice.
        Handle locked = reconnecting(open -> {
            open.begin().execute("SELECT pg_advisory_xact_lock(" + LOCK + ")");
            return open;
        });
        try {
            T result = work.apply(locked);
            locked.commit();
            return result;
        } catch (RuntimeException | Error e) {
            // Closing rolls back, and also gets rid of a connection that has broken.
            disconnect();
            throw e;
        }
    }

    @Override
    void beat(ProcessId self) {
        update(open -> {
            open.execute(
                    "DELETE FROM heartbeat WHERE owner = ? OR seen < now() - make_interval(secs => ?)",
                    self.stored(),
                    SILENCE.toSeconds());
            open.execute("INSERT INTO heartbeat VALUES (?, clock_timestamp())", self.stored());
        });
    }

    /** By the database's clock, so that the hosts' clocks need not agree. */
    @Override
    boolean silent(ProcessId process) {
        return transaction(open -> open.select(
                        "SELECT 1 FROM heartbeat WHERE owner = ? AND seen >= now() - make_interval(secs => ?)",
                        process.stored(),
                        SILENCE.toSeconds())
                .mapTo(Integer.class)
                .findOne()
                .isEmpty());
    }

    @Override
    Handle connectForSnapshots() {
        return reconnecting(open -> {
            Handle reader = jdbi.open();
            reader.execute("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL REPEATABLE READ");
            return reader;
        });
    }

    @Override
    void release() {
        closeSnapshots();
        disconnect();
    }

    private void disconnect() {
        Handle open = handle;
        handle = null;
        if (open != null) {
            try {
                open.getConnection().close();
            } catch (SQLException e) {
                throw new MetastoreException("cannot disconnect from " + location + ": " + reason(e), e);
            }
        }
    }

    /** Waits out a restart of the database. One that was never reached is an error at once. */
    private <T> T reconnecting(Function<Handle, T> step) {
        long deadline = System.nanoTime() + patience.toNanos();
        while (true) {
            try {
                handle = handle != null ? handle : connect();
                return step.apply(handle);
            } catch (JdbiException e) {
                disconnect();
                if (!reachedOnce || System.nanoTime() - deadline > 0) {
                    throw e;
                }
                LockSupport.parkNanos(RECONNECT_PAUSE.toNanos());
            }
        }
    }

    private Handle connect() {
        Handle open = jdbi.open();
        handle = open;
        open.execute("SET synchronous_commit = on");
        open.execute("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL READ COMMITTED");
        open.execute("SET lock_timeout = " + patience.toMillis());
        // A paused process loses its turn, and with it its connection, before others give up waiting.
        open.execute("SET idle_in_transaction_session_timeout = " + patience.toMillis() / 2);
        open.execute("SELECT pg_advisory_lock(" + LOCK + ")");
        try {
            boolean made = open.select("SELECT to_regclass('flyway_schema_history') IS NOT NULL")
                    .mapTo(Boolean.class)
                    .one();
            if (!made || !Migrations.upToDate(open.getConnection(), location)) {
                Migrations.flyway().dataSource(source).schemas(SCHEMA).load().migrate();
            }
        } catch (SQLException | RuntimeException e) {
            disconnect();
            throw e instanceof RuntimeException failure
                    ? failure
                    : new MetastoreException("cannot use the metastore in " + location + ": " + reason(e), e);
        }
        open.execute("SELECT pg_advisory_unlock(" + LOCK + ")");
        reachedOnce = true;
        return open;
    }

    /** How to reach the database. Its text is the URL without parameters, which may hold a password. */
    public record Login(String url, Optional<String> user, Optional<String> password) {
        @Override
        public String toString() {
            return url.replaceFirst("\\?.*", "");
        }
    }

    /** An error message may quote a NUL from a user's data, which PostgreSQL's text cannot hold. */
    private static final class TextWithoutNul extends AbstractArgumentFactory<String> {
        TextWithoutNul() {
            super(Types.OTHER);
        }

        @Override
        protected Argument build(String text, ConfigRegistry config) {
            return (position, statement, context) -> statement.setString(position, text.replace('\0', '\uFFFD'));
        }
    }
}
