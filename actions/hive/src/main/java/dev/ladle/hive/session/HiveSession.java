package dev.ladle.hive.session;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.SandboxPermission;
import dev.ladle.engine.run.DaemonThreadFactory;
import dev.ladle.engine.task.Cancellation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A session of HiveServer2, for one thread. Each method throws {@link HiveException} if its statement fails, and {@link
 * CancellationException} once the work is killed; the statement is then cancelled in Hive.
 *
 * <p>The driver cannot be interrupted, so its calls run on other threads, and a kill does not wait for a silent server.
 */
public final class HiveSession implements AutoCloseable {
    private static final String CONNECT_TIMEOUT = "ladle.hive.connect.timeout.seconds";
    private static final int LOG_MILLIS = 500;

    /** Hive answers a cancel only between its polls for the statement's state, which take up to five seconds. */
    private static final int CLOSE_SECONDS = 15;

    private final Workplace workplace;
    private final ScheduledExecutorService threads =
            new ScheduledThreadPoolExecutor(3, DaemonThreadFactory.daemons("hive"));
    private volatile @Nullable Connection connection;
    private volatile @Nullable Statement running;

    /** Reads the rows of a query. */
    public interface RowReader<T> {
        T read(ResultSet rows) throws SQLException, IOException;
    }

    private HiveSession(Workplace workplace) {
        this.workplace = workplace;
    }

    /** Connects. A sandbox run may do so only if that is allowed. */
    public static HiveSession open(HiveAddress address, Workplace workplace) {
        return open(address, workplace, Map.of());
    }

