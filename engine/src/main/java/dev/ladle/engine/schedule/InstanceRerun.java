package dev.ladle.engine.schedule;

import dev.ladle.engine.error.Failures;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.Rerun;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.InstanceStatus;
import dev.ladle.metastore.schedules.InstanceStore;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The new attempts that a rerun gives a coordinator's instances. By default an instance that did not succeed continues
 * its workflow at the nodes that failed. With {@code all}, each gets a new workflow and loses its output first.
 */
record InstanceRerun(LoadedCoordinator coordinator, Rerun rerun, Instant now) {

    InstanceRerun {
        if (rerun.from().isPresent()
                || rerun.properties().keySet().stream().anyMatch(name -> name.startsWith(Rerun.CHOICE_PREFIX))) {
            throw new LadleException("only a workflow has nodes to choose from. 'ladle show " + coordinator.id()
                    + "' names the workflow of each instance");
        }
    }

    /** The attempts to add. None if no chosen instance needs one. */
    List<CoordinatorInstance> attempts(InstanceStore instances, boolean strict) {
        List<CoordinatorInstance> chosen = InstanceSelector.among(
                instances, rerun.instances(), coordinator.model().processing(), strict);
        if (rerun.all()) {
            chosen.stream()
                    .filter(instance -> !instance.status().ended())
                    .findFirst()
                    .ifPresent(instance -> {
                        throw new LadleException("instance " + instance.number() + " of " + coordinator.id()
                                + " is still " + instance.status()
                                + ". Choose instances that have ended, with --action or --date");
                    });
        }
        boolean named = InstanceSelector.namesAny(rerun.instances());
        List<CoordinatorInstance> attempts = chosen.stream()
                .filter(instance -> rerun.all()
                        || instance.status().unsuccessful()
                        || (named && instance.status() == InstanceStatus.SKIPPED)
                        || (named && instance.status() == InstanceStatus.IGNORED))
                .map(this::next)
                .toList();
        // Also throws now what the new properties would otherwise fail each instance with.
        attempts.forEach(coordinator::occurrence);
        attempts.stream()
                .filter(attempt -> InstanceDetails.of(attempt).cleanUp())
                .forEach(this::requireDeletableOutput);
        requireOwnOutput(attempts, instances);
        return attempts;
    }

    private CoordinatorInstance next(CoordinatorInstance instance) {
        InstanceDetails before = InstanceDetails.of(instance);
        boolean refresh = rerun.instances().refresh();
        Map<String, String> overrides = new HashMap<>(before.overrides());
        overrides.putAll(rerun.properties());
        boolean cleanUp =
                (rerun.all() || before.cleanUp()) && !rerun.instances().keepOutput();
        return instance.next(
                refresh ? now : instance.actualTime(),
                now,
                rerun.all() ? Optional.empty() : instance.workflowId(),
                new InstanceDetails(refresh ? Map.of() : before.found(), overrides, cleanUp).stored());
    }

    private void requireDeletableOutput(CoordinatorInstance attempt) {
        try {
            for (String uri : coordinator.occurrence(attempt).urisToCleanUp()) {
                coordinator.requireDeletableOutput(uri);
            }
        } catch (IOException | LadleException e) {
            throw new LadleException(coordinator.mask("cannot clean up for instance " + attempt.number() + ": "
                    + Failures.message(e) + ". To rerun without deleting, add --no-cleanup"));
        }
    }

    /** An hourly coordinator may write into a daily directory. Deleting that would lose the other hours. */
    private void requireOwnOutput(List<CoordinatorInstance> attempts, InstanceStore instances) {
        Set<Integer> rerunNumbers =
                attempts.stream().map(CoordinatorInstance::number).collect(Collectors.toSet());
        Set<String> deleted = attempts.stream()
                .filter(attempt -> InstanceDetails.of(attempt).cleanUp())
                .flatMap(attempt -> coordinator.occurrence(attempt).urisToCleanUp().stream())
                .map(InstanceRerun::withoutLastSlash)
                .collect(Collectors.toSet());
        if (deleted.isEmpty()) {
            return;
        }
        for (CoordinatorInstance kept : instances.current()) {
            if (rerunNumbers.contains(kept.number())
                    || (kept.workflowId().isEmpty() && kept.started().isEmpty())) {
                continue;
            }
            coordinator.occurrence(kept).outputUris().values().stream()
                    .flatMap(List::stream)
                    .flatMap(InstanceRerun::withParents)
                    .filter(deleted::contains)
                    .findFirst()
                    .ifPresent(uri -> {
                        throw new LadleException(coordinator.mask("the rerun would delete " + uri + ", which instance "
                                + kept.number() + " also wrote to. Rerun that too, or add --no-cleanup"));
                    });
        }
    }

    private static Stream<String> withParents(String uri) {
        return Stream.iterate(
                withoutLastSlash(uri),
                path -> !path.isEmpty(),
                path -> path.substring(0, Math.max(0, path.lastIndexOf('/'))));
    }

    private static String withoutLastSlash(String uri) {
        return uri.endsWith("/") ? uri.substring(0, uri.length() - 1) : uri;
    }
}
