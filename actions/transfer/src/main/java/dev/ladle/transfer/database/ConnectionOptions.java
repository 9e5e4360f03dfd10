package dev.ladle.transfer.database;

import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * How to reach a database.
 *
 * @param driver the class of the JDBC driver, if the URL does not tell
 * @param properties passed to the driver
 * @param schema where tables are looked for, in place of the user's default
 * @param fetchSize rows asked for at a time; by default it follows the width of the rows
 * @param relaxedIsolation whether imports may read rows that are not committed
 */
public record ConnectionOptions(
        String url,
        Optional<String> user,
        Optional<String> password,
        Optional<String> driver,
        Map<String, String> properties,
        Optional<String> schema,
        OptionalInt fetchSize,
        boolean relaxedIsolation) {
    /** The property that holds {@link #sessionZone}. */
    public static final String SESSION_ZONE = "ladle.session.zone";

    public ConnectionOptions {
        properties = Map.copyOf(properties);
    }

    public static ConnectionOptions of(String url) {
        return of(url, Optional.empty(), Optional.empty(), Optional.empty(), Map.of());
    }

    public static ConnectionOptions of(String url, String user, String password) {
        return of(url, Optional.of(user), Optional.of(password), Optional.empty(), Map.of());
    }

    public static ConnectionOptions of(
            String url,
            Optional<String> user,
            Optional<String> password,
            Optional<String> driver,
            Map<String, String> properties) {
        return new ConnectionOptions(
                url, user, password, driver, properties, Optional.empty(), OptionalInt.empty(), false);
    }

    /** The URL without credentials and parameters. It is safe to show, and names the database in keys. */
    public String address() {
        return JdbcUrlPasswordMasker.address(url);
    }

    /** A property of Ladle's own that is {@code true} or {@code false}. */
    public boolean flag(String name, boolean byDefault) {
        return Boolean.toString(!byDefault).equalsIgnoreCase(properties.get(name)) ? !byDefault : byDefault;
    }

    /** The time zone that Oracle's sessions are given. Last values are then written in it. */
    public Optional<ZoneId> sessionZone() {
        return Optional.ofNullable(properties.get(SESSION_ZONE)).map(ZoneId::of);
    }

    /** The password, and whatever looks like one in the URL or the properties, the longest first. */
    public List<String> secrets() {
        return List.copyOf(JdbcUrlPasswordMasker.secrets(this));
    }

    @Override
    public String toString() {
        return address();
    }
}
