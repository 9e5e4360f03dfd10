package dev.ladle.transfer.database;

import dev.ladle.testing.TestDriver;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** Passes everything on to the real driver, until the connection is cut at a chosen call to the server. */
public final class FaultyDriver extends TestDriver {
    private static final Map<String, Fault> FAULTS = new ConcurrentHashMap<>();
    private static final Set<String> TO_THE_SERVER = Set.of(
            "execute", "executeQuery", "executeUpdate", "executeLargeUpdate", "executeBatch", "commit", "rollback");

    /** When a connection is cut, and what happens then. */
    public static final class Fault {
        private final Predicate<String> trigger;
        private final boolean afterEffect;
        private final boolean lasting;
        private volatile boolean happened;

        /**
         * @param trigger sees each call as its method's name and its SQL
         * @param lasting whether the server stays out of reach, as it does for a process that has died
         */
        public Fault(Predicate<String> trigger, boolean afterEffect, boolean lasting) {
            this.trigger = trigger;
            this.afterEffect = afterEffect;
            this.lasting = lasting;
        }

        public static Fault atCall(int number, boolean afterEffect, boolean lasting) {
            AtomicInteger calls = new AtomicInteger();
            return new Fault(call -> calls.incrementAndGet() == number, afterEffect, lasting);
        }

        public static Fault atCommit(boolean afterEffect, boolean lasting) {
            return new Fault(
                    call -> call.toLowerCase(Locale.ROOT).matches("commit .*|\\w+ xa commit.*"), afterEffect, lasting);
        }

        public boolean happened() {
            return happened;
        }

        public ConnectionOptions on(ConnectionOptions options) {
            String name = UUID.randomUUID().toString();
            FAULTS.put(name, this);
            Map<String, String> properties = new HashMap<>(options.properties());
            properties.put("fault", name);
            return new ConnectionOptions(
                    options.url(),
                    options.user(),
                    options.password(),
                    Optional.of(FaultyDriver.class.getName()),
                    properties,
                    options.schema(),
                    options.fetchSize(),
                    false);
        }
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        Properties real = new Properties();
        real.putAll(properties);
        Fault fault = FAULTS.get((String) real.remove("fault"));
        if (fault.happened && fault.lasting) {
            throw new SQLException("the server is out of reach", "08001");
        }
        Connection connection = connectDirectly(url, real);
        return (Connection) wrap(Connection.class, connection, connection, fault);
    }

    private static Object wrap(Class<?> type, Object real, Connection connection, Fault fault) {
        return Proxy.newProxyInstance(
                FaultyDriver.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    boolean fails = TO_THE_SERVER.contains(method.getName())
                            && !fault.happened
                            && fault.trigger.test(method.getName() + " " + (arguments == null ? "" : arguments[0]));
                    Object result = fails && !fault.afterEffect ? null : invoke(method, real, arguments);
                    if (fails) {
                        fault.happened = true;
                        connection.close();
                        throw new SQLException("the connection was cut", "08006");
                    }
                    return Statement.class.isAssignableFrom(method.getReturnType())
                            ? wrap(method.getReturnType(), result, connection, fault)
                            : result;
                });
    }

    private static Object invoke(Method method, Object real, Object[] arguments) throws Throwable {
        try {
            return method.invoke(real, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
