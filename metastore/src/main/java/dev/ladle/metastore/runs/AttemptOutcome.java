package dev.ladle.metastore.runs;

import java.time.Instant;
import java.util.Optional;

/**
 * How an attempt ended.
 *
 * @param transition the node that the workflow went to
 * @param result what a successful action left. It is stored encrypted
 */
public record AttemptOutcome(
        AttemptStatus status,
        Instant ended,
        Optional<String> transition,
        Optional<Instant> retryAt,
        Optional<Failure> failure,
        Optional<String> result) {
    public static AttemptOutcome ok(Instant ended, Optional<String> transition, Optional<String> result) {
        return new AttemptOutcome(AttemptStatus.OK, ended, transition, Optional.empty(), Optional.empty(), result);
    }

    public static AttemptOutcome error(Instant ended, String transition, Failure failure) {
        return failed(AttemptStatus.ERROR, ended, Optional.of(transition), Optional.empty(), failure);
    }

    public static AttemptOutcome retry(Instant ended, Instant retryAt, Failure failure) {
        return failed(AttemptStatus.USER_RETRY, ended, Optional.empty(), Optional.of(retryAt), failure);
    }

    /** An outcome after which the workflow follows no transition. */
    public static AttemptOutcome stop(AttemptStatus status, Instant ended, Failure failure) {
        return failed(status, ended, Optional.empty(), Optional.empty(), failure);
    }

    private static AttemptOutcome failed(
            AttemptStatus status, Instant ended, Optional<String> to, Optional<Instant> retryAt, Failure failure) {
        return new AttemptOutcome(status, ended, to, retryAt, Optional.of(failure), Optional.empty());
    }

    @Override
    public String toString() {
        return status + failure.map(reason -> " " + reason).orElse("");
    }

    /** An error, with passwords already masked. */
    public record Failure(String code, String message) {}
}
