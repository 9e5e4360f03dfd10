package dev.ladle.engine.workflow;

import static dev.ladle.engine.run.RunSupervisor.proceeds;

import dev.ladle.engine.error.FailureMessages;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunLogAndWorkDirs;
import dev.ladle.engine.run.RunSupervisor;
import dev.ladle.engine.run.WakeUpSignal;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.NodeAttemptStore;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.schema.xml.DefinitionException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Drives one workflow run. Each round stores, in one transaction, the attempts that have ended and those that follow
 * from them; only then do the new ones start.
 */
final class WorkflowRunLoop {
    /** A long sleep is cut into pieces, so that a change of the system's clock is noticed. */
    private static final Duration LONGEST_SLEEP = Duration.ofMinutes(1);

    private final ActionExecutor executor;
    private final Run run;
    private final RunStore runs;
    private final NodeAttemptStore attempts;
    private final SubWorkflowRunner subWorkflows;
    private final RunRecovery recovery;
    private final WakeUpSignal wakeup;
    private final RunListener listener;
    private final Clock clock;
    private final RunLogAndWorkDirs files;
    private final String logHome;
    private final List<RunningAttempt> running = new ArrayList<>();

    /** Those that have ended, until their outcome is stored. */
    private final List<RunningAttempt> unstored = new ArrayList<>();

    private final WorkflowEvents events;

    private WorkflowAttemptHistory stored;

    WorkflowRunLoop(
            ActionExecutor executor,
            WorkflowAttemptHistory stored,
            RunStore runs,
            SubWorkflowRunner subWorkflows,
            WakeUpSignal wakeup,
            RunListener listener) {
        this.executor = executor;
        this.run = executor.run();
        this.runs = runs;
        this.attempts = new NodeAttemptStore(executor.installation().metastore());
        this.subWorkflows = subWorkflows;
        this.recovery = new RunRecovery(executor, subWorkflows, listener);
        this.wakeup = wakeup;
        this.listener = listener;
        this.clock = executor.installation().clock();
        this.files = new RunLogAndWorkDirs(executor.installation().home());
        this.logHome = files.describe(run.owner().orElseThrow());
        this.stored = stored;
        this.events = new WorkflowEvents(executor, runs, stored);
    }

    void drive() {
        files.deleteWork(run.id());

        try {
            Optional<WorkflowOutcome> reached = runToEnding();
            if (reached.isEmpty() && runs.served(run.id())) {
                // It stays unfinished, and the next server attaches to its jobs on YARN and repeats the other actions.
                running.forEach(RunningAttempt::handOver);
                storeIfChanged(stopActions());
                return;
            }
            WorkflowOutcome ending = reached.orElse(WorkflowOutcome.killed(RunSupervisor.STOPPED));
            storeIfChanged(stopActions());
            if (stored.attempts().stream().anyMatch(SubWorkflowRunner::ran)) {
                runs.liveChildren(run.id()).forEach(child -> subWorkflows.kill(child, listener));
            }
            // Not after a kill, which must work while the cluster is down.
            if (reached.isPresent()
                    && stored.lastError().isPresent()
                    && !runs.get(run.id()).killRequested()) {
                recovery.noteOutputState(stored);
            }
            events.checkSlas(stored, ending.status(), Optional.of(ending), listener);
            executor.installation().metastore().update(session -> {
                runs.end(run.id(), ending.status(), ending.error());
                events.ended(stored);
            });
        } finally {
            // Actions still run here only after a metastore fault. They are left to whoever resumes the run.
            running.forEach(RunningAttempt::handOver);
            stopActions();
            files.deleteWork(run.id());
        }
    }

    /** Empty if the engine closes first. */
    private Optional<WorkflowOutcome> runToEnding() {
        List<WorkflowNextSteps.Launch> attachable = recovery.attachable(stored);
        storeIfChanged(recovery.withoutLostAttempts(
                stored,
                attachable.stream().map(WorkflowNextSteps.Launch::attempt).toList()));
        attachable.forEach(launch -> running.add(runningAttempt(launch).attach()));
        Run state = run;
        while (!state.killRequested() && !wakeup.closing()) {
            // An attempt that turned out to be lost has done nothing since the break.
            storeIfChanged(
                    withEnded(running.stream().filter(RunningAttempt::lost).toList()));
            boolean afterBreak = running.isEmpty();
            WorkflowAttemptHistory known =
                    withEnded(running.stream().filter(RunningAttempt::hasEnded).toList());
            WorkflowNextSteps decision = proceeds(state) ? decide(known, afterBreak) : WorkflowNextSteps.none(known);
            // After a break, the decision may have superseded stored attempts whose output is gone.
            WorkflowAttemptHistory halted = afterBreak ? stored : known;
            RunStatus before = state.status();
            // Nothing starts once a kill or a suspension is stored, because the same transaction looks for them.
            state = store(now -> proceeds(now) ? decision.history() : halted);
            if (proceeds(state)) {
                if (decision.ending().isPresent()) {
                    return decision.ending();
                }
                decision.launches()
                        .forEach(launch -> running.add(runningAttempt(launch).start()));
            }
            if (state.status() != before) {
                listener.logged(run.id(), "", state.status() == RunStatus.SUSPENDED ? "suspended" : "resumed");
            } else if (!state.killRequested()) {
                sleep(decision.nextRetry(), events.checkSlas(stored, state.status(), Optional.empty(), listener));
            }
        }
        return state.killRequested() ? Optional.of(WorkflowOutcome.killed(Run.KILLED_ON_REQUEST)) : Optional.empty();
    }

