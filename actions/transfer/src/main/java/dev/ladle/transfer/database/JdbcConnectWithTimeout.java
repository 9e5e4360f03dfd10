package dev.ladle.transfer.database;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.work.TransferContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Connects on a thread of its own, because no driver can be relied on to give up or to notice a cancellation. */
final class JdbcConnectWithTimeout {
    private static final String TIMEOUT = "ladle.connect.seconds";
    private static final int DEFAULT_SECONDS = 15;

    private JdbcConnectWithTimeout() {}

    static Connection connect(Connector connector, ConnectionOptions options, TransferContext context) {
        int seconds = seconds(options);
        CompletableFuture<Connection> answer = new CompletableFuture<>();
        Thread thread = new Thread(() -> attempt(connector, options, context, answer), "ladle-login");
        thread.setDaemon(true);
        thread.setContextClassLoader(context.classLoader());
        thread.start();
        String failed = "Cannot connect to " + options.address()
                + options.user().map(user -> " as " + user).orElse("") + ": ";
        Cancellation.Registration watch = context.cancellation().onRequest(() -> answer.cancel(false));
        try (watch) {
            return answer.orTimeout(seconds, TimeUnit.SECONDS).get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            answer.cancel(false);
            throw new TransferException(failed + "cancelled.");
        } catch (CancellationException e) {
            throw new TransferException(failed + "cancelled.");
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNull(e.getCause());
            if (cause instanceof TransferException refused) {
                throw refused;
            }
            if (cause instanceof TimeoutException) {
                throw new TransferException(failed + "no answer within " + seconds
                        + " seconds. Check the host and port, or raise the connection property " + TIMEOUT + ".");
            }
            // The cause is not attached, since a stack trace would show its message unmasked.
            throw new TransferException(
                    failed + JdbcUrlPasswordMasker.hide(SqlErrorMessages.of(cause), options) + advice(cause));
        }
    }

    private static void attempt(
            Connector connector,
            ConnectionOptions options,
            TransferContext context,
            CompletableFuture<Connection> answer) {
        try {
            Connection connection = connector.connect(options, context);
            if (!answer.complete(connection)) {
                connection.close();
            }
        } catch (SQLException | RuntimeException | LinkageError | ServiceConfigurationError e) {
            answer.completeExceptionally(e);
        }
    }

    static int seconds(ConnectionOptions options) {
        String value = options.properties().getOrDefault(TIMEOUT, Integer.toString(DEFAULT_SECONDS));
        if (!value.matches("[1-9]\\d{0,5}")) {
            throw new TransferException(
                    "The connection property " + TIMEOUT + " must be a number of seconds, not '" + value + "'.");
        }
        return Integer.parseInt(value);
    }

    private static String advice(Throwable cause) {
        return cause instanceof SQLException refused
                        && String.valueOf(refused.getSQLState()).startsWith("28")
                ? " Check the user name and the password."
                : "";
    }
}
