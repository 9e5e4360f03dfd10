package dev.ladle.transfer.database;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.ServiceLoader;

/** Finds JDBC drivers. {@code DriverManager} would not see those in a user's jars. */
public final class Drivers {
    private static final String WHERE_JARS_GO =
            "Put the driver's jar in $LADLE_HOME/lib or the application's lib directory, or name it with -libjars.";

    private Drivers() {}

    /** The driver that the options name, or else the first of the usual classes, or else any that takes the URL. */
    public static Driver find(ConnectionOptions options, ClassLoader loader, String... usualClasses)
            throws SQLException {
        if (options.driver().isPresent()) {
            String name = options.driver().get();
            return load(name, loader)
                    .orElseThrow(() ->
                            new TransferException("The JDBC driver " + name + " was not found. " + WHERE_JARS_GO));
        }
        for (String name : usualClasses) {
            Optional<Driver> driver = load(name, loader);
            if (driver.isPresent()) {
                return driver.get();
            }
        }
        for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
            if (driver.acceptsURL(options.url())) {
                return driver;
            }
        }
        throw new TransferException(
                options.url().startsWith("jdbc:")
                        ? "No JDBC driver takes " + options.address() + ". " + WHERE_JARS_GO
                                + " An old driver also needs " + TransferOption.DRIVER + "."
                        : "'" + options.address() + "' is not a JDBC URL. One looks like jdbc:postgresql://host/name.");
    }

    /** Why no driver would be found for this URL, if none would. Nothing is connected. */
    public static Optional<String> missing(String url, Optional<String> driver, ClassLoader loader) {
        ConnectionOptions options = new ConnectionOptions(
                url,
                Optional.empty(),
                Optional.empty(),
                driver,
                Map.of(),
                Optional.empty(),
                OptionalInt.empty(),
                false);
        try {
            Database.dialectOf(options.url(), loader).connector().driver(options, loader);
            return Optional.empty();
        } catch (TransferException | SQLException e) {
            return Optional.of(JdbcUrlPasswordMasker.hide(String.valueOf(e.getMessage()), options));
        }
    }

    public static Optional<Driver> load(String className, ClassLoader loader) {
        try {
            return Optional.of(Class.forName(className, true, loader)
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance());
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
            throw new TransferException("The class " + className + " does not work as a JDBC driver: " + e, e);
        }
    }

    /** The user's properties and login, without those that are meant for Ladle. */
    public static Properties properties(ConnectionOptions options) {
        Properties properties = new Properties();
        options.properties().forEach((name, value) -> {
            if (!name.startsWith("ladle.")) {
                properties.setProperty(name, value);
            }
        });
        options.user().ifPresent(user -> properties.setProperty("user", user));
        options.password().ifPresent(password -> properties.setProperty("password", password));
        return properties;
    }

    public static Connection connect(Driver driver, String url, Properties properties) throws SQLException {
        Connection connection = driver.connect(url, properties);
        if (connection == null) {
            throw new SQLException("the driver " + driver.getClass().getName() + " does not take this URL");
        }
        return connection;
    }
}
