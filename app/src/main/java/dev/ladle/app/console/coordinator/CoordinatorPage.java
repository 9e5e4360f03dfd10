package dev.ladle.app.console.coordinator;

import dev.ladle.app.console.page.Address;
import dev.ladle.app.console.page.Parameters;
import dev.ladle.app.console.summary.Headers;
import dev.ladle.app.console.summary.Nodes;
import dev.ladle.engine.inspection.Inspector;
import dev.ladle.engine.schedule.Outlook;
import dev.ladle.engine.workflow.Steps;
import dev.ladle.metastore.runs.Attempt;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.schedules.Instance;
import dev.ladle.metastore.schedules.InstanceSearch;
import dev.ladle.metastore.schedules.InstanceStatus;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gathers a coordinator's page. It reads the instances of one stretch, and only counts the others. */
public final class CoordinatorPage {

    static final int COLUMNS = 40;

    private final Inspector inspector;
    private final InstanceSearch instances;
    private final Headers headers;
    private final Clock clock;

    public CoordinatorPage(Inspector inspector, Headers headers, Clock clock) {
        this.inspector = inspector;
        this.instances = inspector.instances();
        this.headers = headers;
        this.clock = clock;
    }

    public CoordinatorView view(Run run, Parameters query) {
        Optional<Group> group = query.choice("status", Group.class);
        Set<InstanceStatus> statuses = group.map(Group::statuses).orElse(InstanceSearch.ANY_STATUS);
        List<Instance> shown = stretch(run.id(), statuses, query);
        Outlook outlook = inspector.outlook(run);
        Map<Group, Integer> counts = new EnumMap<>(Group.class);
        instances.counts(run.id()).forEach((status, count) -> counts.merge(Group.of(status), count, Integer::sum));

        Address address = query.keep(Address.run(run.id()), "status");
        Optional<Integer> first = shown.stream().map(Instance::number).min(Comparator.naturalOrder());
        Optional<Integer> last = shown.stream().map(Instance::number).max(Comparator.naturalOrder());
        return new CoordinatorView(
                headers.of(run),
                outlook,
                counts,
                group,
                address,
                Grid.of(shown.stream()
                        .map(instance -> column(instance, outlook))
                        .toList()),
                first.filter(number ->
                                !instances.below(run.id(), statuses, number, 1).isEmpty())
                        .map(number -> address.with("before", number)),
                last.filter(number ->
                                !instances.above(run.id(), statuses, number, 1).isEmpty())
                        .map(number -> address.with("after", number)));
    }

    /** The newest instances, unless the address names a position that has some. */
    private List<Instance> stretch(String id, Set<InstanceStatus> statuses, Parameters query) {
        Optional<Integer> after = number(query, "after")
                .or(() -> query.day("from")
                        .flatMap(day -> instances.firstFrom(
                                id, day.atStartOfDay(ZoneOffset.UTC).toInstant()))
                        .map(instance -> instance.number() - 1));
        return after.map(number -> instances.above(id, statuses, number, COLUMNS))
                .or(() -> number(query, "before").map(number -> instances.below(id, statuses, number, COLUMNS)))
                .filter(found -> !found.isEmpty())
                .orElseGet(() -> instances.newest(id, statuses, COLUMNS));
    }

    private Column column(Instance instance, Outlook outlook) {
        List<Attempt> attempts = instance.workflowId().map(inspector::attempts).orElse(List.of());
        Map<String, Attempt> actions = new LinkedHashMap<>(Steps.current(attempts));
        actions.values().removeIf(attempt -> !Steps.isAction(attempt));
        return new Column(
                instance,
                actions,
                reason(instance, attempts, outlook),
                instance.started()
                        .map(start -> Duration.between(start, instance.ended().orElseGet(clock::instant))));
    }

    private static Optional<String> reason(Instance instance, List<Attempt> attempts, Outlook outlook) {
        if (instance.status().unstarted()) {
            return Optional.ofNullable(outlook.reasons().get(instance.number()))
                    .or(instance::message)
                    .or(() -> Optional.of("it waits for its turn"));
        }
        if (instance.status() == InstanceStatus.RUNNING) {
            return Nodes.unfinished(attempts).stream().map(Attempt::node).reduce((some, next) -> some + ", " + next);
        }
        return Nodes.failures(attempts).stream()
                .findFirst()
                .filter(failure ->
                        instance.started().isPresent() && instance.status().unsuccessful())
                .map(failure -> failure.node() + ": " + Nodes.error(failure))
                .or(instance::message);
    }

    private static Optional<Integer> number(Parameters query, String name) {
        return query.number(name).map(number -> (int) Math.min(number, Integer.MAX_VALUE));
    }
}
