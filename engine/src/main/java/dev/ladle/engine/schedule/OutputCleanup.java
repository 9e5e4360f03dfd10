package dev.ladle.engine.schedule;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.schedule.InstanceStateWriter.Change;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.schema.xml.DefinitionException;
import java.io.IOException;
import java.time.Instant;
import java.util.List;

/** Deletes the output directories of instances that are rerun from scratch, before any of them looks for its inputs. */
record OutputCleanup(LoadedCoordinator coordinator, InstanceStateWriter ledger) {
    /** Returns whether any instance changed. */
    boolean run(List<CoordinatorInstance> waiting, Instant now) {
        return ledger.store(
                waiting.stream()
                        .filter(instance -> InstanceDetails.of(instance).cleanUp())
                        .map(instance -> new Change(instance, clean(instance, now)))
                        .toList(),
                List.of());
    }

    private CoordinatorInstance clean(CoordinatorInstance instance, Instant now) {
        try {
            for (String uri : coordinator.occurrence(instance).urisToCleanUp()) {
                ledger.log(instance, "deleting its output " + uri);
                coordinator.deleteOutput(uri);
            }
            return instance.withDetails(InstanceDetails.of(instance).cleanedUp().stored());
        } catch (IOException | LadleException | DefinitionException e) {
            return ledger.failed(instance, e, now);
        }
    }
}
