package dev.ladle.cassandra.store;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Statement;
import dev.ladle.cassandra.cluster.CqlSessions;
import dev.ladle.engine.settings.Settings;
import dev.ladle.testing.TestKeyspace;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Map;

/** Stands between a storage and the real node, to watch or disturb its statements. */
interface Wire {
    Wire CLEAR = (statement, session) -> session.execute(statement);

    ResultSet send(Statement<?> statement, CqlSession session);

    static Settings settings(String keyspace, Map<String, String> more) {
        return new Settings(Map.of(
                        "sqoop.cassandra.host",
                        TestKeyspace.HOST,
                        "sqoop.cassandra.port",
                        Integer.toString(TestKeyspace.port()),
                        "sqoop.cassandra.keyspace",
                        keyspace))
                .with(more);
    }

    default CassandraKeyValueStorage to(String keyspace, Map<String, String> more) {
        CassandraStoreSettings settings = CassandraStoreSettings.of(settings(keyspace, more));
        return new CassandraKeyValueStorage(settings, () -> around(CqlSessions.open(settings.cluster())));
    }

    private CqlSession around(CqlSession real) {
        return (CqlSession) Proxy.newProxyInstance(
                Wire.class.getClassLoader(), new Class<?>[] {CqlSession.class}, (self, method, arguments) -> {
                    if (method.getName().equals("execute") && arguments[0] instanceof Statement<?> statement) {
                        return send(statement, real);
                    }
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
