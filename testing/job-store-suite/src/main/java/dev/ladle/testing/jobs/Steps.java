package dev.ladle.testing.jobs;

import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.metastore.jobs.CursorValue;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.LeaseRequest;
import dev.ladle.metastore.jobs.SavedJob;
import dev.ladle.metastore.jobs.SavedJobName;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The job that the tests use, and the steps of its writer. */
final class Steps {
    static final Instant NOON = Instant.parse("2024-02-29T12:00:00Z");
    static final Clock AT_NOON = Clock.fixed(NOON, ZoneOffset.UTC);
    static final SavedJobName PULL = new SavedJobName("", "pull");
    static final SavedJob JOB = new SavedJob(PULL, List.of("import", "--table", "marker-table"), Map.of("a", "b"));

    private Steps() {}

    static LeaseRequest claim(String token, String destination) {
        return claim(token, destination, ProcessId.current());
    }

    static LeaseRequest claim(String token, String destination, ProcessId owner) {
        return new LeaseRequest(token, destination, Optional.of(PULL.key()), owner, token, Duration.ofHours(1));
    }

    static LeaseRequest withoutCursor(String token, String destination) {
        return new LeaseRequest(token, destination, Optional.empty(), ProcessId.current(), token, Duration.ofHours(1));
    }

    /** A commit whose step and pass are named after its run. */
    static CommitRecord begun(String id, String run, String destination) {
        String step = run.isEmpty() ? id : run + "/node";
        return new CommitRecord(
                id,
                CommitState.BEGUN,
                run,
                "node",
                step,
                step + "#1",
                destination,
                Optional.of(PULL.key()),
                0,
                "",
                Optional.empty());
    }

    static void intend(JobStore on, String token, CommitRecord commit, String lastValue) {
        on.commits().put(token, commit, Optional.empty());
        CursorValue next = new CursorValue(Optional.of(lastValue), Optional.of("{}"));
        on.commits().intend(token, commit.id(), 7, "{}", Optional.of(next));
    }

    /** A whole commit, which moves the cursor to the commit's id. */
    static void commit(JobStore on, String id, String run, String destination) {
        on.leases().acquire(claim("writer", destination));
        intend(on, "writer", begun(id, run, destination), id);
        on.commits().done("writer", id);
        on.commits().cleanedUp("writer", id);
        on.leases().release("writer");
    }

    /** Newest first. */
    static List<String> history(JobStore of) {
        return of.cursors().history(PULL.key(), 1000).stream()
                .map(move -> move.lastValue().orElseThrow())
                .toList();
    }

    /** Each of these commits that is still there, followed by its detail. */
    static List<String> remaining(JobStore in, String... ids) {
        return List.of(ids).stream()
                .flatMap(id -> in.commits().find(id).stream())
                .map(commit -> commit.id() + commit.detail())
                .toList();
    }

    /** Runs each piece of work on a thread of its own. */
    static <T> List<T> together(int count, IntFunction<T> work) {
        List<CompletableFuture<T>> running = IntStream.range(0, count)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> work.apply(i), task -> new Thread(task).start()))
                .toList();
        return running.stream().map(CompletableFuture::join).toList();
    }
}
