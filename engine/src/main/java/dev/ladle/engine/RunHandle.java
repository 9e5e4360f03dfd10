package dev.ladle.engine;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.RunReport;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStatus;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A run that {@link Ladle#start} has started. */
public final class RunHandle extends Handle<RunReport> {
    private final Ladle ladle;
    private final String id;

    /** Completes before the result, which also waits for the listener. The engine may be closed by then. */
    private final CompletableFuture<RunReport> ended;

    RunHandle(Ladle ladle, String id, CompletableFuture<RunReport> ended, CompletableFuture<RunReport> result) {
        super(() -> killUnlessEnded(ladle, id, ended), result);
        this.ladle = ladle;
        this.id = id;
        this.ended = ended;
    }

    public String id() {
        return id;
    }

    /** The status now, or the last one once this process has stopped driving the run. */
    public RunStatus status() {
        return unlessEnded(ladle, ended, () -> ladle.engine.runStore().get(id)).status();
    }

    private static void killUnlessEnded(Ladle ladle, String id, CompletableFuture<RunReport> ended) {
        try {
            unlessEnded(ladle, ended, () -> ladle.requestKill(id));
        } catch (LadleException e) {
            // The run has just ended by itself.
        }
    }

    /** The engine closes only after the run has ended, so the second look makes the call safe. */
    private static Run unlessEnded(Ladle ladle, CompletableFuture<RunReport> ended, Supplier<Run> call) {
        return ended.isDone()
                ? ended.join().run()
                : ladle.engine.whileOpen(() -> ended.isDone() ? ended.join().run() : call.get());
    }
}
