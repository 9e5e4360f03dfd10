package dev.ladle.testing;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.Logger;

/** A JDBC driver that a test names by its class. It accepts every URL, and leaves only connecting to the test. */
public abstract class TestDriver implements Driver {
    /** Connects with the real driver. Without Connector/J, MariaDB's serves a {@code jdbc:mysql:} URL, as it does in Ladle. */
    public static Connection connectDirectly(String url, Properties properties) throws SQLException {
        return OnDatabases.Source.CONNECTOR_J
                ? DriverManager.getConnection(url, properties)
                : connectWithShippedDriver(url, properties);
    }

    static Connection connectWithShippedDriver(String url, Properties properties) throws SQLException {
        if (!url.startsWith("jdbc:mysql:")) {
            return DriverManager.getConnection(url, properties);
        }
        Properties withKey = new Properties();
        withKey.putAll(properties);
        // MySQL's first login of a user needs TLS or the server's public key.
        withKey.setProperty("allowPublicKeyRetrieval", "true");
        return DriverManager.getConnection(url.replace("jdbc:mysql:", "jdbc:mariadb:"), withKey);
    }

    @Override
    public boolean acceptsURL(String url) {
        return true;
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 1;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getGlobal();
    }
}
