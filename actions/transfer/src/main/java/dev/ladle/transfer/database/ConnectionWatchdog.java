package dev.ladle.transfer.database;

import dev.ladle.transfer.database.DatabaseSessionProbe.Activity;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.work.TransferContext;
import java.math.BigDecimal;
import java.net.ConnectException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Ends a wait for a database that will never answer.
 *
 * <p>A long wait alone proves nothing, since a query may take hours. So while a call waits, the server is checked once a
 * period through a new connection, and the log says what is awaited. The connection is broken only when several checks
 * in a row find the server out of reach, or not working for this session.
 */
public final class ConnectionWatchdog {
    private static final String PERIOD = "ladle.probe.seconds";
    private static final String DEFAULT_SECONDS = "30";
    private static final int CHECKS_TO_GIVE_UP = 4;
    private static final int POLLS_PER_PERIOD = 4;
    private static final String CONNECTION_FAILURE = "08006";

    private final ConnectionOptions options;
    private final TransferContext context;
    private final ServerLivenessCheck check;
    private final Duration period;
    private final CountDownLatch stopped = new CountDownLatch(1);

    // These two are written for every row, so they are accessed without a memory fence.
    private final AtomicReference<@Nullable String> awaited = new AtomicReference<>();
    private final AtomicLong progress = new AtomicLong();

    /** Until the session has been identified, the only query is the trivial one that does so. */
    private volatile DatabaseSessionProbe probe = (other, recently) -> Activity.NOT_WORKING;

    private volatile int checksToGiveUp = CHECKS_TO_GIVE_UP;
    private volatile @Nullable String failureReason;

    ConnectionWatchdog(Connector connector, ConnectionOptions options, TransferContext context) {
        this.options = options;
        this.context = context;
        check = new ServerLivenessCheck(connector, options, context);
        String seconds = options.properties().getOrDefault(PERIOD, DEFAULT_SECONDS);
        if (!seconds.matches("\\d{1,6}(\\.\\d{1,2})?")) {
            throw new TransferException(
                    "The connection property " + PERIOD + " must be a number of seconds, not '" + seconds + "'.");
        }
        period = Duration.ofMillis(new BigDecimal(seconds).movePointRight(3).longValue());
    }

    /** An embedded database cannot be cut off, and may be too busy with one connection to accept another. */
    boolean isNeeded() {
        String url = options.url();
        return !period.isZero() && (url.contains("//") || url.contains("@")) && !url.contains(":file:");
    }

    /** Returns the connection in a form whose calls are all watched. */
    Connection start(Connection connection) {
        Thread thread = new Thread(() -> watch(connection), "ladle-watchdog");
        thread.setDaemon(true);
        thread.start();
        return JdbcWatchdogProxies.of(connection, this);
    }

    void probeWith(DatabaseSessionProbe identified) {
        probe = identified;
    }

    /** Nothing is lost by breaking a connection that is being closed, so from now on one check is enough. */
    void shortenForClose() {
        checksToGiveUp = 1;
    }

    void stop() {
        stopped.countDown();
    }

    /**
     * Makes a call that waits for the database. Calls through JDBC's own interfaces are watched already; this is for a
     * driver's extensions, and for loops that are too hot for that.
     *
     * @param what completes "waiting for", unless a call around this one has said it already
     */
    public <T, X extends Exception> @Nullable T awaiting(String what, Call<T, X> call) throws SQLException, X {
        String outer = mark(Objects.requireNonNullElse(awaited.getPlain(), what));
        try {
            return call.run();
        } catch (SQLException e) {
            String reason = failureReason;
            throw reason == null ? e : new SQLException(reason, CONNECTION_FAILURE);
        } finally {
            mark(outer);
        }
    }

    /** The time that a load spends on reading its input is no wait for the database. */
    public Loader.Records unwatched(Loader.Records input) {
        return () -> {
            String outer = mark(null);
            try {
                return input.next();
            } finally {
                mark(outer);
            }
        };
    }

    private @Nullable String mark(@Nullable String what) {
        String before = awaited.getPlain();
        awaited.setOpaque(what);
        progress.setOpaque(progress.getPlain() + 1);
        return before;
    }

