package dev.ladle.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.UUID;

/** An empty database that belongs to one test and is dropped when it is closed. */
public final class TestDatabase implements AutoCloseable {
    /** The databases that tests can run against, for {@link OnDatabases}. */
    public enum Kind {
        POSTGRESQL,
        MARIADB,
        MYSQL,
        /** Kept in a file that is open only during a connection, so that another process can take its turn. */
        H2;

        /** Whether it is MySQL or MariaDB, which share most of their SQL. */
        public boolean speaksMySql() {
            return this == MARIADB || this == MYSQL;
        }
    }

    private record Login(String url, String user, String password) {
        Connection connect() throws SQLException {
            Properties login = new Properties();
            login.setProperty("user", user);
            login.setProperty("password", password);
            return TestDriver.connectWithShippedDriver(url, login);
        }

        void execute(String... statements) {
            try (Connection connection = connect();
                    Statement statement = connection.createStatement()) {
                for (String sql : statements) {
                    statement.execute(sql);
                }
            } catch (SQLException e) {
                throw new IllegalStateException(url + ": " + e.getMessage(), e);
            }
        }
    }

    private final Kind kind;
    private final String name;
    private final Login login;
    private final Login administrator;
    private final Runnable drop;

    private TestDatabase(Kind kind, String name, Login login, Runnable drop) {
        this(kind, name, login, login, drop);
    }

    private TestDatabase(Kind kind, String name, Login login, Login administrator, Runnable drop) {
        this.kind = kind;
        this.name = name;
        this.login = login;
        this.administrator = administrator;
        this.drop = drop;
    }

    public static TestDatabase create(Kind kind) {
        return switch (kind) {
            case POSTGRESQL -> postgresql();
            case MARIADB -> mariadb();
            case MYSQL -> mysql();
            case H2 -> h2();
        };
    }

    public static TestDatabase postgresql() {
        String server = "jdbc:postgresql://" + Servers.variable("postgresql", "PGHOST") + ":"
                + Servers.variable("postgresql", "PGPORT") + "/";
        return postgresql(
                server, Servers.variable("postgresql", "PGUSER"), Servers.variable("postgresql", "PGPASSWORD"));
    }

    /** On a server that the test has started itself, whose URL ends with a slash. */
    public static TestDatabase postgresql(String server, String user, String password) {
        String name = newName();
        Login admin = new Login(server + "postgres", user, password);
        admin.execute("CREATE DATABASE " + name);
        return new TestDatabase(
                Kind.POSTGRESQL,
                name,
                new Login(server + name, user, password),
                () -> admin.execute("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)"));
    }

    /** The URL starts with {@code jdbc:mariadb:}. */
    public static TestDatabase mariadb() {
        String server = "jdbc:mariadb://" + Servers.variable("mariadb", "MYSQL_HOST") + ":"
                + Servers.variable("mariadb", "MYSQL_TCP_PORT") + "/";
        return mariadb(server, Servers.variable("mariadb", "MYSQL_USER"), Servers.variable("mariadb", "MYSQL_PWD"));
    }

    /** On a server that the test has started itself, whose URL ends with a slash. */
    public static TestDatabase mariadb(String server, String user, String password) {
        String name = newName();
        Login admin = new Login(server, user, password);
        admin.execute("CREATE DATABASE " + name);
        // A transaction that the test left open would hold up the drop for a day.
        return new TestDatabase(
                Kind.MARIADB,
                name,
                new Login(server + name, user, password),
                () -> admin.execute("SET lock_wait_timeout = 30", "DROP DATABASE IF EXISTS " + name));
    }

    /** The URL starts with {@code jdbc:mysql:}. The user is an ordinary one, with rights on this database alone. */
    public static TestDatabase mysql() {
        String server = "jdbc:mysql://" + Servers.variable("mysql", "MYSQLD_HOST") + ":"
                + Servers.variable("mysql", "MYSQLD_PORT") + "/";
        String root = Servers.variable("mysql", "MYSQLD_USER");
        String rootPassword = Servers.variable("mysql", "MYSQLD_PASSWORD");
        String name = newName();
        Login owner = new Login(server + name, name + "_owner", "pw-" + UUID.randomUUID());
        Login admin = new Login(server, root, rootPassword);
        admin.execute(
                "CREATE DATABASE " + name,
                "CREATE USER " + owner.user() + " IDENTIFIED BY '" + owner.password() + "'",
                "GRANT ALL ON " + name + ".* TO " + owner.user());
        return new TestDatabase(
                Kind.MYSQL,
                name,
                owner,
                new Login(server + name, root, rootPassword),
                () -> admin.execute(
                        "SET lock_wait_timeout = 30",
                        "DROP USER IF EXISTS " + owner.user(),
                        "DROP DATABASE IF EXISTS " + name));
    }

