package dev.ladle.engine.workflow;

import dev.ladle.engine.error.Failures;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.RunFiles;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunSupervisor;
import dev.ladle.engine.run.SlaMonitor;
import dev.ladle.engine.run.WakeUpSignal;
import dev.ladle.metastore.runs.AttemptOutcome;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.AttemptStore;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.sla.Sla;
import dev.ladle.schema.xml.DefinitionException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Drives one workflow run. Each round stores, in one transaction, the attempts that have ended and those that follow
 * from them; only then do the new ones start.
 */
final class WorkflowRun {
    /** A long sleep is cut into pieces, so that a change of the system's clock is noticed. */
    private static final Duration LONGEST_SLEEP = Duration.ofMinutes(1);

    private final ActionExecutor executor;
    private final Run run;
    private final RunStore runs;
    private final AttemptStore attempts;
    private final SubWorkflows subWorkflows;
    private final RunRecovery recovery;
    private final WakeUpSignal wakeup;
    private final RunListener listener;
    private final Clock clock;
    private final List<RunningAttempt> running = new ArrayList<>();

    private AttemptHistory stored = AttemptHistory.EMPTY;

    WorkflowRun(
            ActionExecutor executor,
            Run run,
            RunStore runs,
            SubWorkflows subWorkflows,
            WakeUpSignal wakeup,
            RunListener listener) {
        this.executor = executor;
        this.run = run;
        this.runs = runs;
        this.attempts = new AttemptStore(executor.installation().metastore());
        this.subWorkflows = subWorkflows;
        this.recovery = new RunRecovery(executor, run, subWorkflows, listener);
        this.wakeup = wakeup;
        this.listener = listener;
        this.clock = executor.installation().clock();
    }

    void drive(AttemptHistory before) {
        RunFiles files = new RunFiles(executor.installation().home());
        files.deleteWork(run.id());
        stored = before;
        WorkflowSlas deadlines = new WorkflowSlas();
        try {
            Optional<WorkflowOutcome> reached = runToEnding(deadlines);
            if (reached.isEmpty() && runs.served(run.id())) {
                // It stays unfinished, and the next server repeats the actions that are cut short here.
                running.forEach(RunningAttempt::interrupt);
                storeIfChanged(stopActions());
                return;
            }
            WorkflowOutcome ending = reached.orElse(WorkflowOutcome.killed(RunSupervisor.STOPPED));
            storeIfChanged(stopActions());
            if (stored.attempts().stream().anyMatch(SubWorkflows::ran)) {
                runs.liveChildren(run.id()).forEach(child -> subWorkflows.kill(child, listener));
            }
            // Not after a kill, which must work while the cluster is down.
            if (reached.isPresent()
                    && stored.lastError().isPresent()
                    && !runs.get(run.id()).killRequested()) {
                recovery.noteOutputState(stored);
            }
            deadlines.check(stored, Optional.of(ending));
            runs.end(run.id(), ending.status(), ending.error());
        } finally {
            // Actions still run here only after a metastore fault. Another process may resume the run, so stop them.
            stopActions();
            files.deleteWork(run.id());
        }
    }

    /** Empty if the engine closes first. */
    private Optional<WorkflowOutcome> runToEnding(WorkflowSlas deadlines) {
        storeIfChanged(recovery.withoutLostAttempts(stored));
        Run state = run;
        while (!state.killRequested() && !wakeup.closing()) {
            boolean afterBreak = running.isEmpty();
            AttemptHistory known =
                    withEnded(running.stream().filter(RunningAttempt::done).toList());
            SchedulingDecision decision = proceeds(state) ? decide(known, afterBreak) : SchedulingDecision.none(known);
            // After a break, the decision may have superseded stored attempts whose output is gone.
            AttemptHistory halted = afterBreak ? stored : known;
            RunStatus before = state.status();
            // Nothing starts once a kill or a suspension is stored, because the same transaction looks for them.
            state = store(now -> proceeds(now) ? decision.history() : halted);
            if (proceeds(state)) {
                if (decision.ending().isPresent()) {
                    return decision.ending();
                }
                decision.launches().forEach(this::start);
            }
            if (state.status() != before) {
                listener.logged(run.id(), "", state.status() == RunStatus.SUSPENDED ? "suspended" : "resumed");
            } else if (!state.killRequested()) {
                sleep(decision.nextRetry(), deadlines.check(stored, Optional.empty()));
            }
        }
        return state.killRequested() ? Optional.of(WorkflowOutcome.killed("killed on request")) : Optional.empty();
    }

