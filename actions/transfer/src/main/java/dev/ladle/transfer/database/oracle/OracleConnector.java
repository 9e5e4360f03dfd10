package dev.ladle.transfer.database.oracle;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Connector;
import dev.ladle.transfer.database.Drivers;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.work.Site;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;

/** Opens sessions through the user's copy of Oracle's driver. */
final class OracleConnector implements Connector {
    @Override
    public Driver driver(ConnectionOptions options, ClassLoader loader) throws SQLException {
        Driver driver = Drivers.find(options, loader, "oracle.jdbc.OracleDriver");
        int major = driver.getMajorVersion();
        int minor = driver.getMinorVersion();
        // A driver that wraps Oracle's has version numbers of its own.
        if (driver.getClass().getName().startsWith("oracle.jdbc.") && (major < 12 || (major == 12 && minor < 2))) {
            throw new TransferException("Oracle's JDBC driver is version " + major + "." + minor
                    + ", which cannot read dates as Ladle needs them. Replace its jar with one of version 12.2 or later,"
                    + " such as ojdbc8.jar or ojdbc11.jar.");
        }
        return driver;
    }

    @Override
    public Connection connect(ConnectionOptions options, Site site) throws SQLException {
        Properties properties = Drivers.properties(options);
        // Or else a BINARY_DOUBLE would travel as a NUMBER, which has a smaller range and no NaN.
        properties.putIfAbsent("SetFloatAndDoubleUseBinary", "true");
        Optional<ZoneId> zone = options.sessionZone();
        Connection connection = Drivers.connect(driver(options, site.classLoader()), options.url(), properties);
        try {
            if (zone.isPresent()) {
                setSessionZone(connection, oracleName(zone.get()));
            }
            return connection;
        } catch (SQLException e) {
            try (connection) {
                throw e;
            }
        }
    }

    /** ALTER SESSION alone would not do: the driver keeps its own copy of the zone, with which it converts values. */
    private static void setSessionZone(Connection connection, String zone) throws SQLException {
        try {
            Method setter = connection.getClass().getMethod("setSessionTimeZone", String.class);
            // The connection's class is not public.
            setter.setAccessible(true);
            setter.invoke(connection, zone);
        } catch (ReflectiveOperationException e) {
            throw new SQLException("the session's time zone cannot be set to " + zone + ": "
                    + Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    /** Oracle knows regions and bare offsets. GMT is the one name that every server has. */
    private static String oracleName(ZoneId zone) {
        ZoneId plain = zone.normalized();
        return plain.equals(ZoneOffset.UTC) ? "GMT" : plain.getId();
    }
}
