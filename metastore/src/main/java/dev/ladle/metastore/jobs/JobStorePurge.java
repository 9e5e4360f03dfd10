package dev.ladle.metastore.jobs;

import dev.ladle.metastore.jobs.CommitEntries.Untidy;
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
 * Deletes old moves of cursors, and what no recovery or rerun can need of the commits. It works in short transactions
 * beside running imports. That is safe because a commit that is tidy and whose run is gone stays so.
 */
record JobStorePurge(Documents documents, CommitEntries entries, CursorStore cursors, HomeIdentity home) {
    /** Tells the other homes of a shared store that a commit's own has purged its run. */
    private static final String RUN_GONE = "runGone";

    /** Few enough that a transaction ends before another writer gets in its way. */
    private static final int BATCH = 20;

    void run(Instant before) {
        // In this order, so that whatever begins or ends meanwhile is kept.
        long last = entries.lastNumber();
        Set<String> untidy = entries.untidy().stream().map(Untidy::id).collect(Collectors.toSet());
        Set<String> runs = home.runs();
        List<Commit> commits = entries.all()
                .filter(entry -> entry.number("number") <= last)
                .map(entry -> summary(entry, untidy, runs))
                .sorted(Comparator.comparingLong(Commit::number))
                .toList();
        Set<String> named = new HashSet<>(cursors.purge(before));
        named.addAll(newestOfEachWriter(commits));

        List<Commit> spent = spent(commits);
        change(spent.stream().filter(commit -> !named.contains(commit.id())).toList(), entries::delete);
        change(
                spent.stream()
                        .filter(commit -> named.contains(commit.id()) && commit.detailed())
                        .toList(),
                entry -> entries.save(entry.set("detail", "")));
        change(
                commits.stream().filter(Commit::newlyOrphaned).toList(),
                entry -> entries.save(entry.set(RUN_GONE, true)));
    }

    private Commit summary(Document entry, Set<String> untidy, Set<String> runs) {
        boolean hadRun = !entry.text("run").isEmpty() && !entry.flag(RUN_GONE);
        boolean hasRun = home.signed(entry) ? runs.contains(entry.text("run")) : hadRun;
        return new Commit(
                entry.text("id"),
                entry.number("number"),
                CommitEntries.state(entry) == CommitState.DONE,
                new Writer(entry.text("destination"), entry.optional("cursor")),
                !entry.text("detail").isEmpty(),
                hasRun || untidy.contains(entry.text("id")),
                home.shares() && hadRun && !hasRun);
    }

    /** A commit that a hidden record names must stay known, or it would look like one that a restore has lost. */
    private static Set<String> newestOfEachWriter(List<Commit> oldestFirst) {
        Map<Writer, String> newest = new HashMap<>();
        oldestFirst.stream().filter(Commit::done).forEach(commit -> newest.put(commit.writer(), commit.id()));
        return Set.copyOf(newest.values());
    }

    /** A rerun consults all that followed its own commit to the same destination or with the same cursor. */
    private static List<Commit> spent(List<Commit> oldestFirst) {
        Set<String> consulted = new HashSet<>();
        List<Commit> spent = new ArrayList<>();
        for (Commit commit : oldestFirst) {
            Writer writer = commit.writer();
            if (commit.live()) {
                consulted.add(writer.destination());
                writer.cursor().ifPresent(consulted::add);
            } else if (!consulted.contains(writer.destination())
                    && writer.cursor().filter(consulted::contains).isEmpty()) {
                spent.add(commit);
            }
        }
        return spent;
    }

    /** Passes over a commit that has been deleted or entered anew since it was read. */
    private void change(List<Commit> commits, Consumer<Document> change) {
        for (int from = 0; from < commits.size(); from += BATCH) {
            List<Commit> batch = commits.subList(from, Math.min(from + BATCH, commits.size()));
            documents.update(() -> batch.forEach(commit -> entries.find(commit.id())
                    .filter(entry -> entry.number("number") == commit.number())
                    .ifPresent(change)));
        }
    }

    private record Writer(String destination, Optional<String> cursor) {}

    /** A commit is live while it is untidy or its run is stored. */
    private record Commit(
            String id,
            long number,
            boolean done,
            Writer writer,
            boolean detailed,
            boolean live,
            boolean newlyOrphaned) {}
}