    public static TestDatabase h2() {
        String name = newName();
        Path base = Path.of(System.getProperty("java.io.tmpdir"), name);
        Login login = new Login("jdbc:h2:" + base + ";TRACE_LEVEL_FILE=0", "sa", "pw-" + UUID.randomUUID());
        // The first connection creates the file and fixes its password.
        login.execute();
        return new TestDatabase(Kind.H2, name, login, () -> {
            try {
                Files.deleteIfExists(Path.of(base + ".mv.db"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static String newName() {
        return "test_" + UUID.randomUUID().toString().replace("-", "").substring(0, 12);
    }

    public Kind kind() {
        return kind;
    }

    public String name() {
        return name;
    }

    /** The same database, as a user who may manage accounts and see the whole server. */
    public TestDatabase asAdministrator() {
        return new TestDatabase(kind, name, administrator, drop);
    }

    /** The same database, as an ordinary user who has all rights in it, and may also read the server's log. */
    public TestDatabase withLogAccess() {
        Login reader = new Login(url(), name + "_log", "pw-" + UUID.randomUUID());
        if (kind == Kind.POSTGRESQL) {
            administrator.execute(
                    "CREATE ROLE " + reader.user() + " LOGIN REPLICATION PASSWORD '" + reader.password() + "'",
                    "ALTER DATABASE " + name + " OWNER TO " + reader.user(),
                    "ALTER SCHEMA public OWNER TO " + reader.user());
        } else {
            administrator.execute(
                    "CREATE USER " + reader.user() + " IDENTIFIED BY '" + reader.password() + "'",
                    "GRANT ALL ON " + name + ".* TO " + reader.user(),
                    "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + reader.user());
        }
        return new TestDatabase(kind, name, reader, administrator, () -> {
            if (kind == Kind.POSTGRESQL) {
                // A database cannot be dropped while one of its slots is in use.
                administrator.execute(
                        "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE usename = '"
                                + reader.user() + "'",
                        "REASSIGN OWNED BY " + reader.user() + " TO " + administrator.user(),
                        "DROP OWNED BY " + reader.user());
            }
            administrator.execute("DROP USER " + reader.user());
            drop.run();
        });
    }

    /** The JDBC URL, without credentials. */
    public String url() {
        return login.url();
    }

    /** On MySQL or MariaDB, a URL whose sessions are in a zone with daylight saving, which this adds to the server. */
    public String urlInZone(String zone) {
        administrator.execute(MySqlZones.statements(name, ZoneId.of(zone)));
        return url() + "?sessionVariables=time_zone='" + name + "'";
    }

    public String user() {
        return login.user();
    }

    public String password() {
        return login.password();
    }

    /** Opens a new connection, which the caller closes. */
    public Connection connect() throws SQLException {
        return login.connect();
    }

    /** Runs the statements in order on one connection, each committed by itself. */
    public TestDatabase execute(String... statements) {
        login.execute(statements);
        return this;
    }

    /** Returns one line for each row: the driver's text for the values, joined by {@code |}, with NULL as {@code NULL}. */
    public List<String> query(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            int columns = rows.getMetaData().getColumnCount();
            List<String> lines = new ArrayList<>();
            while (rows.next()) {
                StringJoiner line = new StringJoiner("|");
                for (int column = 1; column <= columns; column++) {
                    line.add(Objects.requireNonNullElse(rows.getString(column), "NULL"));
                }
                lines.add(line.toString());
            }
            return List.copyOf(lines);
        } catch (SQLException e) {
            throw new IllegalStateException(sql + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        drop.run();
    }

    @Override
    public String toString() {
        return url();
    }
}
