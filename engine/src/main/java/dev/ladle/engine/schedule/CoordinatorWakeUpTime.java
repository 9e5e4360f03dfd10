package dev.ladle.engine.schedule;

import java.time.Duration;
import java.time.Instant;

/** Finds the earliest time at which a coordinator must wake up. */
final class CoordinatorWakeUpTime {
    /**
     * A long sleep is cut into pieces, so that a change of the system's clock is noticed. With a whole minute, idle
     * coordinators would wake just when others fall due.
     */
    static final Duration LONGEST_SLEEP = Duration.ofSeconds(50);

    private final Instant now;
    private Instant earliest;

    CoordinatorWakeUpTime(Instant now) {
        this.now = now;
        this.earliest = now.plus(LONGEST_SLEEP);
    }

    Instant now() {
        return now;
    }

    /** Whether a time has come. If it has not, the coordinator wakes then at the latest. */
    boolean reached(Instant time) {
        if (now.isBefore(time)) {
            wakeAt(time);
        }
        return !now.isBefore(time);
    }

    void wakeAt(Instant time) {
        if (time.isBefore(earliest)) {
            earliest = time;
        }
    }

    Instant time() {
        return earliest;
    }
}