    /** Connects, with values for the variables that Hive replaces in statements. */
    public static HiveSession open(HiveAddress address, Workplace workplace, Map<String, String> variables) {
        workplace.requireAllowed(SandboxPermission.HIVE, "use Hive");
        HiveSession session = new HiveSession(workplace);
        try {
            session.connect(address, variables);
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** Runs one statement, which has no closing semicolon, and passes Hive's log on to the workplace's. */
    public void execute(String sql) {
        execute(sql, rows -> true);
    }

    /** As {@link #execute(String)}. The reader is called only if the statement gives rows, and on another thread. */
    public void execute(String sql, RowReader<?> reader) {
        run(sql, workplace.monitor()::detail, statement -> {
            ResultSet rows = statement.getResultSet();
            // Hive may do a query's whole work while its first row is awaited.
            return rows == null ? false : await(() -> reader.read(rows));
        });
    }

    /** Runs a query and passes Hive's log on. A reader of many rows calls {@link #throwIfKilled} as it goes. */
    public <T> T query(String sql, RowReader<T> reader) {
        return run(sql, workplace.monitor()::detail, statement -> reader.read(statement.getResultSet()));
    }

    /** The few rows of a statement such as DESCRIBE or SHOW, as text, with NULL as empty text. Nothing is logged. */
    public List<List<String>> lookUp(String sql) {
        return run(sql, line -> {}, statement -> {
            List<List<String>> found = new ArrayList<>();
            ResultSet rows = statement.getResultSet();
            while (rows != null && rows.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                    row.add(Objects.requireNonNullElse(rows.getString(column), ""));
                }
                found.add(List.copyOf(row));
            }
            return found;
        });
    }

    /** The server's release, such as {@code 3.1.3}. */
    public String serverVersion() {
        Connection open = Objects.requireNonNull(connection);
        try {
            return await(() -> open.getMetaData().getDatabaseProductVersion());
        } catch (SQLException e) {
            throw new HiveException(e);
        }
    }

    public void throwIfKilled() {
        workplace.cancellation().throwIfRequested();
    }

    /** Ends the session, and with it any statement that still runs. It never fails. */
    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        try {
            threads.submit(this::disconnect).get(CLOSE_SECONDS, SECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
        } catch (ExecutionException | TimeoutException e) {
            if (running != null) {
                workplace
                        .monitor()
                        .warn("HiveServer2 did not confirm the cancel, so the statement may still be running");
            }
            LoggerFactory.getLogger(HiveSession.class).debug("Cannot close the Hive session", e);
        } finally {
            threads.shutdown();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void connect(HiveAddress address, Map<String, String> variables) {
        long seconds = workplace.settings().number(CONNECT_TIMEOUT, 120);
        Callable<Connection> login = HiveLogin.to(address, workplace, variables);
        String failed = "cannot connect to HiveServer2 at " + address + ": ";
        try {
            await(seconds, () -> {
                connection = login.call();
                return threads.isShutdown() && disconnect();
            });
        } catch (SQLException e) {
            throw new LadleException(failed + HiveLogin.reason(e), e);
        } catch (TimeoutException e) {
            throw new LadleException(
                    failed + "no answer in " + seconds + " s. Check the address, or raise " + CONNECT_TIMEOUT, e);
        }
    }

    private <T> T run(String sql, Consumer<String> lines, Outcome<T> outcome) {
        try {
            Statement statement = Objects.requireNonNull(connection).createStatement();
            running = statement;
            try {
                execute(statement, sql, lines);
                return outcome.of(statement);
            } finally {
                if (!killed()) {
                    release(statement);
                }
            }
        } catch (SQLException e) {
            throw new HiveException(e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void execute(Statement statement, String sql, Consumer<String> lines) throws SQLException {
        Object oneAtATime = new Object();
        Runnable forwardLog = () -> {
            synchronized (oneAtATime) {
                for (List<?> batch = newLogLines(statement); !batch.isEmpty(); batch = newLogLines(statement)) {
                    batch.forEach(line -> lines.accept(String.valueOf(line)));
                }
            }
        };
        Future<?> follower = threads.scheduleWithFixedDelay(forwardLog, LOG_MILLIS, LOG_MILLIS, MILLISECONDS);
        try {
            await(() -> {
                try {
                    return statement.execute(sql);
                } finally {
                    forwardLog.run();
                }
            });
        } finally {
            follower.cancel(false);
        }
    }

    private static List<?> newLogLines(Statement statement) {
        try {
            return (List<?>) statement.getClass().getMethod("getQueryLog").invoke(statement);
        } catch (ReflectiveOperationException e) {
            // A statement that did not compile has no log, and a missing log must not fail a statement.
            LoggerFactory.getLogger(HiveSession.class).debug("Hive gave no log", e);
            return List.of();
        }
    }

    private <T> T await(Callable<T> call) throws SQLException {
        try {
            return await(Long.MAX_VALUE, call);
        } catch (TimeoutException e) {
            throw new IllegalStateException(e);
        }
    }

    private <T> T await(long seconds, Callable<T> call) throws SQLException, TimeoutException {
        throwIfKilled();
        Future<T> answer = threads.submit(call);
        try (Cancellation.Registration ignored = workplace.cancellation().onRequest(() -> answer.cancel(false))) {
            return answer.get(seconds, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("killed");
        } catch (CancellationException e) {
            throw new CancellationException("killed");
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNull(e.getCause());
            throw cause instanceof SQLException failure ? failure : new SQLException(cause.toString(), cause);
        }
    }

    private boolean killed() {
        return workplace.cancellation().requested() || Thread.currentThread().isInterrupted();
    }

    /** The statement's outcome is known by now, and a failure to close it must not hide that. */
    private void release(Statement statement) {
        running = null;
        try {
            statement.close();
        } catch (SQLException e) {
            LoggerFactory.getLogger(HiveSession.class).debug("Cannot close a Hive statement", e);
        }
    }

    private boolean disconnect() throws SQLException {
        try (Connection open = connection) {
            Statement statement = running;
            if (statement != null) {
                statement.cancel();
            }
            return open != null;
        }
    }

    private interface Outcome<T> {
        T of(Statement statement) throws SQLException, IOException;
    }
}
