package dev.ladle.app.console.coordinator;

import dev.ladle.app.console.page.StatusBadge;
import dev.ladle.metastore.schedules.InstanceSearch;
import dev.ladle.metastore.schedules.InstanceStatus;
import java.util.Set;
import java.util.stream.Collectors;

/** The statuses that the grid can be narrowed to. */
public enum StatusGroup {
    FAILED(StatusBadge.FAILED),
    WAITING(StatusBadge.WAITING),
    RUNNING(StatusBadge.RUNNING),
    SUCCEEDED(StatusBadge.SUCCEEDED),
    SKIPPED(StatusBadge.SKIPPED);

    private final StatusBadge state;

    StatusGroup(StatusBadge state) {
        this.state = state;
    }

    static StatusGroup of(InstanceStatus status) {
        return switch (StatusBadge.of(status)) {
            case FAILED, TIMEDOUT -> FAILED;
            case RUNNING, RETRYING, SUSPENDED -> RUNNING;
            case WAITING, READY, NONE -> WAITING;
            case SUCCEEDED -> SUCCEEDED;
            case SKIPPED -> SKIPPED;
        };
    }

    public StatusBadge state() {
        return state;
    }

    Set<InstanceStatus> statuses() {
        return InstanceSearch.ANY_STATUS.stream()
                .filter(status -> of(status) == this)
                .collect(Collectors.toSet());
    }
}
