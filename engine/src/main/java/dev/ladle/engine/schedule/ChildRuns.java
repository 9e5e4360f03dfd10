package dev.ladle.engine.schedule;

import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunSupervisor;
import dev.ladle.engine.run.WakeUpSignal;
import dev.ladle.metastore.runs.Run;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** The runs that a coordinator or bundle drives or waits for, each on a thread of its own. */
final class ChildRuns {
    private final RunSupervisor supervisor;
    private final WakeUpSignal wakeup;
    private final RunListener listener;
    private final Map<String, Child> byId = new LinkedHashMap<>();

    private record Child(Thread thread, CompletableFuture<Run> result) {}

    ChildRuns(RunSupervisor supervisor, WakeUpSignal wakeup, RunListener listener) {
        this.supervisor = supervisor;
        this.wakeup = wakeup;
        this.listener = listener;
    }

    /** Drives a run that this process has just created or reopened. */
    void drive(Run run) {
        start(run.id(), () -> supervisor.drive(run, listener));
    }

    /** Takes a run over if no process drives it, and otherwise waits for it. Following it twice does nothing. */
    void follow(String id) {
        if (!byId.containsKey(id)) {
            start(id, () -> supervisor.follow(id, listener));
        }
    }

    boolean isEmpty() {
        return byId.isEmpty();
    }

    boolean has(String id) {
        return byId.containsKey(id);
    }

    /** Forgets the runs whose threads have returned, and says whether there were any. It throws what they threw. */
    boolean reap() {
        List<String> done = byId.entrySet().stream()
                .filter(entry -> entry.getValue().result().isDone())
                .map(Map.Entry::getKey)
                .toList();
        try {
            done.forEach(id -> Objects.requireNonNull(byId.remove(id)).result().join());
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
        return !done.isEmpty();
    }

    /** Stops the runs as closing the engine does, and waits for them. */
    void stop() {
        byId.values().forEach(child -> child.thread().interrupt());
        byId.values()
                .forEach(child -> child.result().handle((run, failure) -> true).join());
        byId.clear();
    }

    private void start(String id, Supplier<Run> work) {
        var result = new CompletableFuture<Run>();
        Runnable task = () -> {
            result.completeAsync(work, Runnable::run);
            wakeup.wake();
        };
        Thread thread = new Thread(task, "ladle-" + id);
        byId.put(id, new Child(thread, result));
        thread.start();
    }
}
