package dev.ladle.testing;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A PostgreSQL test database as its clients see it through PgBouncer in transaction mode. */
public final class TestPool {
    private static final int SESSIONS = 3;

    /** PgBouncer itself gives each client its own values of the settings that are left out here. */
    private static final String SESSION_STATE = """
            SELECT 'statement ' || statement FROM pg_prepared_statements
            UNION ALL SELECT 'setting ' || name FROM pg_settings WHERE source = 'session' AND name NOT IN
                ('application_name', 'client_encoding', 'DateStyle', 'TimeZone', 'standard_conforming_strings')
                AND name NOT LIKE 'transaction\\_%'
            UNION ALL SELECT 'role ' || current_setting('role') WHERE current_setting('role') <> 'none'
            UNION ALL SELECT 'advisory lock' FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()""";

    private final TestDatabase database;

    /** Fills the pool with several sessions, so that a client's next transaction runs on another one. */
    public TestPool(TestDatabase database) {
        this.database = database;
        stateOfSessions(SESSIONS);
    }

    /** The JDBC URL, without credentials or parameters. */
    public String url() {
        return "jdbc:postgresql://" + Servers.variable("postgresql pgbouncer", "PGBOUNCER_HOST") + ":"
                + Servers.variable("postgresql pgbouncer", "PGBOUNCER_PORT") + "/" + database.name();
    }

    /** The named statements, settings and locks that earlier clients have left for the pool's next ones. */
    public List<String> leftovers() {
        return stateOfSessions(database.query("SELECT pid FROM pg_stat_activity"
                        + " WHERE datname = current_database() AND usename = current_user AND pid <> pg_backend_pid()")
                .size());
    }

    /** Each open transaction holds a session of its own. */
    private List<String> stateOfSessions(int count) {
        if (count == 0) {
            return List.of();
        }
        try (Connection client = DriverManager.getConnection(
                        url() + "?prepareThreshold=0", database.user(), database.password());
                Statement statement = client.createStatement()) {
            client.setAutoCommit(false);
            List<String> state = new ArrayList<>();
            try (ResultSet found = statement.executeQuery(SESSION_STATE)) {
                while (found.next()) {
                    state.add(found.getString(1));
                }
            }
            state.addAll(stateOfSessions(count - 1));
            client.rollback();
            return state;
        } catch (SQLException e) {
            throw new IllegalStateException(url() + ": " + e.getMessage(), e);
        }
    }
}