    private void watch(Connection connection) {
        try {
            while (failureReason == null && pause()) {
                long call = progress.get();
                String what = awaited.get();
                if (what != null && !isAnswered(call, what)) {
                    JdbcSocketAborter.abort(connection);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Follows one call until it returns, or until the server is given up on. */
    private boolean isAnswered(long call, String what) throws InterruptedException {
        long start = System.nanoTime();
        int deadInARow = 0;
        for (int checks = 1; waitsUntil(start + checks * period.toNanos(), call); checks++) {
            Activity activity = check.run(probe, period);
            if (!stillWaits(call)) {
                break;
            }
            deadInARow = activity.suggestsDeadPeer() ? deadInARow + 1 : 0;
            long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
            String status = "waiting " + seconds + " seconds for " + what + "; " + activity.finding() + ".";
            if (deadInARow >= checksToGiveUp) {
                failureReason = "the database has stopped answering. Ladle gave up after " + status;
                context.warn("Breaking the connection to " + options.address() + " after " + status);
                return false;
            }
            // A query that takes hours is logged each time that its duration doubles.
            if (deadInARow > 0 || Integer.bitCount(checks) == 1) {
                context.info("No answer from " + options.address() + " after " + status);
            }
        }
        return true;
    }

    /** Pauses at least once, so that checks never follow each other at once, as after this process was suspended. */
    private boolean waitsUntil(long deadline, long call) throws InterruptedException {
        do {
            if (!pause() || !stillWaits(call)) {
                return false;
            }
        } while (System.nanoTime() - deadline < 0);
        return true;
    }

    private boolean stillWaits(long call) {
        return progress.get() == call && awaited.get() != null;
    }

    private boolean pause() throws InterruptedException {
        return !stopped.await(period.toNanos() / POLLS_PER_PERIOD, TimeUnit.NANOSECONDS);
    }

    /** A call to the database, which may also fail in a way of its own. */
    @FunctionalInterface
    public interface Call<T, X extends Exception> {
        @Nullable
        T run() throws SQLException, X;
    }

    /** Asks a server about a session through a new connection, within a time limit. */
    private static final class ServerLivenessCheck {
        /** With these states a server or pooler refuses a login, which shows that it can be reached. */
        private static final Set<String> REJECTIONS = Set.of("08004", "08P01");

        /** Oracle's and SQL Server's error numbers. Their drivers do not give the standard's state for it. */
        private static final Set<Integer> WRONG_PASSWORD = Set.of(1017, 18456);

        private final Connector connector;
        private final ConnectionOptions options;
        private final TransferContext context;
        private volatile boolean passwordRefused;

        ServerLivenessCheck(Connector connector, ConnectionOptions options, TransferContext context) {
            this.connector = connector;
            this.options = options;
            this.context = context;
        }

        Activity run(DatabaseSessionProbe probe, Duration period) {
            // Further logins with a password that has changed could lock the account.
            if (passwordRefused) {
                return Activity.UNKNOWN;
            }
            CompletableFuture<Connection> login = new CompletableFuture<>();
            CompletableFuture<Activity> answer = new CompletableFuture<>();
            Thread thread = new Thread(() -> answer.complete(ask(probe, period, login)), "ladle-peer-check");
            thread.setDaemon(true);
            thread.setContextClassLoader(context.classLoader());
            thread.start();
            long limit =
                    Math.max(period.toMillis(), TimeUnit.SECONDS.toMillis(JdbcConnectWithTimeout.seconds(options)));
            Activity activity =
                    answer.completeOnTimeout(null, limit, TimeUnit.MILLISECONDS).join();
            if (activity != null) {
                return activity;
            }
            if (login.cancel(false)) {
                return Activity.UNREACHABLE;
            }
            // A pooler accepts the login, and then queues the query while all its sessions are busy.
            JdbcSocketAborter.abort(login.join());
            return Activity.UNKNOWN;
        }

        private Activity ask(DatabaseSessionProbe probe, Duration period, CompletableFuture<Connection> login) {
            try (Connection other = connector.connect(options, context)) {
                return login.complete(other) ? probe.activity(other, period) : Activity.UNKNOWN;
            } catch (SQLException e) {
                passwordRefused =
                        String.valueOf(e.getSQLState()).startsWith("28") || WRONG_PASSWORD.contains(e.getErrorCode());
                return !login.isDone() && isNetworkFailure(e) ? Activity.UNREACHABLE : Activity.UNKNOWN;
            } catch (RuntimeException e) {
                return Activity.UNKNOWN;
            }
        }

        private static boolean isNetworkFailure(SQLException failure) {
            String state = String.valueOf(failure.getSQLState());
            return (state.startsWith("08") && !REJECTIONS.contains(state))
                    || failure.getCause() instanceof ConnectException;
        }
    }
}
