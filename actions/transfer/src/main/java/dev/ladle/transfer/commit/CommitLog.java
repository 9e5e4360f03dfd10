package dev.ladle.transfer.commit;

import dev.ladle.engine.action.Origin;
import dev.ladle.engine.remap.Remap;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CursorMove;
import dev.ladle.metastore.jobs.CursorValue;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.LeaseRequest;
import dev.ladle.metastore.jobs.NamedIncrementalCursor;
import dev.ladle.metastore.jobs.TableCursorNames;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.work.TransferContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The job store's commits and cursors, as one action or command sees them. */
public final class CommitLog {
    private static final long FIRST_PAUSE_MILLIS = 25;
    private static final long LONGEST_PAUSE_MILLIS = 2000;
    private static final int MOVES_CONSULTED = 1000;

    private final JobStore store;
    private final Origin origin;
    private final LeaseTimings terms;
    private final TransferContext context;
    private volatile Optional<String> leasedCursor = Optional.empty();
    private final Remap remap;
    private @Nullable Relocations relocations;

    public CommitLog(JobStore store, Origin origin, LeaseTimings terms, TransferContext context) {
        this(store, origin, terms, context, Remap.NONE);
    }

    public CommitLog(JobStore store, Origin origin, LeaseTimings terms, TransferContext context, Remap remap) {
        this.remap = remap;
        this.store = store;
        this.origin = origin;
        this.terms = terms;
        this.context = context;
    }

    /** The origin of a command outside any workflow, which nothing retries. */
    public static Origin commandOrigin() {
        String once = UUID.randomUUID().toString();
        return new Origin("", "", once, once);
    }

    /** This log for a commit that is not the step's own, so that no retry takes it for the step's work. */
    public CommitLog apartFromStep() {
        return new CommitLog(store, commandOrigin(), terms, context, remap);
    }

    public Origin origin() {
        return origin;
    }

    /** The first call has the job store remember those in force. */
    public synchronized Relocations relocations() {
        if (relocations == null) {
            relocations = Relocations.of(remap, store.relocations());
        }
        return relocations;
    }

    /** Becomes the one writer of a destination and its cursor, and waits while another is at work. */
    public Lease lease(String destination, Optional<String> cursor) {
        leasedCursor = cursor.or(() -> leasedCursor);
        LeaseRequest request = request(destination, cursor);
        long start = System.nanoTime();
        String announced = "";
        for (long millis = FIRST_PAUSE_MILLIS; ; millis = Math.min(2 * millis, LONGEST_PAUSE_MILLIS)) {
            Optional<String> holder = store.leases().acquire(request);
            if (holder.isEmpty()) {
                return new Lease(store, request, origin, context.monitor());
            }
            String busy = destination
                    + cursor.map(name -> " or the cursor " + name).orElse("") + " is in use by " + holder.get();
            if (terms.longestWait()
                    .filter(limit -> System.nanoTime() - start >= limit.toNanos())
                    .isPresent()) {
                throw new TransferException(busy + ". Try again later, or raise " + LeaseTimings.LONGEST_WAIT + ".");
            }
            if (!busy.equals(announced)) {
                context.info("Waiting: " + busy);
                announced = busy;
            }
            context.sleep(Duration.ofMillis(millis));
        }
    }

    /** The cursor that {@link #lease} was last asked for since this was called. */
    public Optional<String> takeLeasedCursor() {
        Optional<String> cursor = leasedCursor;
        leasedCursor = Optional.empty();
        return cursor;
    }

    /** As {@link #lease}, but gives up at once when there is another writer. */
    public Optional<Lease> leaseIfFree(String destination, Optional<String> cursor) {
        LeaseRequest request = request(destination, cursor);
        return store.leases().acquire(request).isEmpty()
                ? Optional.of(new Lease(store, request, origin, context.monitor()))
                : Optional.empty();
    }

    public Optional<CommitRecord> find(String id) {
        return store.commits().find(id);
    }

    /** The newest done commit of this origin's step with this cursor or, given no cursor, to this destination. */
    public Optional<CommitRecord> lastOfStep(String destination, Optional<String> cursor) {
        return relocations().namesOf(destination).stream()
                .flatMap(name -> store.commits().lastOfStep(origin.step(), name, cursor).stream())
                .findFirst()
                .map(commit -> commit.at(relocations().now(commit.destination(), destination)));
    }

    /** Whether a commit, as this log has given it out, was made when its destination had another name. */
    public boolean isFromBeforeMove(CommitRecord commit) {
        return !relocations().known().isEmpty()
                && find(commit.id())
                        .filter(stored -> !stored.destination().equals(commit.destination()))
                        .isPresent();
    }

