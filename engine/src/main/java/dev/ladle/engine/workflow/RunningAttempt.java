package dev.ladle.engine.workflow;

import dev.ladle.engine.action.ActionException;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.error.Failures;
import dev.ladle.engine.run.RunFiles;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.StoredJson;
import dev.ladle.engine.run.WakeUpSignal;
import dev.ladle.engine.task.Cancellation;
import dev.ladle.metastore.runs.AttemptOutcome;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.AttemptStore;
import dev.ladle.metastore.runs.NodeAttempt;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** An attempt at an action, on a thread of its own. */
final class RunningAttempt {
    /** The code that Oozie gives when an action's program fails. */
    private static final String PROGRAM_FAILED = "1";

    private static final String BUG = "JA018";

    private final ActionExecutor executor;
    private final SubWorkflows subWorkflows;
    private final ResolvedAction action;
    private final AttemptHistory history;
    private final WakeUpSignal wakeup;
    private final RunListener listener;
    private final Cancellation cancellation = new Cancellation();
    private final CompletableFuture<NodeAttempt> ended = new CompletableFuture<>();
    private volatile NodeAttempt attempt;
    private boolean interrupted;
    private final Thread thread;

    RunningAttempt(
            ActionExecutor executor,
            SubWorkflows subWorkflows,
            SchedulingDecision.Launch launch,
            AttemptHistory history,
            WakeUpSignal wakeup,
            RunListener listener) {
        this.executor = executor;
        this.subWorkflows = subWorkflows;
        this.action = launch.action();
        this.attempt = launch.attempt();
        this.history = history;
        this.wakeup = wakeup;
        this.listener = listener;
        this.thread = new Thread(this::work, "ladle-action-" + attempt.node());
    }

    void start() {
        thread.start();
    }

    void cancel() {
        if (!interrupted) {
            cancellation.request();
        }
    }

    /** As {@link #cancel}, but a sub-workflow is left unfinished instead of being killed. */
    void interrupt() {
        if (SubWorkflows.runs(action.node())) {
            interrupted = true;
            thread.interrupt();
        } else {
            cancellation.request();
        }
    }

    boolean done() {
        return ended.isDone();
    }

    /** Waits for the attempt to end, and returns it as it ended. */
    NodeAttempt await() {
        return ended.join();
    }

    private void work() {
        try {
            AttemptOutcome outcome = run();
            ended.complete(attempt.endedWith(outcome));
        } catch (RuntimeException | Error e) {
            ended.completeExceptionally(e);
        }
        wakeup.wake();
    }

    private AttemptOutcome run() {
        String node = attempt.node();
        Clock clock = executor.installation().clock();
        try (AttemptLog log = new AttemptLog(
                new RunFiles(executor.installation().home()).log(executor.runId(), node, attempt.number()),
                executor.workflow().mostLogMegabytes(),
                executor.workflow().masker(),
                clock,
                line -> listener.logged(executor.runId(), node, line),
                rows -> listener.moved(executor.runId(), node, rows),
                this::link)) {
            try {
                ActionResult result = SubWorkflows.runs(action.node())
                        ? subWorkflows.run(executor, action, history, log, cancellation, listener)
                        : executor.run(action, history, log, cancellation);
                // Also after a cancellation: what the action has done must not be done again.
                return AttemptOutcome.ok(
                        clock.instant(), Optional.of(action.node().ok()), Optional.of(StoredJson.write(result)));
            } catch (RuntimeException | Error e) {
                log.error(Failures.expected(e) ? Failures.message(e) : Failures.trace(e));
                return failed(e, clock.instant());
            }
        }
    }

    private AttemptOutcome failed(Throwable cause, Instant now) {
        String code =
                cause instanceof ActionException coded ? coded.code() : Failures.expected(cause) ? PROGRAM_FAILED : BUG;
        AttemptOutcome.Failure failure =
                new AttemptOutcome.Failure(code, executor.workflow().masker().mask(Failures.message(cause)));
        // What fails while the engine closes is not the action's fault, and must not lead down its error path.
        if (cancellation.requested() || wakeup.closing()) {
            return AttemptOutcome.stop(AttemptStatus.KILLED, now, failure);
        }
        return action.retry()
                .delayAfter(attempt.retries() + 1)
                .map(delay -> AttemptOutcome.retry(now, now.plus(delay), failure))
                .orElseGet(() -> AttemptOutcome.error(now, action.node().error(), failure));
    }

    /** Stored at once, so that operators and a later process can find the work. */
    private void link(String externalId) {
        attempt = attempt.withExternalId(externalId);
        new AttemptStore(executor.installation().metastore()).change(executor.runId(), attempt);
    }
}
