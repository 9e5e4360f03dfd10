package dev.ladle.transfer.load;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Signals;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.Workers;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs a load on a cluster, and keeps its gate here, where the journal is. */
final class RemoteLoad implements Attempt {
    private static final long POLL_MILLIS = 200;

    private final Order order;
    private final ExportPlan plan;
    private final TransferContext context;
    private final Workers workers;
    private final Consumer<ExportResult> recount;
    private Effect effect = Effect.IN_DOUBT;
    private boolean intendedBeforeLoad;

    /** {@code recount} puts the number of records into an intent that was recorded before they were counted. */
    RemoteLoad(Order order, TransferContext context, Workers workers, Consumer<ExportResult> recount) {
        this.order = order;
        this.plan = order.plan();
        this.context = context;
        this.workers = workers;
        this.recount = recount;
    }

    @Override
    public Effect effect() {
        return effect;
    }

    @Override
    public ExportResult run(Gate gate) {
        CountDownLatch over = new CountDownLatch(1);
        CompletableFuture<Boolean> keeper = keep(gate, over);
        LoadWork.Report report;
        try {
            report = Json.read(
                    workers.run(LoadWork.class, List.of(Json.write(order)), 1, false)
                            .get(0),
                    LoadWork.Report.class);
        } finally {
            over.countDown();
            // The journal must have stopped changing before anyone reads it to settle the commit.
            keeper.exceptionally(failure -> false).join();
        }
        effect = report.effect();
        if (report.failure().isEmpty()) {
            if (intendedBeforeLoad) {
                recount.accept(report.result().orElseThrow());
            }
            return report.result().orElseThrow();
        }
        try {
            keeper.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof RuntimeException reason) {
                throw reason;
            }
        }
        throw new TransferException(report.failure().get());
    }

    /** Where sessions cannot signal, the intent must come before the load, and a task that dies leaves a doubt. */
    private CompletableFuture<Boolean> keep(Gate gate, CountDownLatch over) {
        Database database = Database.connect(plan.connection(), context);
        try {
            Optional<Signals> signals = database.dialect().writing().signals(database);
            if (signals.isEmpty()) {
                gate.pass(database, new ExportResult(0, Optional.empty()), OptionalLong.empty());
                intendedBeforeLoad = true;
                database.close();
                return CompletableFuture.completedFuture(true);
            }
            CommitHandshake handshake = new CommitHandshake(signals.get(), database, order.id());
            handshake.attend();
            return CompletableFuture.supplyAsync(
                    () -> admit(database, handshake, gate, over),
                    task -> new Thread(task, "ladle-export-gate").start());
        } catch (SQLException e) {
            database.close();
            throw database.failure("Cannot export to " + plan.target().name(), e);
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    /** Closing the connection lowers the planner's signal, which stops a load that was not admitted. */
    private boolean admit(Database database, CommitHandshake handshake, Gate gate, CountDownLatch over) {
        boolean admitted = false;
        try (database) {
            while (!over.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                admitted = admitted || handshake.admit(gate);
            }
        } catch (SQLException e) {
            throw database.failure("Cannot watch the export to " + plan.target().name(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return admitted;
    }
}
