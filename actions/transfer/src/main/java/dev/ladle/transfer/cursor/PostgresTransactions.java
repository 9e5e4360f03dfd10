package dev.ladle.transfer.cursor;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.postgresql.PostgresDialect;
import dev.ladle.transfer.work.Pause;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The transactions that could still commit a row below a bound. Any role may read what this needs. */
final class PostgresTransactions {
    private static final Duration POLL = Duration.ofMillis(50);

    // Every transaction locks its own virtual id, whereas a snapshot omits those that have not written yet. Another
    // role's start is hidden without pg_read_all_stats; the server's own start is then the only sure limit.
    private static final String OPEN = """
            SELECT l.pid || ':' || l.virtualxid, 'pid ' || l.pid || ' of ' || a.usename, FALSE,
                extract(epoch FROM clock_timestamp() - coalesce(a.xact_start, pg_postmaster_start_time())),
                a.xact_start IS NULL
            FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid
            WHERE l.locktype = 'virtualxid' AND l.mode = 'ExclusiveLock' AND l.granted AND l.pid <> pg_backend_pid()
                AND a.datname = current_database() AND a.usename IS NOT NULL
                AND a.application_name <> 'ladle-reader'
                AND (? OR l.pid IN (SELECT pid FROM pg_locks WHERE mode = 'RowExclusiveLock'))
            """;
    private static final String PREPARED = """
            SELECT 'prepared:' || transaction, 'prepared transaction ' || quote_literal(gid) || ' of ' || owner, TRUE,
                NULL, FALSE
            FROM pg_prepared_xacts WHERE database = current_database()
            """;

    private final Database database;
    private final boolean includeReaders;

    /** A transaction's {@code now()} is fixed at its start, so for times one that has only read matters too. */
    PostgresTransactions(Database database, boolean includeReaders) {
        this.database = database;
        this.includeReaders = includeReaders;
    }

    static boolean applyTo(Database database) {
        try {
            return database.dialectName().equals("postgresql") && PostgresDialect.isModern(database);
        } catch (SQLException e) {
            throw database.failure("Cannot ask for the server's version", e);
        }
    }

    /** Waits for the transactions that are open now, and returns those that outlast the wait. */
    List<Open> await(Duration patience, Pause pause) {
        long start = System.nanoTime();
        List<Open> awaited = open();
        while (!awaited.isEmpty() && System.nanoTime() - start < patience.toNanos()) {
            pause.sleep(POLL);
            Set<String> ids = awaited.stream().map(Open::id).collect(Collectors.toSet());
            // An awaited transaction may have become a prepared one, under another id.
            boolean mayPrepare = awaited.stream().anyMatch(open -> !open.prepared());
            awaited = open().stream()
                    .filter(open -> ids.contains(open.id()) || (mayPrepare && open.prepared()))
                    .toList();
        }
        return awaited;
    }

    private List<Open> open() {
        try (Statement statement = database.connection().createStatement();
                PreparedStatement sessions = database.connection().prepareStatement(OPEN)) {
            // The server shows a transaction the same pg_stat_activity throughout, unless told otherwise.
            statement.execute("SELECT pg_stat_clear_snapshot()");
            sessions.setBoolean(1, includeReaders);
            List<Open> found = read(sessions.executeQuery());
            found.addAll(read(statement.executeQuery(PREPARED)));
            return found;
        } catch (SQLException e) {
            throw database.failure("Cannot list the open transactions", e);
        }
    }

    private static List<Open> read(ResultSet rows) throws SQLException {
        List<Open> found = new ArrayList<>();
        while (rows.next()) {
            Optional<Duration> age = Optional.ofNullable(rows.getBigDecimal(4))
                    .map(seconds -> Duration.ofMillis(seconds.movePointRight(3).longValue() + 1));
            found.add(new Open(rows.getString(1), rows.getString(2), rows.getBoolean(3), age, rows.getBoolean(5)));
        }
        return found;
    }

    /**
     * An open transaction.
     *
     * @param ageAtMost absent for a prepared transaction, which outlives restarts
     */
    record Open(String id, String description, boolean prepared, Optional<Duration> ageAtMost, boolean startHidden) {}
}
