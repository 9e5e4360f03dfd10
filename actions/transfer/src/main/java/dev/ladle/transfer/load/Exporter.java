package dev.ladle.transfer.load;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.Workers;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Loads records into a table: all or nothing, by one writer at a time, and never twice in one pass of a workflow's node.
 *
 * <p>The load runs in one transaction. Just before it commits, the journal records the intent, with what the database
 * needs to say later whether it did. A commit that was never intended has not happened; one that was is asked about.
 */
public final class Exporter {
    private final TransferContext context;
    private final Workers workers;
    private final Journal journal;

    public Exporter(TransferContext context, Workers workers, Journal journal) {
        this.context = context;
        this.workers = workers;
        this.journal = journal;
    }

    public ExportResult run(ExportPlan plan) throws IOException {
        String destination = destination(plan);
        try (Lease lease = journal.lease(destination, Optional.empty())) {
            InDoubtResolver settlement = new InDoubtResolver(plan.connection(), lease, context);
            settlement.settleLeftovers();
            Optional<Commit> already = journal.lastOfPass(destination, Optional.empty());
            if (already.isPresent()) {
                context.info("This export has already been committed, and is not made again.");
                return LoadIntent.resultOf(already.get());
            }
            ExportPlan pinned = plan.from(plan.supply().pinned(context, journal));
            return attempt(new Order(pinned, lease.begin().id()), lease, settlement);
        }
    }

    /** Also the quickest way to a clear error for a wrong login, table or column. */
    private String destination(ExportPlan plan) {
        try (Database database = Database.connect(plan.connection(), context)) {
            try {
                return plan.connection().address() + " "
                        + ColumnMapping.of(database, plan.target(), plan.supply())
                                .table();
            } catch (SQLException e) {
                throw database.failure("Cannot export to " + plan.target().name(), e);
            }
        }
    }

    private ExportResult attempt(Order order, Lease lease, InDoubtResolver settlement) throws IOException {
        String id = order.id();
        Gate gate = (database, loaded, evidence) -> LoadIntent.record(lease, id, loaded, evidence);
        // In this process the load runs on the calling thread, where the gate is a plain call.
        Attempt attempt = workers.remote()
                ? new RemoteLoad(
                        order, context, workers, loaded -> LoadIntent.record(lease, id, loaded, OptionalLong.empty()))
                : new LoadTransaction(order, context);
        try {
            ExportResult result = attempt.run(gate);
            lease.done(id);
            lease.tidied(id);
            return result;
        } catch (IOException | RuntimeException failure) {
            Commit commit;
            boolean done;
            try {
                commit = journal.find(id).orElseThrow();
                done = settlement.settle(commit, attempt.effect());
            } catch (RuntimeException unsettled) {
                throw new TransferException(failure.getMessage() + " " + unsettled.getMessage(), failure);
            }
            if (!done) {
                context.info("Nothing was exported: " + order.plan().target().name() + " is as it was.");
                throw failure;
            }
            context.warn(failure.getMessage() + " The export was committed all the same.");
            return LoadIntent.resultOf(commit);
        }
    }
}
