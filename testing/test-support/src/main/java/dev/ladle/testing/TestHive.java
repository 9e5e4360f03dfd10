package dev.ladle.testing;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.UUID;

/** An empty Hive database that belongs to one test, seen through Hive's own driver, and dropped when it is closed. */
public final class TestHive implements AutoCloseable {
    private static final Path DRIVER_JAR = Path.of("actions/hive/target/hive/hive-jdbc-standalone.jar");
    private static final Driver DRIVER = driver();

    private final String server = Servers.variable("hive", "HIVE_URL");
    private final String name = "test_" + UUID.randomUUID().toString().replace("-", "");
    private final Connection connection;

    public TestHive() {
        Properties login = new Properties();
        login.setProperty("user", System.getProperty("user.name"));
        try {
            connection = DRIVER.connect(server, login);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        execute("CREATE DATABASE " + name, "USE " + name);
    }

    public String name() {
        return name;
    }

    /** A URL whose sessions start in this database. */
    public String url() {
        return server.replaceFirst("/default\\b", "/" + name);
    }

    public TestHive execute(String... statements) {
        for (String sql : statements) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
            } catch (SQLException e) {
                throw new AssertionError(sql, e);
            }
        }
        return this;
    }

    /** One line for each row, as {@link TestDatabase#query} gives them, but sorted: to order them Hive would run a job. */
    public List<String> query(String sql) {
        List<String> lines = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                StringJoiner line = new StringJoiner("|");
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                    line.add(Objects.requireNonNullElse(rows.getString(column), "NULL"));
                }
                lines.add(line.toString());
            }
        } catch (SQLException e) {
            throw new AssertionError(sql, e);
        }
        return lines.stream().sorted().toList();
    }

    @Override
    public void close() throws SQLException {
        try (connection) {
            execute("DROP DATABASE " + name + " CASCADE");
        }
    }

    private static Driver driver() {
        Path project = Path.of("").toAbsolutePath();
        while (project.getParent() != null && !Files.exists(project.resolve(DRIVER_JAR))) {
            project = project.getParent();
        }
        try {
            URL[] jar = {project.resolve(DRIVER_JAR).toUri().toURL()};
            return Class.forName(
                            "org.apache.hive.jdbc.HiveDriver",
                            true,
                            new URLClassLoader(jar, ClassLoader.getPlatformClassLoader()))
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new AssertionError("Building actions/hive fetches " + DRIVER_JAR, e);
        }
    }
}
