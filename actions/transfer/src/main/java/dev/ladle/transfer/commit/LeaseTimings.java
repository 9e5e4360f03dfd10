package dev.ladle.transfer.commit;

import dev.ladle.engine.settings.Settings;
import java.time.Duration;
import java.util.Optional;

/**
 * The times that govern leases.
 *
 * @param term how long a lease outlives its last renewal
 * @param longestWait how long a writer waits for another. If it is absent, it waits for as long as the other lives
 */
public record LeaseTimings(Duration term, Optional<Duration> longestWait) {
    static final String TERM = "ladle.lease.seconds";
    static final String LONGEST_WAIT = "ladle.lease.wait-seconds";

    public static LeaseTimings of(Settings settings) {
        return new LeaseTimings(
                Duration.ofSeconds(settings.number(TERM, 120, 1, Integer.MAX_VALUE)),
                settings.text(LONGEST_WAIT)
                        .map(given -> Duration.ofSeconds(settings.number(LONGEST_WAIT, 0, 0, Integer.MAX_VALUE))));
    }
}
