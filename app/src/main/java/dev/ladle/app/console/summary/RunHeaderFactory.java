package dev.ladle.app.console.summary;

import dev.ladle.engine.RunInspector;
import dev.ladle.metastore.access.AuditEntry;
import dev.ladle.metastore.access.AuditStore;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gathers what heads a run's page. */
public final class RunHeaderFactory {

    private static final int MOST_ENTRIES = 20;

    private final RunInspector inspector;
    private final AuditStore audit;

    public RunHeaderFactory(RunInspector inspector, AuditStore audit) {
        this.inspector = inspector;
        this.audit = audit;
    }

    public RunHeader of(Run run) {
        List<Run> ancestors = new ArrayList<>();
        Optional<CoordinatorInstance> instance = Optional.empty();
        Run below = run;
        for (Optional<Run> above = parent(run); above.isPresent(); above = parent(below)) {
            if (above.get().kind() == RunKind.COORDINATOR) {
                instance = inspector.instances().running(above.get().id(), below.id());
            }
            below = above.get();
            ancestors.add(0, below);
        }
        List<AuditEntry> activity = Stream.concat(
                        audit.of(run.id(), MOST_ENTRIES).stream(),
                        ancestors.stream()
                                .flatMap(ancestor -> audit.of(ancestor.id(), MOST_ENTRIES).stream())
                                .filter(entry -> entry.time().isAfter(run.created()))
                                .filter(entry ->
                                        !entry.time().isAfter(run.ended().orElse(Instant.MAX))))
                .sorted(Comparator.comparing(AuditEntry::time).reversed())
                .limit(MOST_ENTRIES)
                .toList();
        return new RunHeader(run, ancestors, instance, inspector.missedDeadlines(run.id()), activity);
    }

    private Optional<Run> parent(Run run) {
        return run.parentId().flatMap(inspector.runs()::find);
    }
}
