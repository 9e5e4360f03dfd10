package dev.ladle.sqoop.connections;

import dev.ladle.testing.TestDriver;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Opens real connections, and notes the most that were open at once. */
public final class CountingDriver extends TestDriver {
    static final AtomicInteger MOST = new AtomicInteger();
    private static final AtomicInteger OPEN = new AtomicInteger();

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        MOST.accumulateAndGet(OPEN.incrementAndGet(), Math::max);
        Connection real = connectDirectly(url, properties);
        AtomicBoolean closed = new AtomicBoolean();
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    } finally {
                        if (method.getName().equals("close") && !closed.getAndSet(true)) {
                            OPEN.decrementAndGet();
                        }
                    }
                });
    }
}
