package dev.ladle.transfer.database;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells a {@link ConnectionWatchdog} of each call to a connection, and to the statements and results that come from it. */
final class JdbcWatchdogProxies implements InvocationHandler {
    private static final Set<Class<?>> WATCHED = Set.of(
            Statement.class,
            PreparedStatement.class,
            CallableStatement.class,
            ResultSet.class,
            ResultSetMetaData.class,
            DatabaseMetaData.class);

    private final Object target;
    private final ConnectionWatchdog watchdog;

    private JdbcWatchdogProxies(Object target, ConnectionWatchdog watchdog) {
        this.target = target;
        this.watchdog = watchdog;
    }

    /** Has the JVM generate the proxies' classes now, and not while a first query waits. */
    static void preload() {
        InvocationHandler unused = (proxy, method, arguments) -> null;
        for (Class<?> type : List.of(
                Connection.class,
                DatabaseMetaData.class,
                PreparedStatement.class,
                ResultSet.class,
                ResultSetMetaData.class)) {
            Proxy.newProxyInstance(JdbcWatchdogProxies.class.getClassLoader(), new Class<?>[] {type}, unused);
        }
    }

    static Connection of(Connection connection, ConnectionWatchdog watchdog) {
        return (Connection) proxy(Connection.class, connection, watchdog);
    }

    /** The driver's own object, for a caller that tells the watchdog itself when it waits. */
    static <T> T unwatched(Class<T> type, T watched) {
        return Proxy.isProxyClass(watched.getClass())
                        && Proxy.getInvocationHandler(watched) instanceof JdbcWatchdogProxies calls
                ? type.cast(calls.target)
                : watched;
    }

    private static Object proxy(Class<?> type, Object target, ConnectionWatchdog watchdog) {
        return Proxy.newProxyInstance(
                JdbcWatchdogProxies.class.getClassLoader(),
                new Class<?>[] {type},
                new JdbcWatchdogProxies(target, watchdog));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Exception {
        Object result = switch (method.getName()) {
            // Other threads call these while the connection's own waits.
            case "abort", "cancel", "unwrap" -> call(method, arguments);
            case "commit" -> watchdog.awaiting("the answer to COMMIT", () -> call(method, arguments));
            case "rollback" -> watchdog.awaiting("the answer to ROLLBACK", () -> call(method, arguments));
            case "next" -> watchdog.awaiting(RowCursor.AWAITED, () -> call(method, arguments));
            default -> watchdog.awaiting("the answer to a statement", () -> call(method, arguments));
        };
        return result != null && WATCHED.contains(method.getReturnType())
                ? proxy(method.getReturnType(), result, watchdog)
                : result;
    }

    private @Nullable Object call(Method method, Object @Nullable [] arguments) throws Exception {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            if (e.getTargetException() instanceof Error error) {
                throw error;
            }
            throw (Exception) e.getTargetException();
        }
    }
}
