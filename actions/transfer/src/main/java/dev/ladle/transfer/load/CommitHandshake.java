package dev.ladle.transfer.load;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Signals;
import dev.ladle.transfer.work.TransferContext;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The gate for a load in another process, which cannot reach the journal. The two sides talk through the one thing that
 * both can reach, the database: the load says that it is ready, the planner records the intent and says go. If the
 * planner's signal falls first, the load gives up.
 */
final class CommitHandshake {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Signals signals;
    private final Database database;
    private final String prefix;

    CommitHandshake(Signals signals, Database database, String id) {
        this.signals = signals;
        this.database = database;
        this.prefix = LoadTransaction.sessionSignal(id) + "-";
    }

    /** The load's side. */
    void awaitPermission(ExportResult result, OptionalLong evidence, TransferContext context) throws SQLException {
        post("records", result.records());
        if (result.rows().isPresent()) {
            signals.raise(database, prefix + "counted");
            post("inserted", result.rows().get().inserted());
            post("updated", result.rows().get().updated());
            post("superseded", result.rows().get().superseded());
        }
        post("evidence", evidence.orElse(0));
        signals.raise(database, prefix + "ready");
        while (!signals.isRaised(database, prefix + "go")) {
            requirePlanner();
            context.sleep(POLL);
        }
    }

    private void requirePlanner() throws SQLException {
        if (!signals.isRaised(database, prefix + "planner")) {
            throw new SQLException("the run that started this export is gone, or has lost its right to commit");
        }
    }

    /** The planner's first step, before the load starts. */
    void attend() throws SQLException {
        signals.raise(database, prefix + "planner");
    }

    /** The planner's side. Returns false if the load is not ready yet. */
    boolean admit(Gate gate) throws SQLException {
        if (!signals.isRaised(database, prefix + "ready")) {
            return false;
        }
        ExportResult result = new ExportResult(
                read("records"),
                signals.isRaised(database, prefix + "counted")
                        ? Optional.of(new RowCounts(read("inserted"), read("updated"), read("superseded")))
                        : Optional.empty());
        long evidence = read("evidence");
        // If the load's session ended while its numbers were read, some of their bits are missing.
        if (!signals.isRaised(database, prefix + "ready")) {
            return false;
        }
        gate.pass(database, result, evidence == 0 ? OptionalLong.empty() : OptionalLong.of(evidence));
        signals.raise(database, prefix + "go");
        return true;
    }

    /** A signal carries one bit. */
    private void post(String name, long number) throws SQLException {
        for (int bit = 0; bit < Long.SIZE; bit++) {
            if (((number >>> bit) & 1) == 1) {
                signals.raise(database, prefix + name + bit);
            }
        }
    }

    private long read(String name) throws SQLException {
        long number = 0;
        for (int bit = 0; bit < Long.SIZE; bit++) {
            number |= signals.isRaised(database, prefix + name + bit) ? 1L << bit : 0;
        }
        return number;
    }
}
