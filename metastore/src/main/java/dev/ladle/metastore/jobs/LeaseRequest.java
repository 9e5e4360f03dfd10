package dev.ladle.metastore.jobs;

import dev.ladle.metastore.ProcessId;
import java.time.Duration;
import java.util.Optional;

/**
 * A writer's request for a lease.
 *
 * @param token unique to this request; it fences the writer's changes
 * @param purpose tells a waiting writer whom it waits for
 * @param term how long the lease outlives its last renewal
 */
public record LeaseRequest(
        String token, String destination, Optional<String> cursor, ProcessId owner, String purpose, Duration term) {}
