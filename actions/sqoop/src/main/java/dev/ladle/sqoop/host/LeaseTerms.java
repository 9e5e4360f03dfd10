package dev.ladle.sqoop.host;

import dev.ladle.engine.settings.Settings;
import java.time.Duration;
import java.util.Optional;

/**
 * The times that govern leases.
 *
 * @param term how long a lease outlives its last renewal
 * @param patience how long a writer waits for another; absent for as long as that one lives
 */
record LeaseTerms(Duration term, Optional<Duration> patience) {
    static final String TERM = "ladle.lease.seconds";
    static final String PATIENCE = "ladle.lease.wait-seconds";

    static LeaseTerms of(Settings settings) {
        return new LeaseTerms(
                Duration.ofSeconds(settings.number(TERM, 120, 1, Integer.MAX_VALUE)),
                settings.text(PATIENCE)
                        .map(given -> Duration.ofSeconds(settings.number(PATIENCE, 0, 0, Integer.MAX_VALUE))));
    }
}
