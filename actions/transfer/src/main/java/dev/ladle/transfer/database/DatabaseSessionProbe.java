package dev.ladle.transfer.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** Finds out, on another connection, whether the server is working for one session. */
@FunctionalInterface
public interface DatabaseSessionProbe {
    /** For a database that does not show what its sessions do. Only a server that is out of reach is noticed then. */
    DatabaseSessionProbe NONE = (other, recently) -> Activity.UNKNOWN;

    /** A session that has begun or finished a statement within the given time counts as working. */
    Activity activity(Connection other, Duration recently) throws SQLException;

    /** What became of a request that has no answer yet. In doubt it is {@link #UNKNOWN}, which never ends a wait. */
    enum Activity {
        WORKING("the server is working on it"),
        UNKNOWN("the server can be reached, but does not tell whether it is working on it"),
        NOT_WORKING("the server answers other connections, but is not working for this one"),
        UNREACHABLE("the server does not answer a new connection either");

        private final String finding;

        Activity(String finding) {
            this.finding = finding;
        }

        String finding() {
            return finding;
        }

        boolean suggestsDeadPeer() {
            return this == NOT_WORKING || this == UNREACHABLE;
        }
    }
}
