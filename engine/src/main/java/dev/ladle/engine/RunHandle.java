package dev.ladle.engine;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.RunReport;
import dev.ladle.metastore.runs.RunStatus;
import java.util.concurrent.CompletableFuture;

/** A run that {@link Ladle#start} has started. */
public final class RunHandle extends Handle<RunReport> {
    private final Engine engine;
    private final String id;

    RunHandle(Engine engine, String id, CompletableFuture<RunReport> result) {
        super(() -> killUnlessEnded(engine, id), result);
        this.engine = engine;
        this.id = id;
    }

    public String id() {
        return id;
    }

    /** The status now, or the one in the result once that is there. */
    public RunStatus status() {
        CompletableFuture<RunReport> result = future();
        return result.isDone() && !result.isCompletedExceptionally()
                ? result.join().status()
                : engine.runStore().get(id).status();
    }

    private static void killUnlessEnded(Engine engine, String id) {
        try {
            engine.requestKill(id);
        } catch (LadleException e) {
            // The run has just ended by itself.
        }
    }
}
