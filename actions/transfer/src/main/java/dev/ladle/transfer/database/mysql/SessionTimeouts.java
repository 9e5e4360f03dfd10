package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Database;
import java.sql.SQLException;
import java.time.Duration;

/** Lengthens the time for which the server waits for Ladle before it hangs up. */
final class SessionTimeouts {
    /** By default the server waits a minute or less, and a file system may stall for longer. */
    private static final Duration MID_STATEMENT = Duration.ofHours(1);

    /** An import's first session holds its snapshot, idle, for as long as the readers take. */
    private static final Duration IDLE = Duration.ofDays(7);

    private SessionTimeouts() {}

    /** The maximum is taken here, because MySQL refuses {@code GREATEST} as the value of an integer variable. */
    static void lengthen(Database database) throws SQLException {
        String[] present = database.strings(
                        "SELECT CONCAT_WS(' ', @@net_read_timeout, @@net_write_timeout, @@wait_timeout)")
                .get(0)
                .split(" ", -1);
        database.execute("SET SESSION net_read_timeout = " + longer(present[0], MID_STATEMENT)
                + ", net_write_timeout = " + longer(present[1], MID_STATEMENT)
                + ", wait_timeout = " + longer(present[2], IDLE));
    }

    private static long longer(String presentSeconds, Duration least) {
        return Math.max(Long.parseLong(presentSeconds), least.toSeconds());
    }
}
