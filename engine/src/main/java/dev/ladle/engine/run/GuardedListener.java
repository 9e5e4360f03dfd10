package dev.ladle.engine.run;

import dev.ladle.engine.error.Failures;
import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.metastore.runs.Run;
import org.slf4j.LoggerFactory;

/** Calls an embedder's listener so that its faults cannot change the outcome of a run. */
public final class GuardedListener implements RunListener {
    private static final ThreadLocal<Boolean> CALLING = ThreadLocal.withInitial(() -> false);

    private final RunListener listener;
    private volatile boolean failedBefore;

    public GuardedListener(RunListener listener) {
        this.listener = listener;
    }

    /** Whether this thread is inside a listener. Some run then waits for it, so it must not wait for runs in turn. */
    public static boolean isCalling() {
        return CALLING.get();
    }

    @Override
    public void runStarted(Run run) {
        call(() -> listener.runStarted(run));
    }

    @Override
    public void runEnded(Run run) {
        call(() -> listener.runEnded(run));
    }

    @Override
    public void stepStarted(String runId, Step step) {
        call(() -> listener.stepStarted(runId, step));
    }

    @Override
    public void stepEnded(String runId, Step step) {
        call(() -> listener.stepEnded(runId, step));
    }

    @Override
    public void logged(String runId, String step, String line) {
        call(() -> listener.logged(runId, step, line));
    }

    @Override
    public void moved(String runId, String step, long rows) {
        call(() -> listener.moved(runId, step, rows));
    }

    private void call(Runnable notification) {
        boolean nested = CALLING.get();
        CALLING.set(true);
        try {
            notification.run();
        } catch (Throwable e) {
            // A listener in another JVM language may throw a checked exception too.
            if (!failedBefore) {
                failedBefore = true;
                LoggerFactory.getLogger(GuardedListener.class)
                        .warn(
                                "A run's listener failed. The run goes on, and further failures are not logged: {}",
                                new SecretMasker().mask(Failures.trace(e)));
            }
        } finally {
            CALLING.set(nested);
        }
    }
}
