package dev.ladle.transfer.load;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.storage.FileErrorMessages;
import dev.ladle.transfer.work.PortableTask;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Runs a load as a task on a cluster, which waits before it commits until this process lets it. Where the database's
 * sessions cannot signal to each other, the whole task runs after the intent is stored, and one that dies leaves a doubt.
 */
final class RemoteTableLoadTransaction implements UncommittedTableLoad {
    private static final long POLL_MILLIS = 200;

    private final TableLoadSpec plan;
    private final String id;
    private final TransferEnvironment environment;
    private final Database database;
    private final CompletableFuture<Report> report = new CompletableFuture<>();
    private final Thread task = new Thread(this::runTask, "ladle-load");
    private Optional<RemoteCommitHandshake> handshake = Optional.empty();

    RemoteTableLoadTransaction(TableLoadSpec plan, String id, TransferEnvironment environment) {
        this.plan = plan;
        this.id = id;
        this.environment = environment;
        database = Database.connect(plan.connection(), environment.context());
    }

    @Override
    public TableLoadResult load() {
        try {
            handshake = RemoteCommitHandshake.over(database, id);
            if (handshake.isEmpty()) {
                database.close();
                return new TableLoadResult(0, Optional.empty(), OptionalLong.empty());
            }
            handshake.get().attend();
            task.start();
            while (!awaitTask(POLL_MILLIS)) {
                Optional<TableLoadResult> ready = handshake.get().ready();
                if (ready.isPresent()) {
                    return ready.get();
                }
            }
        } catch (SQLException e) {
            throw lostWatch(e);
        }
        // A task that ends without permission has failed, and this throws its failure.
        return result();
    }

    @Override
    public TableLoadResult commit() {
        if (handshake.isEmpty()) {
            task.start();
        } else {
            try {
                handshake.get().permit();
            } catch (SQLException e) {
                throw lostWatch(e);
            }
        }
        awaitTask(0);
        return result();
    }

    @Override
    public Effect effect() {
        if (task.getState() == Thread.State.NEW) {
            return Effect.NONE;
        }
        return report.isDone() && !report.isCompletedExceptionally()
                ? report.join().effect()
                : Effect.IN_DOUBT;
    }

    /** Closing the connection lowers this side's signal, which stops a task that has no permission yet. */
    @Override
    public void close() {
        database.close();
        if (task.isAlive()) {
            report.handle((done, failure) -> true).join();
        }
    }

    private void runTask() {
        try {
            report.complete(environment
                    .run("export " + plan.target().name(), List.of(new LoadTask(plan, id)), Report.class, 1, false)
                    .get(0));
        } catch (RuntimeException | Error e) {
            report.completeExceptionally(e);
        }
    }

    /** Returns whether the task has ended. It waits without limit for 0 milliseconds. */
    private boolean awaitTask(long millis) {
        try {
            task.join(millis);
            return !task.isAlive();
        } catch (InterruptedException e) {
            task.interrupt();
            Thread.currentThread().interrupt();
            throw new CancellationException("killed");
        }
    }

    private TableLoadResult result() {
        try {
            Report ended = report.join();
            return ended.result()
                    .orElseThrow(() -> new TransferException(ended.failure().orElseThrow()));
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private TransferException lostWatch(SQLException cause) {
        environment.context().cancellation().throwIfRequested();
        return database.failure("Cannot watch the export to " + plan.target().name(), cause);
    }

    /** It reports a failure as its result, along with what became of the table. */
    record LoadTask(TableLoadSpec plan, String id) implements PortableTask<Report> {
        @Override
        public Report run(TransferContext context) {
            TableLoadTransaction transaction;
            try {
                transaction = new TableLoadTransaction(plan, id, context);
            } catch (TransferException e) {
                return new Report(Optional.empty(), Effect.NONE, Optional.of(String.valueOf(e.getMessage())));
            }
            try (transaction) {
                transaction.awaitPermission(transaction.load());
                TableLoadResult result = transaction.commit();
                return new Report(Optional.of(result), transaction.effect(), Optional.empty());
            } catch (TransferException e) {
                return new Report(Optional.empty(), transaction.effect(), Optional.of(String.valueOf(e.getMessage())));
            } catch (IOException e) {
                return new Report(
                        Optional.empty(),
                        transaction.effect(),
                        Optional.of("Cannot read the input: " + FileErrorMessages.describe(e)));
            }
        }
    }

    record Report(Optional<TableLoadResult> result, Effect effect, Optional<String> failure) {}
}
