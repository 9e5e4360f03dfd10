package dev.ladle.metastore;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * A metastore in the schema {@code ladle} of a PostgreSQL database, which processes on several machines can share. An
 * advisory lock gives each transaction the store to itself, as the file lock does for H2.
 *
 * <p>Locks and settings end with each transaction, because a pooler may run the next one in another session.
 */
public final class PostgresMetastore extends SingleThreadMetastore {
    private static final String SCHEMA = "ladle";

    /** "ladle" in ASCII. */
    private static final long LOCK = 0x6c61646c65L;

    private static final String SEARCH_PATH = "SET LOCAL search_path = " + SCHEMA;

    /** A wait for the database that is this long may have kept other processes from storing their heartbeats too. */
    private static final Duration STALL = HEARTBEAT_TIMEOUT.dividedBy(4);

    private static final Duration RECONNECT_PAUSE = Duration.ofMillis(500);

    private final PGSimpleDataSource source = new PGSimpleDataSource();

    private final String location;
    private final Duration patience;
    private final int prepareThreshold;
    private volatile long graceEnds = System.nanoTime();
    private @Nullable SqlSession session;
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
        // A named statement would stay in a pooled session, and clash with one of the pool's next client.
        prepareThreshold = source.getPrepareThreshold();
        source.setPrepareThreshold(0);
        source.setApplicationName("ladle-metastore");
        // Lets the server take a text argument for the time or number that its column holds, as H2 does.
        source.setStringType("unspecified");
        source.setSocketTimeout(Math.toIntExact(2 * patience.toSeconds() + 10));
    }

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
    public void notifyChange() {
        execute("UPDATE counter SET last_value = last_value + 1 WHERE name = 'doorbell'");
    }

    @Override
    public String lastNotification() {
        return onStoreThread(() -> reconnecting(open -> open.value(
                        String.class, "SELECT last_value FROM " + SCHEMA + ".counter WHERE name = 'doorbell'")
                .orElseThrow()));
    }

    /** A server may start just as an outage ends. It can wait, because it keeps looking for runs to take over. */
    @Override
    public void expectLongUse() {
        beginGrace();
    }

    @Override
    <T> T exclusively(Function<SqlSession, T> work) {
        // Only this first step is tried again: nothing has been done yet that could then happen twice.
        // A paused process loses the lock and its connection before others give up waiting.
        SqlSession locked = reconnecting(open -> lock(open, patience.dividedBy(2)));
        long start = System.nanoTime();
        try {
            T result = work.apply(locked);
            locked.commit();
            return result;
        } catch (RuntimeException | Error e) {
            // Closing rolls back, and also gets rid of a connection that has broken.
            disconnect();
            throw e;
        } finally {
            noticeStallSince(start);
        }
    }

    /** Begins a transaction, and waits for the lock. */
    private SqlSession lock(SqlSession open, Duration idleLimit) {
        open.begin();
        open.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED; " + SEARCH_PATH
                + "; SET LOCAL synchronous_commit = on"
                + "; SET LOCAL lock_timeout = " + patience.toMillis()
                + "; SET LOCAL idle_in_transaction_session_timeout = " + idleLimit.toMillis()
                + "; SELECT pg_advisory_xact_lock(" + LOCK + ")");
        return open;
    }

    /** Old heartbeats stay for a day, so that a process which is late after an outage is not taken for an unknown one. */
    @Override
    void storeHeartbeat(ProcessId self) {
        update(open -> {
            open.execute(
                    "DELETE FROM heartbeat WHERE owner = ? OR (? AND seen < now() - interval '1 day')",
                    self.stored(),
                    !inGrace());
            open.execute("INSERT INTO heartbeat VALUES (?, clock_timestamp())", self.stored());
        });
    }

    /** By the database's clock, so that the hosts' clocks need not agree. */
    @Override
    boolean heartbeatExpired(ProcessId process) {
        String sql = "SELECT seen < now() - make_interval(secs => ?) FROM heartbeat WHERE owner = ?";
        return value(Boolean.class, sql, HEARTBEAT_TIMEOUT.toSeconds(), process.stored())
                .map(late -> late && !inGrace())
                .orElse(true);
    }

    /** Nobody can store a heartbeat while the database is away, so after an outage no process counts as dead for a while. */
    private void beginGrace() {
        graceEnds = System.nanoTime() + HEARTBEAT_TIMEOUT.toNanos();
    }

    private boolean inGrace() {
        return System.nanoTime() - graceEnds < 0;
    }

    private void noticeStallSince(long start) {
        if (System.nanoTime() - start > STALL.toNanos()) {
            beginGrace();
        }
    }

    @Override
    SnapshotReadConnection.Reader connectForSnapshots() {
        return new SnapshotReadConnection.Reader(
                reconnecting(main -> open()),
                Optional.of("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; " + SEARCH_PATH));
    }

    @Override
    void release() {
        closeSnapshots();
        disconnect();
    }

    private void disconnect() {
        SqlSession open = session;
        session = null;
        if (open != null) {
            try {
                open.connection().close();
            } catch (SQLException e) {
                throw new MetastoreException("cannot disconnect from " + location + ": " + reason(e), e);
            }
        }
    }

    /** Waits out a restart of the database. One that was never reached is an error at once. */
    private <T> T reconnecting(Function<SqlSession, T> step) {
        long start = System.nanoTime();
        while (true) {
            try {
                session = session != null ? session : connect();
                return step.apply(session);
            } catch (UncheckedSqlException e) {
                beginGrace();
                disconnect();
                if (!reachedOnce || System.nanoTime() - start > patience.toNanos()) {
                    throw e;
                }
                LockSupport.parkNanos(RECONNECT_PAUSE.toNanos());
            } finally {
                noticeStallSince(start);
            }
        }
    }

    private SqlSession connect() {
        SqlSession open = open();
        session = open;
        lock(open, Duration.ZERO);
        try {
            boolean made = open.value(Boolean.class, "SELECT to_regclass('flyway_schema_history') IS NOT NULL")
                    .orElseThrow();
            if (!made || !SchemaMigrations.upToDate(open.connection(), location)) {
                SchemaMigrations.flyway()
                        .dataSource(new SingleTransaction(open.connection()))
                        .schemas(SCHEMA)
                        .load()
                        .migrate();
                // Flyway sets these for the whole session.
                open.execute("RESET search_path; RESET ROLE");
            }
        } catch (SQLException | RuntimeException e) {
            disconnect();
            throw e instanceof RuntimeException failure
                    ? failure
                    : new MetastoreException("cannot use the metastore in " + location + ": " + reason(e), e);
        }
        open.commit();
        reachedOnce = true;
        return open;
    }

    /** Statements are kept on the server only without a pooler, which makes up the process id that it reports at the login. */
    private SqlSession open() {
        try {
            // An error message may quote a NUL from a user's data, which PostgreSQL's text cannot hold.
            SqlSession open = new SqlSession(source.getConnection(), text -> text.replace('\0', '\uFFFD'));
            try {
                PGConnection connection = open.connection().unwrap(PGConnection.class);
                if (open.value(Integer.class, "SELECT pg_backend_pid()").orElseThrow() == connection.getBackendPID()) {
                    connection.setPrepareThreshold(prepareThreshold);
                }
                return open;
            } catch (SQLException | UncheckedSqlException e) {
                open.close();
                throw e;
            }
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }

    /** How to reach the database. Its text is the URL without parameters, which may hold a password. */
    public record Login(String url, Optional<String> user, Optional<String> password) {
        @Override
        public String toString() {
            return url.replaceFirst("\\?.*", "");
        }
    }

    /**
     * Hands out one connection, whose open transaction the borrower cannot end. Flyway sets up its session and then commits
     * several times, and behind a pooler each of those transactions would run in another session.
     */
    private static final class SingleTransaction extends PGSimpleDataSource {
        private static final Set<String> IGNORED = Set.of("commit", "rollback", "setAutoCommit", "close");

        private final transient Connection borrowed;

        SingleTransaction(Connection connection) {
            InvocationHandler handler = (proxy, method, arguments) -> {
                try {
                    return IGNORED.contains(method.getName()) ? null : method.invoke(connection, arguments);
                } catch (InvocationTargetException e) {
                    throw e.getTargetException();
                }
            };
            borrowed = (Connection) Proxy.newProxyInstance(
                    SingleTransaction.class.getClassLoader(), new Class<?>[] {Connection.class}, handler);
        }

        @Override
        public Connection getConnection() {
            return borrowed;
        }
    }
}
