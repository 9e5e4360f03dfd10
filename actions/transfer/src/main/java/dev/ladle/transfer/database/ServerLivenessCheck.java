package dev.ladle.transfer.database;

import dev.ladle.transfer.database.SessionProbe.Activity;
import dev.ladle.transfer.work.TransferContext;
import java.net.ConnectException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Asks a server about a session through a new connection, within a time limit. */
final class ServerLivenessCheck {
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

    Activity run(SessionProbe probe, Duration period) {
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
        long limit = Math.max(period.toMillis(), TimeUnit.SECONDS.toMillis(TimedLogin.seconds(options)));
        Activity activity =
                answer.completeOnTimeout(null, limit, TimeUnit.MILLISECONDS).join();
        if (activity != null) {
            return activity;
        }
        if (login.cancel(false)) {
            return Activity.UNREACHABLE;
        }
        // A pooler accepts the login, and then queues the query while all its sessions are busy.
        DriverSockets.abort(login.join());
        return Activity.UNKNOWN;
    }

    private Activity ask(SessionProbe probe, Duration period, CompletableFuture<Connection> login) {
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
