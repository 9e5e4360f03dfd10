package dev.ladle.engine.workflow;

import dev.ladle.engine.error.Failures;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.RunFiles;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.Supervisor;
import dev.ladle.engine.run.Wakeup;
import dev.ladle.metastore.runs.Attempt;
import dev.ladle.metastore.runs.AttemptStore;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.schema.expression.Evaluator;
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
final class WorkflowRun {
    /** A long sleep is cut into pieces, so that a change of the system's clock is noticed. */
    private static final Duration LONGEST_SLEEP = Duration.ofMinutes(1);

    private final ActionHost host;
    private final Run run;
    private final RunStore runs;
    private final AttemptStore attempts;
    private final SubWorkflows subWorkflows;
    private final Recovery recovery;
    private final Wakeup wakeup;
    private final RunListener listener;
    private final Clock clock;
    private final List<RunningAttempt> running = new ArrayList<>();

    private History stored = History.EMPTY;

    WorkflowRun(
            ActionHost host, Run run, RunStore runs, SubWorkflows subWorkflows, Wakeup wakeup, RunListener listener) {
        this.host = host;
        this.run = run;
        this.runs = runs;
        this.attempts = new AttemptStore(host.installation().metastore());
        this.subWorkflows = subWorkflows;
        this.recovery = new Recovery(host, run, subWorkflows, listener);
        this.wakeup = wakeup;
        this.listener = listener;
        this.clock = host.installation().clock();
    }

    void drive(History before) {
        RunFiles files = new RunFiles(host.installation().home());
        files.deleteWork(run.id());
        stored = before;
        Deadlines deadlines = new Deadlines(host, run, evaluator(stored), listener);
        try {
            Optional<Ending> reached = runToEnding(deadlines);
            if (reached.isEmpty() && runs.served(run.id())) {
                // It stays unfinished, and the next server repeats the actions that are cut short here.
                running.forEach(RunningAttempt::interrupt);
                storeIfChanged(stopActions());
                return;
            }
            Ending ending = reached.orElse(Ending.killed(Supervisor.STOPPED));
            storeIfChanged(stopActions());
            if (stored.attempts().stream().anyMatch(SubWorkflows::ran)) {
                runs.liveChildren(run.id()).forEach(child -> subWorkflows.kill(child, listener));
            }
            // A kill must get through without the cluster.
            if (reached.isPresent()
                    && stored.lastError().isPresent()
                    && !runs.get(run.id()).killRequested()) {
                recovery.witnessOutput(stored);
            }
            deadlines.check(stored, Optional.of(ending));
            runs.end(run.id(), ending.status(), ending.error());
        } finally {
            // Only a fault in the store leaves any. They must not go on while another process resumes the run.
            stopActions();
            files.deleteWork(run.id());
        }
    }

    /** Empty if the engine closes first. */
    private Optional<Ending> runToEnding(Deadlines deadlines) {
        storeIfChanged(recovery.withoutLostAttempts(stored));
        Run state = run;
        while (!state.killRequested() && !wakeup.closing()) {
            boolean afterBreak = running.isEmpty();
            History known =
                    withEnded(running.stream().filter(RunningAttempt::done).toList());
            Advance advance = proceeds(state) ? advance(known, afterBreak) : Advance.none(known);
            // After a break, working out the advance may have set stored attempts aside.
            History halted = afterBreak ? stored : known;
            RunStatus before = state.status();
            // Nothing starts once a kill or a suspension is stored, because the same transaction looks for them.
            state = store(now -> proceeds(now) ? advance.history() : halted);
            if (proceeds(state)) {
                if (advance.ending().isPresent()) {
                    return advance.ending();
                }
                advance.launches().forEach(this::start);
            }
            if (state.status() != before) {
                listener.logged(run.id(), "", state.status() == RunStatus.SUSPENDED ? "suspended" : "resumed");
            } else if (!state.killRequested()) {
                sleep(advance.nextRetry(), deadlines.check(stored, Optional.empty()));
            }
        }
        return state.killRequested() ? Optional.of(Ending.killed("killed on request")) : Optional.empty();
    }

    private Advance advance(History known, boolean afterBreak) {
        Advance advance = Advance.from(known, host.workflow(), this::evaluator, clock.instant());
        if (!afterBreak || advance.history().equals(known)) {
            return advance;
        }
        List<String> vanished;
        try {
            vanished = recovery.vanished(known);
        } catch (LadleException | DefinitionException | UncheckedIOException e) {
            String message = "cannot tell whether the output of earlier actions is still there: " + Failures.message(e);
            Ending failed = new Ending(
                    RunStatus.FAILED, Optional.of(host.workflow().masker().mask(message)));
            return new Advance(known, List.of(), Optional.of(failed), Optional.empty());
        }
        if (vanished.isEmpty()) {
            return advance;
        }
        for (String node : vanished) {
            listener.logged(run.id(), node, "its output is gone, so it runs again");
            attempts.supersede(run.id(), node);
        }
        stored = new History(attempts.of(run.id()));
        return Advance.from(stored, host.workflow(), this::evaluator, clock.instant());
    }

    /** Stores the history chosen for the run's present state, and returns that state. */
    private Run store(Function<Run, History> choice) {
        History before = stored;
        Run state = host.installation().metastore().transaction(handle -> {
            Run now = runs.owned(run.id());
            for (Attempt attempt : choice.apply(now).changesSince(before)) {
                if (attempt.position() < before.attempts().size()) {
                    attempts.change(run.id(), attempt);
                } else {
                    attempts.add(run.id(), attempt);
                }
            }
            return now;
        });
        stored = choice.apply(state);
        for (Attempt attempt : stored.changesSince(before)) {
            if (attempt.outcome().isPresent()) {
                listener.stepEnded(run.id(), Steps.of(attempt));
            } else {
                listener.stepStarted(run.id(), Steps.of(attempt));
            }
        }
        return state;
    }

    private void storeIfChanged(History history) {
        if (!history.changesSince(stored).isEmpty()) {
            store(any -> history);
        }
    }

    private void start(Advance.Launch launch) {
        RunningAttempt attempt = new RunningAttempt(host, subWorkflows, launch, stored, wakeup, listener);
        running.add(attempt);
        attempt.start();
    }

    private History stopActions() {
        running.forEach(RunningAttempt::cancel);
        return withEnded(List.copyOf(running));
    }

    private History withEnded(List<RunningAttempt> ending) {
        History history = stored;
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

    private Evaluator evaluator(History history) {
        return WorkflowFacts.of(run, host.workflow(), history, clock).evaluator();
    }

    private static boolean proceeds(Run state) {
        return state.status() == RunStatus.RUNNING && !state.killRequested();
    }
}