    /** Whether this is a retry of the attempt that made a commit: both have the same idempotency key. */
    public boolean isRetryOf(CommitRecord commit) {
        return commit.pass().equals(origin.pass());
    }

    /** The done commits of this origin's run, oldest first. A command outside any workflow has none. */
    public List<CommitRecord> ofRun() {
        return origin.runId().isEmpty()
                ? List.of()
                : store.commits().ofRun(origin.runId()).stream()
                        .map(commit -> commit.at(relocations().now(commit.destination())))
                        .toList();
    }

    /** The done commits of the same cursor that follow this one, oldest first. */
    public List<CommitRecord> after(CommitRecord commit) {
        return commit.cursor()
                .map(cursor -> store.commits().after(commit.id(), cursor))
                .orElse(List.of());
    }

    /** The commits, in any state, that other steps have begun to the same destination since this one. */
    public List<CommitRecord> following(CommitRecord commit) {
        List<String> names = new ArrayList<>(relocations().namesOf(commit.destination()));
        // The commits under the present name are the newest.
        Collections.reverse(names);
        return names.stream()
                .flatMap(name -> store.commits().following(commit.at(name)).stream())
                .map(later -> later.at(commit.destination()))
                .toList();
    }

    /** The commits that are open or not yet cleaned up, and whose destinations start with a prefix. */
    public List<CommitRecord> pendingBelow(String prefix) {
        return store.commits().pendingCleanupBelow(prefix);
    }

    public Optional<CursorValue> cursor(String name) {
        return store.cursors().find(name).map(NamedIncrementalCursor::value);
    }

    /** Whether a cursor still exists, and belongs to another job than the given one does. */
    public boolean isOfOtherJob(String cursor, Optional<String> own) {
        return own.filter(name -> TableCursorNames.areOfOneJob(name, cursor)).isEmpty()
                && cursor(cursor).isPresent();
    }

    /** The last move of each cursor whose name starts with a prefix, newest first. See {@link #moves} for the destination. */
    public List<CursorMove> lastMoves(String prefix, String destination) {
        return store.cursors().all().stream()
                .filter(move -> move.name().startsWith(prefix))
                .sorted(Comparator.comparing(CursorMove::changed).reversed())
                .map(move -> move.at(stored -> relocations().now(stored, destination)))
                .toList();
    }

    /** It has the destination under the name that was stored. */
    public Optional<CursorMove> lastMove(String cursor) {
        return store.cursors().history(cursor, 1).stream().findFirst();
    }

    /** A cursor's latest moves, newest first. Those from before the destination moved have its present name. */
    public List<CursorMove> moves(String cursor, String destination) {
        return store.cursors().history(cursor, MOVES_CONSULTED).stream()
                .map(move -> move.at(stored -> relocations().now(stored, destination)))
                .toList();
    }

    /**
     * A cursor's last commits, newest first and back to one that had rows, if they went to this destination before it moved
     * and none has followed since.
     */
    public List<CommitRecord> lastBeforeMove(String cursor, String destination) {
        List<String> former =
                relocations().namesOf(destination).stream().skip(1).toList();
        List<CommitRecord> commits = new ArrayList<>();
        for (CursorMove move :
                former.isEmpty() ? List.<CursorMove>of() : store.cursors().history(cursor, MOVES_CONSULTED)) {
            Optional<CommitRecord> commit =
                    move.commit().flatMap(this::find).filter(found -> former.contains(found.destination()));
            commit.ifPresent(found -> commits.add(found.at(destination)));
            if (commit.isEmpty() || move.rows() > 0) {
                break;
            }
        }
        return commits;
    }

    /** The id of the commit that made a cursor's latest move, unless a person made that. */
    public Optional<String> lastCommit(String cursor) {
        return lastMove(cursor).flatMap(CursorMove::commit);
    }

    /** When a cursor last moved, if it exists. */
    public Optional<Instant> lastMoved(String cursor) {
        return store.cursors().find(cursor).map(NamedIncrementalCursor::changed);
    }

    private LeaseRequest request(String destination, Optional<String> cursor) {
        String purpose = origin.runId().isEmpty() ? "a sqoop command" : origin.node() + " of run " + origin.runId();
        return new LeaseRequest(
                UUID.randomUUID().toString(),
                destination,
                cursor,
                ProcessId.current(),
                purpose,
                terms.term(),
                Set.copyOf(relocations().namesOf(destination)));
    }
}
