package dev.ladle.transfer.load;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Signals;
import dev.ladle.transfer.database.Transactions;
import dev.ladle.transfer.database.Writing;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.work.TransferContext;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** Brings a commit whose writer failed, or died, to an outcome. It never guesses. */
final class InDoubtResolver {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int MOST_POLLS = 600;

    private final ConnectionOptions connection;
    private final Lease lease;
    private final TransferContext context;

    /** It carries on when the work is cancelled, since a transaction that is left prepared keeps its locks. */
    InDoubtResolver(ConnectionOptions connection, Lease lease, TransferContext context) {
        this.connection = connection;
        this.lease = lease;
        this.context = context.with(new Cancellation());
    }

    /** Settles what earlier writers of the table left. */
    void settleLeftovers() {
        for (Commit left : lease.untidy()) {
            boolean done = settle(left, Attempt.Effect.IN_DOUBT);
            boolean released = OpenExports.mayHoldLocks(left.destination())
                    && lease.untidy().stream().noneMatch(open -> open.id().equals(left.id()));
            context.info("An earlier export to " + table(left) + ", commit " + left.id()
                    + (done ? ", has committed its " + left.rows() + " records." : ", has changed nothing.")
                    + (released ? " It holds no locks now." : ""));
        }
    }

    /**
     * Returns whether the commit is done.
     *
     * @param seen what its writer knows
     * @throws TransferException if only a person can tell
     */
    boolean settle(Commit commit, Attempt.Effect seen) {
        boolean interrupted = Thread.interrupted();
        try {
            boolean done = switch (commit.state()) {
                case BEGUN, FAILED -> false;
                case DONE -> true;
                case INTENDED, UNKNOWN ->
                    seen == Attempt.Effect.IN_DOUBT ? ask(commit) : seen == Attempt.Effect.COMMITTED;
            };
            // Recorded first: a writer that has lost its lease must stop here, before it undoes anything.
            if (done) {
                lease.done(commit.id());
            } else {
                lease.failed(commit.id());
            }
            tidy(commit, done);
            return done;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private boolean ask(Commit commit) {
        OptionalLong evidence = LoadIntent.evidenceOf(commit);
        String reason;
        try {
            Optional<Boolean> outcome = evidence.isEmpty() ? Optional.empty() : complete(commit, evidence.getAsLong());
            if (outcome.isPresent()) {
                return outcome.get();
            }
            reason =
                    "the database keeps no sure record of that, or the table cannot roll back and may hold a part of it.";
        } catch (TransferException e) {
            reason = e.getMessage() + " The next run asks again." + locks(commit);
        }
        if (commit.state() == Commit.State.INTENDED) {
            lease.unknown(commit.id(), reason);
        }
        throw new TransferException("It is unknown whether commit " + commit.id() + " reached "
                + table(commit) + ": "
                + reason + " If the table has all of its records, run 'ladle resolve " + commit.id()
                + " --committed'. If it has none, give --discard instead.");
    }

    private Optional<Boolean> complete(Commit commit, long evidence) {
        return afterItsSession(
                commit, (database, transactions) -> transactions.complete(database, commit.id(), evidence));
    }

    /** A failure here changes no outcome. The commit stays untidy, and the next run tries again. */
    private void tidy(Commit commit, boolean done) {
        OptionalLong evidence = LoadIntent.evidenceOf(commit);
        try {
            if (!done) {
                afterItsSession(commit, (database, transactions) -> {
                    transactions.abandon(database, commit.id());
                    return true;
                });
            } else if (commit.state() == Commit.State.DONE && evidence.isPresent()) {
                // A person may have called it done while it was still prepared.
                complete(commit, evidence.getAsLong());
            }
        } catch (TransferException e) {
            context.warn(e.getMessage() + " The next export to this table will try again." + locks(commit));
            return;
        }
        lease.tidied(commit.id());
    }

    /** The server may not have noticed that the writer is gone, or the writer may only be asleep. */
    private <T> T afterItsSession(Commit commit, Step<T> step) {
        try (Database database = Database.connect(connection, context)) {
            try {
                Writing writing = database.dialect().writing();
                Optional<Signals> signals = writing.signals(database);
                String session = LoadTransaction.sessionSignal(commit.id());
                for (int polls = 0; signals.isPresent() && signals.get().isRaised(database, session); polls++) {
                    if (polls == MOST_POLLS) {
                        throw new SQLException("its session is still there");
                    }
                    signals.get().evict(database, session);
                    context.sleep(POLL);
                }
                return step.run(database, writing.transactions(database));
            } catch (SQLException e) {
                throw database.failure("Cannot settle commit " + commit.id(), e);
            }
        }
    }

    private String table(Commit commit) {
        return commit.destination().substring(connection.address().length() + 1);
    }

    private String locks(Commit commit) {
        return OpenExports.mayHoldLocks(commit.destination())
                ? " Until then its transaction may hold row locks; 'ladle resolve " + commit.id() + " -- --connect "
                        + connection.address() + " --username USER -P' also ends it."
                : "";
    }

    private interface Step<T> {
        T run(Database database, Transactions transactions) throws SQLException;
    }
}
