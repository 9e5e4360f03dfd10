package dev.ladle.app.console.coordinator;

import dev.ladle.app.console.page.PageLink;
import dev.ladle.app.console.page.PageView;
import dev.ladle.app.console.summary.RunHeader;
import dev.ladle.engine.schedule.ScheduleStatus;
import java.util.Map;
import java.util.Optional;

/**
 * A coordinator, with one stretch of its instances.
 *
 * @param counts of all its instances
 * @param address this page's, with its filter and without its position
 */
public record CoordinatorView(
        RunHeader header,
        ScheduleStatus outlook,
        Map<StatusGroup, Integer> counts,
        Optional<StatusGroup> group,
        PageLink address,
        InstanceGrid grid,
        Optional<PageLink> older,
        Optional<PageLink> newer)
        implements PageView {

    public int count(StatusGroup counted) {
        return counts.getOrDefault(counted, 0);
    }

    public int total() {
        return counts.values().stream().mapToInt(Integer::intValue).sum();
    }

    @Override
    public String template() {
        return "coordinator.jte";
    }
}
