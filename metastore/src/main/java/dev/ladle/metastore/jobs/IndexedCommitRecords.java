package dev.ladle.metastore.jobs;

import dev.ladle.metastore.jobs.LeaseStore.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The stored commits, and the indexes that lead to them. Make changes inside a transaction. */
final class IndexedCommitRecords {
    private static final String COUNTER = "counter";

    /** One entry lists them all, since a namespace of them would be mostly tombstones, which Cassandra reads slowly. */
    private static final String PENDING = "untidy";

    private final LadleHomeId home;
    private final TypedKeyValueMap<CommitEntry> commits;
    private final TypedKeyValueMap<Link> byStep;
    private final TypedKeyValueMap<Link> byRun;
    private final TypedKeyValueMap<Link> byCursor;
    private final TypedKeyValueMap<Link> byDestination;
    private final TypedKeyValueMap<Counter> counter;
    private final TypedKeyValueMap<PendingList> pending;

    IndexedCommitRecords(KeyValueStorage storage, LadleHomeId home) {
        this.home = home;
        commits = TypedKeyValueMap.serial(storage, "commit", CommitEntry.class);
        byStep = TypedKeyValueMap.serial(storage, "commit-of-step", Link.class);
        byRun = TypedKeyValueMap.serial(storage, "commit-of-run", Link.class);
        byCursor = TypedKeyValueMap.serial(storage, "commit-of-cursor", Link.class);
        byDestination = TypedKeyValueMap.serial(storage, "commit-of-destination", Link.class);
        counter = TypedKeyValueMap.serial(storage, "commit-summary", Counter.class);
        pending = TypedKeyValueMap.serial(storage, "commit-summary", PendingList.class);
    }

    Optional<CommitEntry> find(String id) {
        return commits.get(id);
    }

    Stream<CommitEntry> all() {
        return commits.all();
    }

    long lastNumber() {
        return counter.get(COUNTER).map(Counter::last).orElse(0L);
    }

    Stream<CommitEntry> ofStep(String step) {
        return listed(byStep.of(home.id()).of(step), 0);
    }

    Stream<CommitEntry> ofRun(String run) {
        return listed(byRun.of(home.id()).of(run), 0);
    }

    Stream<CommitEntry> ofCursor(String cursor, long after) {
        return listed(byCursor.of(cursor), after);
    }

    Stream<CommitEntry> ofDestination(String destination, long after) {
        return listed(byDestination.of(destination), after);
    }

    /** The commits that are open or may have left files behind, oldest first. */
    List<Pending> pendingCleanup() {
        return pending.get(PENDING).map(PendingList::commits).orElse(List.of());
    }

    /** Stores a commit of this home as the newest, pending cleanup. */
    void add(CommitRecord commit) {
        find(commit.id()).ifPresent(this::delete);
        long number = lastNumber() + 1;
        counter.put(COUNTER, new Counter(number));
        CommitEntry entry = new CommitEntry(
                home.obtainId(),
                commit.id(),
                number,
                commit.state(),
                commit.run(),
                commit.node(),
                commit.step(),
                commit.pass(),
                commit.destination(),
                commit.cursor(),
                commit.rows(),
                commit.detail(),
                Optional.empty(),
                Optional.empty());
        save(entry);
        indexes(entry).forEach(index -> index.put(TypedKeyValueMap.key(number), new Link(commit.id())));
        Pending added = new Pending(commit.id(), commit.destination(), commit.cursor());
        pending.put(
                PENDING,
                new PendingList(
                        Stream.concat(pendingBut(commit.id()), Stream.of(added)).toList()));
    }

    void save(CommitEntry entry) {
        commits.put(entry.id(), entry);
    }

    void cleanedUp(String id) {
        pending.put(PENDING, new PendingList(pendingBut(id).toList()));
    }

    void delete(CommitEntry entry) {
        indexes(entry).forEach(index -> index.delete(TypedKeyValueMap.key(entry.number())));
        commits.delete(entry.id());
    }

    CommitRecord read(CommitEntry entry) {
        return new CommitRecord(
                entry.id(),
                entry.state(),
                home.qualified(entry.run(), entry.home()),
                entry.node(),
                home.qualified(entry.step(), entry.home()),
                home.qualified(entry.pass(), entry.home()),
                entry.destination(),
                entry.cursor(),
                entry.rows(),
                entry.detail(),
                entry.reason());
    }

    private Stream<CommitEntry> listed(TypedKeyValueMap<Link> index, long after) {
        return index.after(TypedKeyValueMap.key(after)).flatMap(link -> find(link.id()).stream());
    }

    private List<TypedKeyValueMap<Link>> indexes(CommitEntry entry) {
        List<TypedKeyValueMap<Link>> indexes = new ArrayList<>();
        indexes.add(byStep.of(entry.home()).of(entry.step()));
        indexes.add(byDestination.of(entry.destination()));
        entry.cursor().map(byCursor::of).ifPresent(indexes::add);
        if (!entry.run().isEmpty()) {
            indexes.add(byRun.of(entry.home()).of(entry.run()));
        }
        return indexes;
    }

    private Stream<Pending> pendingBut(String id) {
        return pendingCleanup().stream().filter(commit -> !commit.id().equals(id));
    }

    record Pending(String id, String destination, Optional<String> cursor) {
        Resources resources() {
            return Resources.of(destination, cursor);
        }
    }

    record PendingList(List<Pending> commits) {}

    record Counter(long last) {}

    record Link(String id) {}

    /**
     * A commit as it is stored.
     *
     * @param home see {@link LadleHomeId}
     * @param number its place among all commits of the store
     * @param runGone tells the other homes of a shared store that the commit's own home has purged its run
     */
    record CommitEntry(
            String home,
            String id,
            long number,
            CommitState state,
            String run,
            String node,
            String step,
            String pass,
            String destination,
            Optional<String> cursor,
            long rows,
            String detail,
            Optional<String> reason,
            Optional<Boolean> runGone) {
        CommitEntry withState(CommitState next, Optional<String> why) {
            return with(next, rows, detail, why, runGone);
        }

        CommitEntry withDetail(long count, String json) {
            return with(state, count, json, reason, runGone);
        }

        CommitEntry withoutRun() {
            return with(state, rows, detail, reason, Optional.of(true));
        }

        private CommitEntry with(
                CommitState next, long count, String json, Optional<String> why, Optional<Boolean> gone) {
            return new CommitEntry(
                    home, id, number, next, run, node, step, pass, destination, cursor, count, json, why, gone);
        }
    }
}
