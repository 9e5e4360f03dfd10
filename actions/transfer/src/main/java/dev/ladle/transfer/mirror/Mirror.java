package dev.ladle.transfer.mirror;

import dev.ladle.metastore.jobs.CursorValue;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.transfer.changelog.ChangeLog;
import dev.ladle.transfer.changelog.ChangeLogProvider;
import dev.ladle.transfer.changelog.LogDisabledException;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.mirror.MirrorProgress.TablePosition;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One run of an import that follows a database's log.
 *
 * <ol>
 *   <li>Take a snapshot, and find its place in the log.
 *   <li>Decide for each table whether the log continues what its destination has. If not, it is copied from the snapshot.
 *   <li>Read the log up to the snapshot into a temporary file.
 *   <li>Commit the tables that have changed, each with its cursor.
 *   <li>Store how far the others are up to date, and only then let the server discard that much of its log.
 * </ol>
 *
 * <p>Each run ends at a snapshot. Whatever the log lacks, be it one value or a whole table, can then be read from the
 * source as it was at the run's last position. So no history of schemas is needed, and there is only one way to join a
 * copy to the log.
 */
public final class Mirror {
    private static final int ROUNDS = 5;

    private final TransferEnvironment environment;
    private final TransferContext context;
    private final JobStore jobs;
    private final MirrorSpec spec;
    private final Clock clock;

    /** The environment's tasks must run in this process. */
    public Mirror(TransferEnvironment environment, JobStore jobs, MirrorSpec spec, Clock clock) {
        this.environment = environment;
        this.context = environment.context();
        this.jobs = jobs;
        this.spec = spec;
        this.clock = clock;
    }

    /** Whether a mirror with this cursor has ever run, and so may have left something on its server. */
    public static boolean hasRun(JobStore jobs, String cursor) {
        return !jobs.cursors().history(cursor, 1).isEmpty();
    }

    /** Whether a cursor is that of a mirror which has not been reset. */
    public static boolean isSubscribed(JobStore jobs, String cursor) {
        return MirrorProgress.find(jobs, cursor).isPresent();
    }

    /** The mirror's subscription on its server, which is not touched yet. */
    public static ChangeLog logOf(JobStore jobs, String cursor, Database database) {
        return ChangeLogProvider.of(database)
                .orElseThrow(() -> new TransferException(
                        "Ladle follows the logs of PostgreSQL, MySQL and MariaDB, but not that of "
                                + database.options().address() + "."))
                .open(
                        database,
                        MirrorProgress.find(jobs, cursor)
                                .orElseGet(() -> MirrorProgress.start(jobs, cursor))
                                .subscriber());
    }

    /** Keeps other runs of a mirror out, and waits for one that is at work. */
    public static Lease lease(CommitLog log, String cursor) {
        return log.lease("the mirror " + cursor, Optional.of(cursor));
    }

    /**
     * Has the server keep its log for the tables, and brings them up to date. The caller holds the {@link #lease}. A table that fails
     * does not fail the run, but has an error in the result.
     */
    public MirrorResult run(Lease lease, ChangeLog log, MirrorDestinations destinations) throws IOException {
        MirrorProgress progress = subscribe(lease, log);
        MirrorRunState state = new MirrorRunState(spec);
        Set<Integer> wanted = IntStream.range(0, spec.tables().size()).boxed().collect(Collectors.toSet());
        Set<String> needed = new HashSet<>();
        String end;
        int round = 0;
        do {
            try (AlignedSnapshot snapshot =
                    AlignedSnapshot.take(log, spec, wanted, state.needsOneReader(), context, clock.instant())) {
                new MirrorRound(environment, spec, destinations, snapshot, state).run(progress);
                // A commit whose outcome is still unknown may have left its cursor here.
                needed.add(snapshot.range().snapshotPosition());
                end = snapshot.range().display(snapshot.range().end());
            }
            wanted = ++round < ROUNDS ? state.takeRetries() : Set.of();
        } while (!wanted.isEmpty());

        Map<String, TablePosition> behind = positionsOfFailed(state, progress);
        Map<String, TablePosition> all = new HashMap<>(behind);
        all.putAll(state.positions());
        store(lease, Optional.of(end), progress.with(all));
        return new MirrorResult(state.outcomes(), state.commits(), end, acknowledge(log, needed, behind));
    }

    private MirrorProgress subscribe(Lease lease, ChangeLog log) {
        Optional<MirrorProgress> stored = MirrorProgress.find(jobs, spec.cursor());
        MirrorProgress progress = stored.orElseGet(() -> MirrorProgress.start(jobs, spec.cursor()));
        if (stored.isEmpty()) {
            // The name is stored before anything on the server has it.
            store(lease, Optional.empty(), progress);
        }
        try {
            log.subscribe(spec.tableNames());
            return progress;
        } catch (LogDisabledException e) {
            store(lease, Optional.empty(), progress.afterOutage());
            throw e;
        }
    }

    private static void store(Lease lease, Optional<String> shownPosition, MirrorProgress progress) {
        lease.moveCursor(new CursorValue(shownPosition, Optional.of(Json.write(progress))));
    }

    /** A table that is about to be reloaded anyway has no use for the log. */
    private Map<String, TablePosition> positionsOfFailed(MirrorRunState state, MirrorProgress progress) {
        Map<String, TablePosition> positions = new TreeMap<>();
        for (TableOutcome outcome : state.outcomes()) {
            if (outcome.error().isPresent() && outcome.mode() == TableOutcome.Mode.LOG) {
                MirrorCursor.find(environment.log(), spec.cursorOf(outcome.table()))
                        .or(() -> MirrorCursor.find(environment.log(), spec.sharedCursor()))
                        .flatMap(cursor -> progress.positionOf(outcome.table(), cursor))
                        .ifPresent(at -> positions.put(outcome.table(), at));
            }
        }
        return positions;
    }

    /** Tables that keep failing must not fill the server's disk. They are reloaded once the log has gone on without them. */
    private OptionalLong acknowledge(ChangeLog log, Set<String> needed, Map<String, TablePosition> behind) {
        try {
            List<String> positions = new ArrayList<>(needed);
            if (!behind.isEmpty() && log.retainedBytes().orElse(0) > spec.mostRetainedBytes()) {
                context.warn("The server keeps more than " + spec.mostRetainedBytes() + " bytes of log for "
                        + String.join(", ", behind.keySet()) + ". It is released, and these tables will be reloaded.");
            } else {
                behind.values().stream().map(TablePosition::position).distinct().forEach(positions::add);
            }
            log.acknowledge(positions);
            return log.retainedBytes();
        } catch (TransferException e) {
            context.warn("The server keeps its log until the next run: " + e.getMessage());
            return OptionalLong.empty();
        }
    }
}