    private RunningAttempt runningAttempt(WorkflowNextSteps.Launch launch) {
        return new RunningAttempt(
                executor,
                subWorkflows,
                listener,
                wakeup,
                stored,
                launch.action(),
                launch.attempt().withLogHome(logHome));
    }

    private WorkflowNextSteps decide(WorkflowAttemptHistory known, boolean afterBreak) {
        WorkflowNextSteps decision =
                WorkflowNextSteps.from(known, executor.workflow(), executor::evaluator, clock.instant());
        if (!afterBreak || decision.history().equals(known)) {
            return decision;
        }
        List<String> vanished;
        try {
            vanished = recovery.vanished(known);
        } catch (LadleException | DefinitionException | UncheckedIOException e) {
            String message =
                    "cannot tell whether the output of earlier actions is still there: " + FailureMessages.message(e);
            WorkflowOutcome failed = new WorkflowOutcome(
                    RunStatus.FAILED, Optional.of(executor.workflow().masker().mask(message)));
            return new WorkflowNextSteps(known, List.of(), Optional.of(failed), Optional.empty());
        }
        if (vanished.isEmpty()) {
            return decision;
        }
        for (String node : vanished) {
            listener.logged(run.id(), node, "its output is gone, so it runs again");
            attempts.supersede(run.id(), node);
        }
        stored = new WorkflowAttemptHistory(attempts.of(run.id()));
        return WorkflowNextSteps.from(stored, executor.workflow(), executor::evaluator, clock.instant());
    }

    /** Stores the history chosen for the run's present state, and returns that state. */
    private Run store(Function<Run, WorkflowAttemptHistory> choice) {
        WorkflowAttemptHistory before = stored;
        Run state = executor.installation().metastore().transaction(session -> {
            Run now = runs.owned(run.id());
            List<NodeAttempt> changed = choice.apply(now).changesSince(before);
            for (NodeAttempt attempt : changed) {
                if (attempt.position() < before.attempts().size()) {
                    attempts.change(run.id(), attempt);
                } else {
                    attempts.add(run.id(), attempt.outcome().isEmpty() ? attempt.withLogHome(logHome) : attempt);
                }
            }
            events.progressed(now, changed);
            return now;
        });
        stored = choice.apply(state);
        unstored.removeIf(attempt -> attempt.cleanUpIfStoredIn(stored));
        for (NodeAttempt attempt : stored.changesSince(before)) {
            if (attempt.outcome().isPresent()) {
                listener.stepEnded(run.id(), WorkflowReportSteps.of(attempt));
            } else {
                listener.stepStarted(run.id(), WorkflowReportSteps.of(attempt));
            }
        }
        return state;
    }

    private void storeIfChanged(WorkflowAttemptHistory history) {
        if (!history.changesSince(stored).isEmpty()) {
            store(any -> history);
        }
    }

    private WorkflowAttemptHistory stopActions() {
        running.forEach(RunningAttempt::cancel);
        return withEnded(List.copyOf(running));
    }

    private WorkflowAttemptHistory withEnded(List<RunningAttempt> ending) {
        WorkflowAttemptHistory history = stored;
        for (RunningAttempt attempt : ending) {
            running.remove(attempt);
            unstored.add(attempt);
            history = history.with(attempt.awaitEnd());
        }
        return history;
    }

    private void sleep(Optional<Instant> retry, Optional<Instant> deadline) {
        Instant now = clock.instant();
        wakeup.await(Stream.concat(retry.stream(), deadline.stream())
                .map(due -> Duration.between(now, due))
                .filter(wait -> wait.compareTo(LONGEST_SLEEP) < 0)
                .min(Comparator.naturalOrder())
                .orElse(LONGEST_SLEEP));
    }
}
