package dev.ladle.transfer.load;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Signals;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.Transactions;
import dev.ladle.transfer.database.Writing;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.load.UncommittedTableLoad.Effect;
import dev.ladle.transfer.pipeline.Committer;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;

/** Finds out what became of a load's transaction, and ends one that the database has kept prepared. */
final class TableLoadCommitResolver implements Committer {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int MOST_POLLS = 600;

    private final ConnectionOptions connection;
    private final TransferContext context;
    private final Map<String, Supplier<Effect>> ownLoads = new HashMap<>();
    private final Set<String> untouched = new HashSet<>();

    /** It carries on when the work is cancelled, since a transaction that is left prepared keeps its locks. */
    TableLoadCommitResolver(ConnectionOptions connection, TransferContext context) {
        this.connection = connection;
        this.context = context.with(new Cancellation());
    }

    static Location scratchOf(String commit) {
        return Location.of(
                Path.of(System.getProperty("java.io.tmpdir"), "ladle-" + commit).toAbsolutePath());
    }

    /** A load of this process may know its outcome, and the database is then not asked. */
    void follow(String commit, Supplier<Effect> load) {
        untouched.remove(commit);
        ownLoads.put(commit, load);
    }

    /** Until a commit of this process has a load, it has no transaction in the database. */
    void begun(String commit) {
        untouched.add(commit);
    }

    @Override
    public Outcome commit(CommitRecord commit) {
        Effect own = ownLoads.getOrDefault(commit.id(), () -> Effect.IN_DOUBT).get();
        if (own != Effect.IN_DOUBT) {
            return known(own == Effect.COMMITTED);
        }
        OptionalLong evidence = TableLoadCommitDetail.of(commit).evidence();
        try {
            return complete(commit, evidence)
                    .map(TableLoadCommitResolver::known)
                    .orElse(
                            Outcome.unknown(
                                    "the database keeps no sure record of that, or the table cannot roll back and may hold a part of it"));
        } catch (TransferException e) {
            return Outcome.unknown(e.getMessage() + " The next run asks again" + locks(commit));
        }
    }

    @Override
    public void abort(CommitRecord commit) {
        if (ownLoads.containsKey(commit.id())) {
            context.info("Nothing was loaded: "
                    + commit.destination().substring(connection.address().length() + 1) + " is as it was.");
        }
    }

    @Override
    public void cleanUp(CommitRecord found, boolean done) throws IOException {
        context.storage().delete(scratchOf(found.id()));
        if (untouched.contains(found.id())) {
            dropCreatedTables(found);
            return;
        }
        boolean own = ownLoads.containsKey(found.id());
        try {
            if (!done) {
                abandon(found);
                dropCreatedTables(found);
            } else if (found.state() == CommitState.DONE) {
                // A person may have called it done while it was still prepared.
                complete(found, TableLoadCommitDetail.of(found).evidence());
            }
        } catch (TransferException e) {
            throw new TransferException(e.getMessage() + " It is tried again then" + locks(found) + ".", e);
        }
        if (done) {
            finishAlterations(TableLoadCommitDetail.of(found).remainders());
        }
        if (!own && AbandonedExportRegistry.mayHoldLocks(found.destination())) {
            context.info("Commit " + found.id() + " holds no locks now.");
        }
    }

    private void finishAlterations(List<TableAlteration.Remainder> remainders) {
        for (TableAlteration.Remainder remainder : remainders) {
            try (Database database = Database.connect(connection, context)) {
                try {
                    database.dialect().writing().prepare(database);
                    database.dialect().writing().limitLockWaits(database);
                    // A table that has been dropped meanwhile is created anew.
                    if (database.lookup().exists(remainder.table())) {
                        remainder.finish(database);
                    }
                } catch (SQLException e) {
                    throw database.failure("Cannot alter " + remainder.table(), e);
                }
            }
        }
    }

    /** Ends the transaction of a commit that has failed, if the database still has it. */
    private void abandon(CommitRecord commit) {
        afterItsSession(commit, (database, transactions) -> {
            transactions.abandon(database, commit.id());
            return true;
        });
    }

    /** A table that was created for a load which failed may not suit the next one. */
    private void dropCreatedTables(CommitRecord failed) {
        TableLoadCommitDetail.of(failed).allCreated().forEach(table -> dropCreatedTable(failed, table));
    }

    private void dropCreatedTable(CommitRecord failed, TableName table) {
        try (Database database = Database.connect(connection, context)) {
            try {
                if (database.lookup().exists(table)
                        && database.dialect()
                                .ddl()
                                .dropIfUnused(database, table, TableCopyTargetPreparer.commentOf(failed.id()))) {
                    context.info("Dropped the empty table " + table + ", which was created for a copy that failed.");
                }
            } catch (SQLException e) {
                context.warn("The empty table " + table + " was created for a copy that failed, and cannot be dropped: "
                        + database.answer(e));
            }
        }
    }

    private static Outcome known(boolean committed) {
        return committed ? Outcome.DONE : Outcome.failed("the database has rolled it back");
    }

    private Optional<Boolean> complete(CommitRecord commit, OptionalLong evidence) {
        return evidence.isEmpty()
                ? Optional.empty()
                : afterItsSession(
                        commit,
                        (database, transactions) -> transactions.complete(database, commit.id(), evidence.getAsLong()));
    }

    /** Ends the writer's session first. The server may not have noticed that it died, or it may only have stalled. */
    private <T> T afterItsSession(CommitRecord commit, Step<T> step) {
        try (Database database = Database.connect(connection, context)) {
            try {
                Writing writing = database.dialect().writing();
                Optional<Signals> signals = writing.signals(database);
                String session = TargetTransaction.sessionSignal(commit.id());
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

    private String locks(CommitRecord commit) {
        return AbandonedExportRegistry.mayHoldLocks(commit.destination())
                ? ". Until then its transaction may hold row locks; 'ladle resolve " + commit.id() + " -- "
                        + TransferOption.CONNECT + " " + connection.address() + " " + TransferOption.USERNAME
                        + " USER -P' also ends it"
                : "";
    }

    private interface Step<T> {
        T run(Database database, Transactions transactions) throws SQLException;
    }
}
