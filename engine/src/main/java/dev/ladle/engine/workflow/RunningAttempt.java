package dev.ladle.engine.workflow;

import dev.ladle.engine.action.ActionException;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.error.FailureMessages;
import dev.ladle.engine.launch.LaunchAttempt;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunLogAndWorkDirs;
import dev.ladle.engine.run.RunStateJsonCodec;
import dev.ladle.engine.run.WakeUpSignal;
import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.Monitor;
import dev.ladle.metastore.runs.AttemptOutcome;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.NodeAttemptStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** An attempt at an action, on a thread of its own. */
final class RunningAttempt {
    /** The code that Oozie gives when an action's program fails. */
    private static final String PROGRAM_FAILED = "1";

    /** The code that Oozie gives for an unexpected exception. */
    private static final String BUG = "JA018";

    private final ActionExecutor executor;
    private final SubWorkflowRunner subWorkflows;
    private final RunListener listener;
    private final WakeUpSignal wakeup;
    private final WorkflowAttemptHistory history;
    private final ResolvedAction action;
    private final String runId;
    private final Clock clock;
    private final Thread thread;
    private final Cancellation cancellation = new Cancellation();
    private final CompletableFuture<NodeAttempt> ended = new CompletableFuture<>();
    private final List<Runnable> cleanUps = new CopyOnWriteArrayList<>();
    private volatile NodeAttempt attempt;
    private boolean attaching;
    private boolean interrupted;

    RunningAttempt(
            ActionExecutor executor,
            SubWorkflowRunner subWorkflows,
            RunListener listener,
            WakeUpSignal wakeup,
            WorkflowAttemptHistory history,
            ResolvedAction action,
            NodeAttempt attempt) {
        this.executor = executor;
        this.subWorkflows = subWorkflows;
        this.listener = listener;
        this.wakeup = wakeup;
        this.history = history;
        this.action = action;
        this.attempt = attempt;
        runId = executor.run().id();
        clock = executor.installation().clock();
        thread = new Thread(this::work, "ladle-action-" + attempt.node());
    }

    RunningAttempt start() {
        thread.start();
        return this;
    }

    /** Goes on with an attempt that another process began. */
    RunningAttempt attach() {
        attaching = true;
        return start();
    }

    void cancel() {
        if (!interrupted) {
            cancellation.request();
        }
    }

    /** As {@link #cancel}, but a sub-workflow or a job on YARN is left to the run's next owner instead of being killed. */
    void handOver() {
        if (SubWorkflowRunner.runs(action.node())) {
            interrupted = true;
            thread.interrupt();
        } else {
            cancellation.requestDetach();
        }
    }

    boolean hasEnded() {
        return ended.isDone();
    }

    /** Whether there was no job to attach to. */
    boolean lost() {
        return hasEnded() && awaitEnd().failure().equals(Optional.of(RunRecovery.LOST));
    }

    /** The attempt has no outcome if its job was left running. */
    NodeAttempt awaitEnd() {
        return ended.join();
    }

    /** Removes what the job kept for a later process, and returns true, once the history has the attempt's outcome. */
    boolean cleanUpIfStoredIn(WorkflowAttemptHistory stored) {
        boolean hasOutcome = stored.attempts().get(attempt.position()).outcome().isPresent();
        if (hasOutcome) {
            cleanUps.forEach(Runnable::run);
        }
        return hasOutcome;
    }

    private void work() {
        ended.completeAsync(
                () -> {
                    // The action may link its external id to the attempt, so that is read afterwards.
                    Optional<AttemptOutcome> outcome = perform();
                    return outcome.map((Files.exists(logFile()) ? attempt : attempt.withLogHome(""))::endedWith)
                            .orElse(attempt);
                },
                Runnable::run);
        wakeup.wake();
    }

    private Path logFile() {
        return new RunLogAndWorkDirs(executor.installation().home()).log(runId, attempt.node(), attempt.number());
    }

    private Optional<AttemptOutcome> perform() {
        String node = attempt.node();
        try (ActionAttemptLogger log = new ActionAttemptLogger(
                logFile(),
                executor.workflow().mostLogMegabytes(),
                executor.workflow().masker(),
                clock,
                line -> listener.logged(runId, node, line),
                rows -> listener.moved(runId, node, rows),
                this::link)) {
            try {
                // Also after a cancellation: what the action has done must not be done again.
                return Optional.of(call(log)
                        .map(result -> AttemptOutcome.ok(
                                clock.instant(),
                                Optional.of(action.node().ok()),
                                Optional.of(RunStateJsonCodec.write(result))))
                        .orElseGet(() -> AttemptOutcome.stop(AttemptStatus.KILLED, clock.instant(), RunRecovery.LOST)));
            } catch (RuntimeException | Error e) {
                if (cancellation.detaching() && mayHaveJobOnCluster()) {
                    return Optional.empty();
                }
                log.error(FailureMessages.expected(e) ? FailureMessages.message(e) : FailureMessages.trace(e));
                return Optional.of(failed(e, clock.instant()));
            }
        }
    }

    private Optional<ActionResult> call(Monitor log) {
        if (SubWorkflowRunner.runs(action.node())) {
            return Optional.of(subWorkflows.run(executor, action, history, log, cancellation, listener));
        }
        // The workflow of a coordinator's instance may be the rerun of another.
        boolean first = attempt.number() == 1 && executor.run().parentId().isEmpty();
        LaunchAttempt launch = new LaunchAttempt(
                runId + "/" + attempt.node() + "#" + attempt.number(), first, attempt.externalId(), cleanUps::add);
        ActionExecutor.Execution execution = new ActionExecutor.Execution(log, cancellation, launch, Optional.empty());
        return attaching
                ? executor.attach(action, history, execution)
                : Optional.of(executor.run(action, history, execution));
    }

    private boolean mayHaveJobOnCluster() {
        return attaching
                || (executor.launchesJob(action.node()) && attempt.externalId().isPresent());
    }

    private AttemptOutcome failed(Throwable cause, Instant now) {
        String code = cause instanceof ActionException coded
                ? coded.code()
                : FailureMessages.expected(cause) ? PROGRAM_FAILED : BUG;
        AttemptOutcome.Failure failure =
                new AttemptOutcome.Failure(code, executor.workflow().masker().mask(FailureMessages.message(cause)));
        // What fails here while the engine closes is not the action's fault, and must not lead down its error path.
        if (cancellation.requested() || (wakeup.closing() && !mayHaveJobOnCluster())) {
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
        new NodeAttemptStore(executor.installation().metastore()).change(runId, attempt);
    }
}
