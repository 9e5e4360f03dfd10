package dev.ladle.metastore;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.Set;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Hands out one connection, whose open transaction the borrower cannot end. Flyway sets up its session and then commits
 * several times, and behind a pooler each of those transactions would run in another session.
 */
final class SingleTransaction extends PGSimpleDataSource {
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
