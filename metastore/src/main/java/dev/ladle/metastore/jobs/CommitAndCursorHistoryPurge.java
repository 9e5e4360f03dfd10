package dev.ladle.metastore.jobs;

import dev.ladle.metastore.jobs.IndexedCommitRecords.CommitEntry;
import dev.ladle.metastore.jobs.IndexedCommitRecords.Pending;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Deletes old cursor moves, and the commits that no recovery or rerun can need. It works in short transactions beside
 * running imports. That is safe because a commit that is cleaned up and whose run is gone never becomes needed again.
 */
record CommitAndCursorHistoryPurge(
        KeyValueStorage storage, IndexedCommitRecords entries, IncrementalCursorStore cursors, LadleHomeId home) {

    /** Few enough that a transaction ends before another writer gets in its way. */
    private static final int BATCH = 20;

    void run(Instant before) {
        // In this order, so that whatever begins or ends meanwhile is kept.
        long last = entries.lastNumber();
        Set<String> pending = entries.pendingCleanup().stream().map(Pending::id).collect(Collectors.toSet());
        Set<String> runs = home.runs();
        List<Commit> commits = entries.all()
                .filter(entry -> entry.number() <= last)
                .map(entry -> summary(entry, pending, runs))
                .sorted(Comparator.comparingLong(Commit::number))
                .toList();
        Set<String> moved = cursors.purge(before);
        Set<String> newest = newestOfEachWriter(commits);
        Set<String> named = new HashSet<>(moved);
        named.addAll(newest);

        // A cursor's next run reads the detail of its last move to the same destination.
        List<Commit> obsolete = obsolete(commits).stream()
                .filter(commit -> !moved.contains(commit.id()) || !newest.contains(commit.id()))
                .toList();
        change(obsolete.stream().filter(commit -> !named.contains(commit.id())).toList(), entries::delete);
        change(
                obsolete.stream()
                        .filter(commit -> named.contains(commit.id()) && commit.detailed())
                        .toList(),
                entry -> entries.save(entry.withDetail(entry.rows(), "")));
        change(commits.stream().filter(Commit::newlyOrphaned).toList(), entry -> entries.save(entry.withoutRun()));
    }

    private Commit summary(CommitEntry entry, Set<String> pending, Set<String> runs) {
        boolean hadRun = !entry.run().isEmpty() && !entry.runGone().orElse(false);
        boolean hasRun = entry.home().equals(home.id()) ? runs.contains(entry.run()) : hadRun;
        return new Commit(
                entry.id(),
                entry.number(),
                entry.state() == CommitState.DONE,
                new Writer(entry.destination(), entry.cursor()),
                !entry.detail().isEmpty(),
                hasRun || pending.contains(entry.id()),
                home.shares() && hadRun && !hasRun);
    }

    /** A commit that a hidden record names must stay known, or it would look like one that a restore has lost. */
    private static Set<String> newestOfEachWriter(List<Commit> oldestFirst) {
        Map<Writer, String> newest = new HashMap<>();
        oldestFirst.stream().filter(Commit::done).forEach(commit -> newest.put(commit.writer(), commit.id()));
        return Set.copyOf(newest.values());
    }

    /** A rerun consults all that followed its own commit to the same destination or with the same cursor. */
    private static List<Commit> obsolete(List<Commit> oldestFirst) {
        Set<String> consulted = new HashSet<>();
        List<Commit> obsolete = new ArrayList<>();
        for (Commit commit : oldestFirst) {
            Writer writer = commit.writer();
            if (commit.live()) {
                consulted.add(writer.destination());
                writer.cursor().ifPresent(consulted::add);
            } else if (!consulted.contains(writer.destination())
                    && writer.cursor().filter(consulted::contains).isEmpty()) {
                obsolete.add(commit);
            }
        }
        return obsolete;
    }

    /** Skips a commit that has been deleted or stored anew since it was read. */
    private void change(List<Commit> commits, Consumer<CommitEntry> change) {
        for (int from = 0; from < commits.size(); from += BATCH) {
            List<Commit> batch = commits.subList(from, Math.min(from + BATCH, commits.size()));
            storage.update(() -> batch.forEach(commit -> entries.find(commit.id())
                    .filter(entry -> entry.number() == commit.number())
                    .ifPresent(change)));
        }
    }

    private record Writer(String destination, Optional<String> cursor) {}

    /** What the purge needs of a commit, without its large detail. It is live while it is pending cleanup or its run is stored. */
    private record Commit(
            String id,
            long number,
            boolean done,
            Writer writer,
            boolean detailed,
            boolean live,
            boolean newlyOrphaned) {}
}
