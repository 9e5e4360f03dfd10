package dev.ladle.metastore.schedules;

/** The status of an attempt at a coordinator's instance, named as Oozie names it. */
public enum CoordinatorInstanceStatus {
    /** An input is missing, or has not been looked for yet. */
    WAITING,
    /** It waits only for its turn. */
    READY,
    RUNNING,
    SUCCEEDED,
    KILLED,
    FAILED,
    TIMEDOUT,
    /** The coordinator's execution order skipped it. */
    SKIPPED,
    /** It did not succeed, and an operator has marked it as dealt with. */
    IGNORED;

    public boolean unstarted() {
        return this == WAITING || this == READY;
    }

    public boolean ended() {
        return !unstarted() && this != RUNNING;
    }

    /** Whether a rerun takes it without being asked for all. */
    public boolean unsuccessful() {
        return this == KILLED || this == FAILED || this == TIMEDOUT;
    }

    /** The transition table. An attempt that has ended can only be ignored; a rerun adds another. */
    boolean mayBecome(CoordinatorInstanceStatus next) {
        return switch (this) {
            case WAITING -> next != RUNNING && next != SUCCEEDED && next != IGNORED;
            case READY -> next == RUNNING || next == SKIPPED || next == KILLED || next == FAILED;
            case RUNNING -> next == SUCCEEDED || next == KILLED || next == FAILED;
            case KILLED, FAILED, TIMEDOUT -> next == IGNORED;
            case SUCCEEDED, SKIPPED, IGNORED -> false;
        };
    }
}
