package dev.ladle.engine.background;

import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.Step;
import dev.ladle.metastore.runs.Run;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/** The rows that the running attempts of this process have moved so far. */
final class LiveRowTracker implements RunListener {
    private final Map<Key, Long> rows = new ConcurrentHashMap<>();

    private record Key(String runId, String step) {}

    OptionalLong of(String runId, String step) {
        Long moved = rows.get(new Key(runId, step));
        return moved == null ? OptionalLong.empty() : OptionalLong.of(moved);
    }

    @Override
    public void moved(String runId, String step, long moved) {
        rows.put(new Key(runId, step), moved);
    }

    @Override
    public void stepEnded(String runId, Step step) {
        rows.remove(new Key(runId, step.name()));
    }

    @Override
    public void runEnded(Run run) {
        rows.keySet().removeIf(key -> key.runId().equals(run.id()));
    }
}
