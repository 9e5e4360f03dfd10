package dev.ladle.app.console;

import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.schedules.CoordinatorInstanceStatus;
import java.util.Locale;

/** How a run, instance or attempt looks. Each state has a colour and, for those who cannot tell colours, an icon. */
public enum StatusBadge {
    SUCCEEDED,
    FAILED,
    TIMEDOUT,
    RETRYING,
    RUNNING,
    SUSPENDED,
    WAITING,
    READY,
    SKIPPED,
    /** Not reached. */
    NONE;

    public static StatusBadge of(RunStatus status) {
        return switch (status) {
            case PREP -> READY;
            case IGNORED -> SKIPPED;
            case RUNNING -> RUNNING;
            case SUSPENDED -> SUSPENDED;
            case SUCCEEDED -> SUCCEEDED;
            // Reaching a kill node is how a workflow ordinarily fails.
            case KILLED, FAILED, DONEWITHERROR -> FAILED;
        };
    }

    public static StatusBadge of(AttemptStatus status) {
        return switch (status) {
            case RUNNING -> RUNNING;
            case OK -> SUCCEEDED;
            case USER_RETRY -> RETRYING;
            case ERROR, FAILED -> FAILED;
            case KILLED -> SKIPPED;
        };
    }

    public static StatusBadge of(CoordinatorInstanceStatus status) {
        return switch (status) {
            case WAITING -> WAITING;
            case READY -> READY;
            case RUNNING -> RUNNING;
            case SUCCEEDED -> SUCCEEDED;
            case KILLED, FAILED -> FAILED;
            case TIMEDOUT -> TIMEDOUT;
            case SKIPPED, IGNORED -> SKIPPED;
        };
    }

    /** The class in the stylesheet, and the id of the icon after "i-". */
    public String style() {
        return name().toLowerCase(Locale.ROOT);
    }
}
