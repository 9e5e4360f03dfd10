package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Connector;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.DatabaseSessionProbe;
import dev.ladle.transfer.database.Drivers;
import dev.ladle.transfer.database.ParsedJdbcUrl;
import dev.ladle.transfer.work.Site;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;

/** Connects with Connector/J if the user supplied it for a {@code jdbc:mysql:} URL, and else with MariaDB's driver. */
final class MySqlConnector implements Connector {
    private static final List<String> CONNECTOR_J =
            List.of("com.mysql.cj.jdbc.Driver", "com.mysql.jdbc.Driver", "org.gjt.mm.mysql.Driver");

    @Override
    public Driver driver(ConnectionOptions options, ClassLoader loader) throws SQLException {
        if (options.driver().filter(name -> !isConnectorJ(name)).isPresent()) {
            return Drivers.find(options, loader);
        }
        List<String> connectorJ = MySqlDriverOptions.forConnectorJ(options) ? CONNECTOR_J : List.of();
        return Stream.concat(connectorJ.stream(), Stream.of(MariaDbDriverExtensions.CLASS_NAME))
                .flatMap(name -> Drivers.load(name, loader).stream())
                .findFirst()
                .orElseThrow();
    }

    @Override
    public DatabaseSessionProbe probe(Database database) throws SQLException {
        return ProcessListProbe.of(database);
    }

    private static boolean isConnectorJ(String className) {
        return CONNECTOR_J.stream().anyMatch(className::equalsIgnoreCase);
    }

    @Override
    public Connection connect(ConnectionOptions options, Site site) throws SQLException {
        Driver driver = driver(options, site.classLoader());
        Connection connection;
        try {
            connection = driver.getClass().getName().equals(MariaDbDriverExtensions.CLASS_NAME)
                    ? connectWithMariaDb(driver, options)
                    : connectWithAnother(driver, options);
        } catch (SQLException e) {
            throw MySqlTlsOptionTranslator.withRemedy(e);
        }
        try {
            MySqlSessionConfigurer.restoreDefaults(connection);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    private static Connection connectWithAnother(Driver driver, ConnectionOptions options) throws SQLException {
        Properties properties = Drivers.properties(options);
        if (isConnectorJ(driver.getClass().getName())) {
            properties.putIfAbsent("rewriteBatchedStatements", "true");
            // Connector/J 5.1 would use the server's character set, and turn what that lacks into question marks.
            properties.put("characterEncoding", "UTF-8");
            // It would lower the session's net_write_timeout before each query that streams.
            properties.put("netTimeoutForStreamingResults", "0");
            // An export tells from these counts whether a record matched a row.
            properties.put("useAffectedRows", "false");
        }
        return Drivers.connect(driver, MySqlDriverOptions.url(options), properties);
    }

    private static Connection connectWithMariaDb(Driver driver, ConnectionOptions options) throws SQLException {
        boolean translated = MySqlDriverOptions.forConnectorJ(options);
        String url = ParsedJdbcUrl.of(options, translated)
                .base()
                .replaceFirst("^" + MySqlDriverOptions.MYSQL_SCHEME, "jdbc:mariadb:");
        if (url.startsWith("jdbc:mariadb:aurora:")) {
            throw new SQLException(
                    "the aurora mode was part of version 2 of MariaDB's driver, and is gone. Leave 'aurora:' out of the URL, and name the cluster's endpoint");
        }
        MySqlDriverOptions given = new MySqlDriverOptions(options);
        SortedMap<String, String> settings = given.toMap();
        // An export tells from these counts whether a record matched a row.
        settings.put("useAffectedRows", "false");
        settings.put("useBulkStmts", "false");
        settings.put("useServerPrepStmts", "false");
        // MySqlTypes decides what is a boolean. The driver would take an unsigned tinyint(1) for one too.
        settings.put("tinyInt1isBit", "false");
        settings.putIfAbsent("cacheCodecs", "true");
        if (translated) {
            // Connector/J has two names for this option, and sets the session's zone only when it is asked to.
            given.connectionTimeZone().ifPresent(zone -> settings.put("connectionTimeZone", zone));
            if (!given.forcesTimeZoneToSession()) {
                settings.remove("connectionTimeZone");
            }
        }
        MariaDbDriverExtensions.addVectorType();
        boolean optional = MySqlTlsOptionTranslator.translate(url, settings, translated);
        try {
            return Drivers.connect(driver, url, properties(settings));
        } catch (SQLException e) {
            if (!optional || !String.valueOf(e.getMessage()).contains("ssl not enabled in the server")) {
                throw e;
            }
            settings.put(MySqlTlsOptionTranslator.MODE, "disable");
            return Drivers.connect(driver, url, properties(settings));
        }
    }

    private static Properties properties(Map<String, String> settings) {
        Properties properties = new Properties();
        properties.putAll(settings);
        return properties;
    }

    /** Looks a session up in the process list, where each user sees their own. */
    private record ProcessListProbe(long session, String server) implements DatabaseSessionProbe {
        private static final String SERVER = "CONCAT_WS(':', @@hostname, @@port, @@server_id)";
        private static final Set<String> WAITING_FOR_THE_CLIENT =
                Set.of("Writing to net", "Reading from net", "Sending to client", "Receiving from client");

        /** A proxy makes up the id that it gives at the login, and may send each statement to another session. */
        static DatabaseSessionProbe of(Database database) throws SQLException {
            if (!MariaDbDriverExtensions.serves(database)) {
                return DatabaseSessionProbe.NONE;
            }
            long session = database.connection()
                    .unwrap(org.mariadb.jdbc.Connection.class)
                    .getThreadId();
            return database.strings("SELECT " + SERVER + " FROM DUAL WHERE CONNECTION_ID() = " + session).stream()
                    .<DatabaseSessionProbe>map(server -> new ProcessListProbe(session, server))
                    .findFirst()
                    .orElse(DatabaseSessionProbe.NONE);
        }

        @Override
        public Activity activity(Connection other, Duration recently) throws SQLException {
            try (Statement statement = other.createStatement();
                    ResultSet found = statement.executeQuery("SELECT " + SERVER + ", command, state, time"
                            + " FROM (SELECT 1) one LEFT JOIN information_schema.processlist ON id = " + session)) {
                if (!found.next() || !server.equals(found.getString(1))) {
                    return Activity.UNKNOWN;
                }
                String command = found.getString(2);
                if (command == null) {
                    return Activity.NOT_WORKING;
                }
                boolean waits = command.equals("Sleep")
                        || WAITING_FOR_THE_CLIENT.contains(Objects.requireNonNullElse(found.getString(3), ""));
                return waits && found.getLong(4) >= recently.toSeconds() ? Activity.NOT_WORKING : Activity.WORKING;
            }
        }
    }
}
