package dev.ladle.metastore.runs;

/** The status of an attempt at a node, named as Oozie names it. Only a running attempt ever changes its status. */
public enum AttemptStatus {
    RUNNING,
    OK,
    /** The action failed, and the workflow follows its error transition. */
    ERROR,
    /** The action failed, and will be tried again. */
    USER_RETRY,
    /** The action was stopped, or its process died. */
    KILLED,
    /** The node could not be evaluated, which ends the workflow. */
    FAILED
}
