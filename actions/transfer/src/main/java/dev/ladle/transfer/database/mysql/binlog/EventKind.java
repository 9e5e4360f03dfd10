package dev.ladle.transfer.database.mysql.binlog;

import java.util.Arrays;
import java.util.List;

/** What an event means to a reader of changes. The numbers are the type codes in the events' headers. */
enum EventKind {
    FORMAT_DESCRIPTION(15),
    ROTATE(4),

    /** Starts each transaction of MariaDB. Those of MySQL start with the statement {@code BEGIN}. */
    MARIADB_GTID(162),
    QUERY(2, 165),
    /** {@code LOAD DATA} in statement format. */
    LOAD_QUERY(18),
    TABLE_MAP(19),
    WRITE_ROWS(23, 30, 166, 169),
    UPDATE_ROWS(24, 31, 39, 167, 170),
    DELETE_ROWS(25, 32, 168, 171),
    COMMIT(16),
    XA_PREPARE(38),
    /** Says that the server has failed to log some changes. */
    INCIDENT(26),
    /** Holds a transaction's other events, compressed. */
    TRANSACTION_PAYLOAD(40),
    /** Changes no row, as MySQL's GTIDs, a shutdown, heartbeats, checkpoints, and the variables and files that a statement uses. */
    IGNORED(3, 5, 9, 11, 13, 14, 17, 27, 28, 29, 33, 34, 35, 36, 37, 41, 42, 160, 161, 163, 164),
    UNKNOWN;

    private static final EventKind[] BY_CODE = new EventKind[256];

    static {
        Arrays.fill(BY_CODE, UNKNOWN);
        for (EventKind kind : values()) {
            kind.codes.forEach(code -> BY_CODE[code] = kind);
        }
    }

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Integer> codes;

    EventKind(Integer... codes) {
        this.codes = List.of(codes);
    }

    static EventKind of(int code) {
        return BY_CODE[code];
    }

    /** Whether MariaDB has compressed the event's statement or rows. */
    static boolean isCompressed(int code) {
        return code >= 165 && code <= 171;
    }
}
