package dev.ladle.transfer.database.postgresql;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Connector;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Drivers;
import dev.ladle.transfer.database.ServerUrl;
import dev.ladle.transfer.database.SessionProbe;
import dev.ladle.transfer.work.Site;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.postgresql.PGConnection;

/** Connects to PostgreSQL, or to a pooler that may give each transaction another session of the server. */
final class PostgresConnector implements Connector {
    private static final String PREPARE_THRESHOLD = "prepareThreshold";

    @Override
    public Driver driver(ConnectionOptions options, ClassLoader loader) throws SQLException {
        return Drivers.find(options, loader, "org.postgresql.Driver");
    }

    @Override
    public Connection connect(ConnectionOptions options, Site site) throws SQLException {
        Properties properties = properties(options);
        properties.putIfAbsent("ApplicationName", "Ladle");
        // The driver then sends that name with the login. A statement that set it would queue for a pooler's session.
        properties.putIfAbsent("assumeMinServerVersion", "9.0");
        properties.putIfAbsent("tcpKeepAlive", "true");
        // A named statement would stay in a pooled session, and clash with one of the pool's next client.
        properties.putIfAbsent(PREPARE_THRESHOLD, "0");
        Connection connection = Drivers.connect(
                driver(options, site.classLoader()), ServerUrl.of(options, true).base(), properties);
        try {
            requireSchema(connection, properties.getProperty("currentSchema", ""));
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public SessionProbe probe(Database database) throws SQLException {
        return PostgresDialect.isModern(database) ? ActivityProbe.of(database) : SessionProbe.NONE;
    }

    @Override
    public void interrupt(Connection connection) throws SQLException {
        try {
            // The server notices a closed socket only when it has rows to send.
            connection.unwrap(PGConnection.class).cancelQuery();
        } finally {
            connection.abort(Runnable::run);
        }
    }

    /** What the user gave the driver, as properties or in the URL. */
    static Properties properties(ConnectionOptions options) {
        Properties properties = Drivers.properties(options);
        properties.putAll(ServerUrl.of(options, true).parameters());
        return properties;
    }

    static boolean isPooled(Database database) throws SQLException {
        return isPooled(
                database,
                Integer.parseInt(database.strings("SELECT pg_backend_pid()").get(0)));
    }

    /** A pooler makes up the process id that it reports at the login, because no one process will serve the client. */
    static boolean isPooled(Database database, int serverProcess) throws SQLException {
        Connection connection = database.connection();
        return !connection.isWrapperFor(PGConnection.class)
                || connection.unwrap(PGConnection.class).getBackendPID() != serverProcess;
    }

    /** Spares the server the planning of each record's statement, where the session is the connection's own. */
    static void reuseStatements(Database database) throws SQLException {
        if (!properties(database.options()).containsKey(PREPARE_THRESHOLD) && !isPooled(database)) {
            database.connection().unwrap(PGConnection.class).setPrepareThreshold(5);
        }
    }

    /** A pooler may drop the search path without a word. Names would then lead to the tables of another schema. */
    private static void requireSchema(Connection connection, String wanted) throws SQLException {
        if (wanted.isEmpty()) {
            return;
        }
        try (Statement statement = connection.createStatement();
                ResultSet path = statement.executeQuery("SHOW search_path")) {
            if (path.next() && !withoutQuoting(path.getString(1)).equalsIgnoreCase(withoutQuoting(wanted))) {
                throw new SQLException(
                        "currentSchema=" + wanted + " did not reach the server, as happens behind a"
                                + " pooler such as PgBouncer. Leave it out, and name the schema with '-- --schema' or in the SQL");
            }
        }
    }

    private static String withoutQuoting(String searchPath) {
        return searchPath.replaceAll("[\"\\s]", "");
    }
}
