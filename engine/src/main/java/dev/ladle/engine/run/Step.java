package dev.ladle.engine.run;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A line of a run's report: an attempt at a workflow's node, a coordinator's instance, or a bundle's coordinator.
 *
 * @param control whether it is a control node, such as a fork
 * @param status the name of its {@link #state}
 * @param attempt counts the attempts at this node from 1
 * @param nominalTime the time that an instance stands for
 * @param externalId the cluster application or the run that does the work
 * @param message the error, or what the step waits for
 * @param counters an action's counters, by group and name
 */
public record Step(
        String name,
        String type,
        boolean control,
        String status,
        int attempt,
        Optional<Instant> nominalTime,
        Optional<Instant> started,
        Optional<Instant> ended,
        Optional<String> externalId,
        OptionalLong rows,
        Optional<String> cursor,
        Optional<String> errorCode,
        Optional<String> message,
        Map<String, Map<String, Long>> counters) {
    /** The values of {@link #status}, with Oozie's names. */
    public enum State {
        /** A coordinator's next instance, which has not been created yet. */
        PREP,
        /** An instance whose input is missing. */
        WAITING,
        /** An instance that waits only for its turn. */
        READY,
        RUNNING,
        SUSPENDED,
        /** A workflow's node that succeeded. */
        OK,
        /** An action that failed, after which the workflow follows its error transition. */
        ERROR,
        /** An action that failed, and will be tried again. */
        USER_RETRY,
        /** An instance or a bundle's coordinator that succeeded. */
        SUCCEEDED,
        KILLED,
        FAILED,
        TIMEDOUT,
        SKIPPED,
        DONEWITHERROR,
        IGNORED
    }

    public State state() {
        return State.valueOf(status);
    }

    /** A step without counters. */
    public Step(
            String name,
            String type,
            boolean control,
            String status,
            int attempt,
            Optional<Instant> nominalTime,
            Optional<Instant> started,
            Optional<Instant> ended,
            Optional<String> externalId,
            OptionalLong rows,
            Optional<String> cursor,
            Optional<String> errorCode,
            Optional<String> message) {
        this(
                name,
                type,
                control,
                status,
                attempt,
                nominalTime,
                started,
                ended,
                externalId,
                rows,
                cursor,
                errorCode,
                message,
                Map.of());
    }
}
