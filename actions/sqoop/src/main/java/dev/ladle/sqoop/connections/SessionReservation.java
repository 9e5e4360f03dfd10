package dev.ladle.sqoop.connections;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.work.TransferContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One command's part of a connection's limit. Each session that it may open is a lease, so the limit holds for all
 * processes on the job store, and the sessions of a process that died are released.
 */
public final class SessionReservation implements AutoCloseable {
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    private final List<Lease> leases = new ArrayList<>();

    private SessionReservation() {}

    /** Takes as many sessions as are free and wanted, and waits while fewer are free than it needs. */
    public static SessionReservation take(
            NamedConnection connection, SessionDemand demand, CommitLog log, TransferContext context) {
        SessionReservation share = new SessionReservation();
        if (connection.access().limit().isEmpty()) {
            return share;
        }
        int limit = connection.access().limit().getAsInt();
        demand.requireWithin(limit, "The connection " + connection.name());
        for (long millis = FIRST_PAUSE_MILLIS; ; millis = Math.min(2 * millis, LONGEST_PAUSE_MILLIS)) {
            if (share.gather(connection.id(), limit, demand, log)) {
                return share;
            }
            if (millis == FIRST_PAUSE_MILLIS) {
                context.info(
                        "Waiting: other commands use the " + limit + " sessions of connection " + connection.name());
            }
            // The pause is random, so that two commands which each need two sessions do not keep taking one each.
            context.sleep(Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis / 2, millis)));
        }
    }

    /** The command, limited to the reserved sessions. */
    public SqoopCommand applyTo(SqoopCommand command) {
        return leases.isEmpty() ? command : command.with(Flag.MAX_CONNECTIONS, Integer.toString(leases.size()));
    }

    @Override
    public void close() {
        leases.forEach(Lease::close);
        leases.clear();
    }

    private boolean gather(long connection, int limit, SessionDemand demand, CommitLog log) {
        boolean enough = false;
        try {
            for (int session = 0; session < limit && leases.size() < demand.most(); session++) {
                log.leaseIfFree("session " + session + " of connection " + connection, Optional.empty())
                        .ifPresent(leases::add);
            }
            enough = leases.size() >= demand.least();
            return enough;
        } finally {
            if (!enough) {
                close();
            }
        }
    }
}