    private SchedulingDecision decide(AttemptHistory known, boolean afterBreak) {
        SchedulingDecision decision =
                SchedulingDecision.from(known, executor.workflow(), this::evaluator, clock.instant());
        if (!afterBreak || decision.history().equals(known)) {
            return decision;
        }
        List<String> vanished;
        try {
            vanished = recovery.vanished(known);
        } catch (LadleException | DefinitionException | UncheckedIOException e) {
            String message = "cannot tell whether the output of earlier actions is still there: " + Failures.message(e);
            WorkflowOutcome failed = new WorkflowOutcome(
                    RunStatus.FAILED, Optional.of(executor.workflow().masker().mask(message)));
            return new SchedulingDecision(known, List.of(), Optional.of(failed), Optional.empty());
        }
        if (vanished.isEmpty()) {
            return decision;
        }
        for (String node : vanished) {
            listener.logged(run.id(), node, "its output is gone, so it runs again");
            attempts.supersede(run.id(), node);
        }
        stored = new AttemptHistory(attempts.of(run.id()));
        return SchedulingDecision.from(stored, executor.workflow(), this::evaluator, clock.instant());
    }

    /** Stores the history chosen for the run's present state, and returns that state. */
    private Run store(Function<Run, AttemptHistory> choice) {
        AttemptHistory before = stored;
        Run state = executor.installation().metastore().transaction(handle -> {
            Run now = runs.owned(run.id());
            for (NodeAttempt attempt : choice.apply(now).changesSince(before)) {
                if (attempt.position() < before.attempts().size()) {
                    attempts.change(run.id(), attempt);
                } else {
                    attempts.add(run.id(), attempt);
                }
            }
            return now;
        });
        stored = choice.apply(state);
        for (NodeAttempt attempt : stored.changesSince(before)) {
            if (attempt.outcome().isPresent()) {
                listener.stepEnded(run.id(), AttemptSteps.of(attempt));
            } else {
                listener.stepStarted(run.id(), AttemptSteps.of(attempt));
            }
        }
        return state;
    }

    private void storeIfChanged(AttemptHistory history) {
        if (!history.changesSince(stored).isEmpty()) {
            store(any -> history);
        }
    }

    private void start(SchedulingDecision.Launch launch) {
        RunningAttempt attempt = new RunningAttempt(executor, subWorkflows, launch, stored, wakeup, listener);
        running.add(attempt);
        attempt.start();
    }

    private AttemptHistory stopActions() {
        running.forEach(RunningAttempt::cancel);
        return withEnded(List.copyOf(running));
    }

    private AttemptHistory withEnded(List<RunningAttempt> ending) {
        AttemptHistory history = stored;
        for (RunningAttempt attempt : ending) {
            running.remove(attempt);
            history = history.with(attempt.await());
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

    private ExpressionEvaluator evaluator(AttemptHistory history) {
        return WorkflowFacts.of(run, executor.workflow(), history, clock).evaluator();
    }

    private static boolean proceeds(Run state) {
        return state.status() == RunStatus.RUNNING && !state.killRequested();
    }

    /** Checks a workflow and its actions against their {@code <sla:info>}. */
    private final class WorkflowSlas {

        private final Map<String, Sla> slas;
        private final SlaMonitor watch;

        WorkflowSlas() {
            LoadedWorkflow workflow = executor.workflow();
            this.slas = workflow.deadlines(evaluator(stored));
            this.watch =
                    new SlaMonitor(executor.installation(), run.id(), workflow.settings(), workflow.scope(), listener);
        }

        /** Returns when to check again. */
        Optional<Instant> check(AttemptHistory history, Optional<WorkflowOutcome> ending) {
            List<Optional<Instant>> next = new ArrayList<>();
            slas.forEach((node, sla) ->
                    next.add(node.isEmpty() ? checkRun(sla, ending) : checkAction(node, sla, history, ending)));
            return next.stream().flatMap(Optional::stream).min(Comparator.naturalOrder());
        }

        private Optional<Instant> checkRun(Sla sla, Optional<WorkflowOutcome> ending) {
            boolean failed =
                    ending.filter(end -> end.status() != RunStatus.SUCCEEDED).isPresent();
            return watch.check("", sla, Optional.of(run.started()), ending.map(end -> clock.instant()), failed);
        }

        private Optional<Instant> checkAction(
                String node, Sla sla, AttemptHistory history, Optional<WorkflowOutcome> ending) {
            Optional<Instant> started =
                    history.at(node).map(NodeAttempt::started).findFirst();
            if (started.isEmpty() && ending.isPresent()) {
                // The run ended without reaching this action.
                return Optional.empty();
            }
            Optional<AttemptOutcome> outcome = history.current(node)
                    .flatMap(NodeAttempt::outcome)
                    .filter(end -> ending.isPresent() || end.transition().isPresent());
            boolean failed =
                    outcome.filter(end -> end.status() != AttemptStatus.OK).isPresent();
            return watch.check(node, sla, started, outcome.map(AttemptOutcome::ended), failed);
        }
    }
}
