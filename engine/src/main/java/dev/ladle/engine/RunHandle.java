package dev.ladle.engine;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.RunReport;
import dev.ladle.metastore.runs.RunStatus;
import java.util.concurrent.CompletableFuture;

/** A run that {@link Ladle#start} has started. */
public final class RunHandle extends Handle<RunReport> {
    private final Engine engine;
    private final String id;

    /** Completes before the result, which also waits for the listener. The engine may be closed by then. */
    private final CompletableFuture<RunReport> ended;

    RunHandle(Engine engine, String id, CompletableFuture<RunReport> ended, CompletableFuture<RunReport> result) {
        super(() -> killUnlessEnded(engine, id, ended), result);
        this.engine = engine;
        this.id = id;
        this.ended = ended;
    }

    public String id() {
        return id;
    }

    /** The status now, or the last one once this process has stopped driving the run. */
    public RunStatus status() {
        return ended.isDone()
                ? ended.join().status()
                : engine.runStore().get(id).status();
    }

    private static void killUnlessEnded(Engine engine, String id, CompletableFuture<RunReport> ended) {
        try {
            if (!ended.isDone()) {
                engine.requestKill(id);
            }
        } catch (LadleException e) {
            // The run has just ended by itself.
        }
    }
}
