package dev.ladle.transfer.database.postgresql;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Connector;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.DatabaseSessionProbe;
import dev.ladle.transfer.database.Drivers;
import dev.ladle.transfer.database.ParsedJdbcUrl;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.work.Site;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.OptionalInt;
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
                driver(options, site.classLoader()),
                ParsedJdbcUrl.of(options, true).base(),
                properties);
        try {
            requireSchema(connection, properties.getProperty("currentSchema", ""));
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public DatabaseSessionProbe probe(Database database) throws SQLException {
        return PostgresDialect.isModern(database) ? ActivityProbe.of(database) : DatabaseSessionProbe.NONE;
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
        properties.putAll(ParsedJdbcUrl.of(options, true).parameters());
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

    /** A pooler may silently drop the search path. Names would then lead to the tables of another schema. */
    private static void requireSchema(Connection connection, String wanted) throws SQLException {
        if (wanted.isEmpty()) {
            return;
        }
        try (Statement statement = connection.createStatement();
                ResultSet path = statement.executeQuery("SHOW search_path")) {
            if (path.next() && !withoutQuoting(path.getString(1)).equalsIgnoreCase(withoutQuoting(wanted))) {
                throw new SQLException("currentSchema=" + wanted + " did not reach the server, as happens behind a"
                        + " pooler such as PgBouncer. Leave it out, and name the schema with '-- "
                        + TransferOption.SCHEMA + "' or in the SQL");
            }
        }
    }

    private static String withoutQuoting(String searchPath) {
        return searchPath.replaceAll("[\"\\s]", "");
    }

    /**
     * Looks a session up in {@code pg_stat_activity}, where each role sees its own.
     *
     * @param server the role and start time of the session's server, which tell it from any other
     * @param process absent behind a pooler, where it may be any session of the role that is in a transaction
     */
    record ActivityProbe(String server, OptionalInt process) implements DatabaseSessionProbe {
        private static final String PRIMARY = "primary";
        private static final String SERVER = "concat(CASE WHEN pg_is_in_recovery() THEN 'standby' ELSE '" + PRIMARY
                + "' END, extract(epoch FROM pg_postmaster_start_time()))";

        /** A session whose state is hidden or not tracked counts as working. */
        private static final String SESSIONS = "SELECT " + SERVER + ", count(*), " + """
            count(*) FILTER (WHERE coalesce(state_change > clock_timestamp() - make_interval(secs => ?), true)
                OR state NOT LIKE 'idle%' AND coalesce(wait_event NOT IN ('ClientRead', 'ClientWrite'), true))
            FROM pg_catalog.pg_stat_activity WHERE
            """;

        private static final String POOLED = "usename = session_user AND datname = current_database()"
                + " AND state IS DISTINCT FROM 'idle' AND query <> current_query()";

        static ActivityProbe of(Database database) throws SQLException {
            String[] processAndServer = database.strings("SELECT pg_backend_pid() || ' ' || " + SERVER)
                    .get(0)
                    .split(" ", 2);
            int process = Integer.parseInt(processAndServer[0]);
            return new ActivityProbe(
                    processAndServer[1], isPooled(database, process) ? OptionalInt.empty() : OptionalInt.of(process));
        }

        @Override
        public Activity activity(Connection other, Duration recently) throws SQLException {
            try (PreparedStatement statement =
                    other.prepareStatement(SESSIONS + (process.isPresent() ? "pid = " + process.getAsInt() : POOLED))) {
                statement.setDouble(1, recently.toMillis() / 1000.0);
                try (ResultSet found = statement.executeQuery()) {
                    found.next();
                    return activity(found.getString(1), found.getInt(2), found.getInt(3));
                }
            }
        }

        Activity activity(String answering, int sessions, int working) {
            if (!answering.equals(server)) {
                // Another primary has taken the place of this one. Standbys may share an address while all of them run.
                return server.startsWith(PRIMARY) && answering.startsWith(PRIMARY)
                        ? Activity.NOT_WORKING
                        : Activity.UNKNOWN;
            }
            if (process.isPresent()) {
                return working > 0 ? Activity.WORKING : Activity.NOT_WORKING;
            }
            // A pooler may have sent the request to another server, so it takes a session that is seen to be stuck.
            return working == 0 && sessions > 0 ? Activity.NOT_WORKING : Activity.UNKNOWN;
        }
    }
}
