package dev.ladle.engine.run;

import dev.ladle.engine.error.FailureMessages;
import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.metastore.runs.Run;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** A listener that treats all events alike. */
public interface UniformRunListener extends RunListener {
    /** Takes an event, as the call that it would make on another listener. */
    void forward(String runId, Consumer<RunListener> event);

    /** Keeps a listener's failures from the run. The first is logged. */
    static RunListener guarded(RunListener listener) {
        AtomicBoolean failedBefore = new AtomicBoolean();
        return (UniformRunListener) (runId, event) -> {
            try {
                event.accept(listener);
            } catch (Throwable e) {
                // A listener in another JVM language may throw a checked exception too.
                if (!failedBefore.getAndSet(true)) {
                    String trace = new SecretMasker().mask(FailureMessages.trace(e));
                    LoggerFactory.getLogger(RunListener.class)
                            .warn(
                                    "A run's listener failed. The run goes on, and further failures are not logged: {}",
                                    trace);
                }
            }
        };
    }

    @Override
    default void runStarted(Run run) {
        forward(run.id(), listener -> listener.runStarted(run));
    }

    @Override
    default void runEnded(Run run) {
        forward(run.id(), listener -> listener.runEnded(run));
    }

    @Override
    default void stepStarted(String runId, Step step) {
        forward(runId, listener -> listener.stepStarted(runId, step));
    }

    @Override
    default void stepEnded(String runId, Step step) {
        forward(runId, listener -> listener.stepEnded(runId, step));
    }

    @Override
    default void logged(String runId, String step, String line) {
        forward(runId, listener -> listener.logged(runId, step, line));
    }

    @Override
    default void moved(String runId, String step, long rows) {
        forward(runId, listener -> listener.moved(runId, step, rows));
    }
}
