package dev.ladle.sqoop.api;

import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.connections.ConnectionProfile;
import dev.ladle.sqoop.options.JdbcDriverProperties;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** How to reach a database. Immutable: each method returns a changed copy. Its text shows no value. */
public final class DatabaseLogin {
    private final Map<String, String> flags;
    private final Map<String, String> properties;

    private DatabaseLogin(Map<String, String> flags, Map<String, String> properties) {
        this.flags = flags;
        this.properties = properties;
    }

    public static DatabaseLogin url(String jdbcUrl) {
        return new DatabaseLogin(Map.of("connect", jdbcUrl), Map.of());
    }

    /** A connection that {@link TransferClient#saveConnection} or {@code ladle connections set} has saved. */
    public static DatabaseLogin named(String connection) {
        return new DatabaseLogin(Map.of("connection", connection), Map.of());
    }

    public DatabaseLogin user(String name) {
        return with("username", name);
    }

    /** A saved job or connection stores it, encrypted. */
    public DatabaseLogin password(String password) {
        return with("password", password);
    }

    /** Looks the password up at each run, in {@link dev.ladle.engine.Ladle.Builder#secrets}. It is never stored. */
    public DatabaseLogin passwordAlias(String alias) {
        return with("password-alias", alias);
    }

    /** The JDBC driver's class, if the URL does not find it. */
    public DatabaseLogin driver(String className) {
        return with("driver", className);
    }

    /** A property for the JDBC driver. */
    public DatabaseLogin property(String name, String value) {
        return new DatabaseLogin(flags, put(properties, name, value));
    }

    Map<String, String> flags() {
        return properties.isEmpty() ? flags : put(flags, "connection-params", JdbcDriverProperties.spell(properties));
    }

    ConnectionProfile profile(OptionalInt limit) {
        if (!flags.containsKey("connect") || flags.containsKey("password-alias")) {
            throw new LadleException("A saved connection needs a URL, and takes a password instead of an alias");
        }
        return new ConnectionProfile(
                flags.get("connect"),
                Optional.ofNullable(flags.get("driver")),
                Optional.ofNullable(flags.get("username")),
                Optional.ofNullable(flags.get("password")),
                properties,
                limit);
    }

    static Map<String, String> put(Map<String, String> map, String name, String value) {
        Map<String, String> changed = new HashMap<>(map);
        changed.put(name, value);
        return Map.copyOf(changed);
    }

    private DatabaseLogin with(String flag, String value) {
        return new DatabaseLogin(put(flags, flag, value), properties);
    }
}
