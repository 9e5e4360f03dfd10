package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.SessionProbe;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;

/** Looks a session up in the process list, where each user sees their own. */
record ProcessListProbe(long session, String server) implements SessionProbe {
    private static final String SERVER = "CONCAT_WS(':', @@hostname, @@port, @@server_id)";
    private static final Set<String> WAITING_FOR_THE_CLIENT =
            Set.of("Writing to net", "Reading from net", "Sending to client", "Receiving from client");

    /** A proxy makes up the id that it gives at the login, and may send each statement to another session. */
    static SessionProbe of(Database database) throws SQLException {
        if (!MariaDbDriver.serves(database)) {
            return SessionProbe.NONE;
        }
        long session =
                database.connection().unwrap(org.mariadb.jdbc.Connection.class).getThreadId();
        return database.strings("SELECT " + SERVER + " FROM DUAL WHERE CONNECTION_ID() = " + session).stream()
                .<SessionProbe>map(server -> new ProcessListProbe(session, server))
                .findFirst()
                .orElse(SessionProbe.NONE);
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
