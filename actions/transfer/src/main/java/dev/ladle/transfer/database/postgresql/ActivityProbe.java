package dev.ladle.transfer.database.postgresql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.SessionProbe;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.OptionalInt;

/**
 * Looks a session up in {@code pg_stat_activity}, where each role sees its own.
 *
 * @param server the role and start time of the session's server, which tell it from any other
 * @param process absent behind a pooler, where it may be any session of the role that is in a transaction
 */
record ActivityProbe(String server, OptionalInt process) implements SessionProbe {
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
                processAndServer[1],
                PostgresConnector.isPooled(database, process) ? OptionalInt.empty() : OptionalInt.of(process));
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
