package dev.ladle.metastore.jobs;

import dev.ladle.metastore.storage.Namespace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The entries of commits, and the indexes that lead to them. A commit's number gives its place among all others. Make
 * changes inside a transaction.
 */
record CommitEntries(Documents documents, HomeIdentity home) {
    private static final Namespace COMMITS = new Namespace("commit", true);
    private static final Namespace OF_STEP = new Namespace("commit-of-step", true);
    private static final Namespace OF_RUN = new Namespace("commit-of-run", true);
    private static final Namespace OF_CURSOR = new Namespace("commit-of-cursor", true);
    private static final Namespace OF_DESTINATION = new Namespace("commit-of-destination", true);
    private static final Namespace SUMMARY = new Namespace("commit-summary", true);
    private static final String COUNTER = "counter";

    /** One entry lists them all: a shelf of them would be mostly deleted entries, which Cassandra reads slowly. */
    private static final String UNTIDY = "untidy";

    Optional<Document> find(String id) {
        return documents.get(COMMITS, id);
    }

    Stream<Document> all() {
        return documents.all(COMMITS);
    }

    long lastNumber() {
        return documents.get(SUMMARY, COUNTER).map(last -> last.number("last")).orElse(0L);
    }

    Stream<Document> ofStep(String step) {
        return listed(OF_STEP.of(home.id()).of(step), 0);
    }

    Stream<Document> ofRun(String run) {
        return listed(OF_RUN.of(home.id()).of(run), 0);
    }

    Stream<Document> ofCursor(String cursor, long after) {
        return listed(OF_CURSOR.of(cursor), after);
    }

    Stream<Document> ofDestination(String destination, long after) {
        return listed(OF_DESTINATION.of(destination), after);
    }

    /** Oldest first. */
    List<Untidy> untidy() {
        return documents.get(SUMMARY, UNTIDY).stream()
                .flatMap(summary -> summary.documents("commits").stream())
                .map(one -> new Untidy(one.text("id"), one.text("destination"), one.optional("cursor")))
                .toList();
    }

    /** Enters a commit of this home as the newest, and as untidy. */
    void add(CommitRecord commit) {
        find(commit.id()).ifPresent(this::delete);
        long number = lastNumber() + 1;
        documents.put(SUMMARY, COUNTER, new Document().set("last", number));
        Document entry = home.sign(new Document())
                .set("id", commit.id())
                .set("number", number)
                .set("state", commit.state().name())
                .set("run", commit.run())
                .set("node", commit.node())
                .set("step", commit.step())
                .set("pass", commit.pass())
                .set("destination", commit.destination())
                .set("cursor", commit.cursor())
                .set("rows", commit.rows())
                .set("detail", commit.detail());
        save(entry);
        indexes(entry)
                .forEach(index -> documents.put(index, Documents.key(number), new Document().set("id", commit.id())));
        saveUntidy(Stream.concat(
                untidyBut(commit.id()), Stream.of(new Untidy(commit.id(), commit.destination(), commit.cursor()))));
    }

    void save(Document entry) {
        documents.put(COMMITS, entry.text("id"), entry);
    }

    void tidied(String id) {
        saveUntidy(untidyBut(id));
    }

    void delete(Document entry) {
        indexes(entry).forEach(index -> documents.delete(index, Documents.key(entry.number("number"))));
        documents.delete(COMMITS, entry.text("id"));
    }

    CommitRecord read(Document entry) {
        return new CommitRecord(
                entry.text("id"),
                state(entry),
                home.qualified(entry, "run"),
                entry.text("node"),
                home.qualified(entry, "step"),
                home.qualified(entry, "pass"),
                entry.text("destination"),
                entry.optional("cursor"),
                entry.number("rows"),
                entry.text("detail"),
                entry.optional("reason"));
    }

    static CommitState state(Document entry) {
        return CommitState.valueOf(entry.text("state"));
    }

    private Stream<Document> listed(Namespace index, long after) {
        return documents.after(index, Documents.key(after)).flatMap(line -> find(line.text("id")).stream());
    }

    private static List<Namespace> indexes(Document entry) {
        String owner = HomeIdentity.of(entry);
        List<Namespace> indexes = new ArrayList<>();
        indexes.add(OF_STEP.of(owner).of(entry.text("step")));
        indexes.add(OF_DESTINATION.of(entry.text("destination")));
        entry.optional("cursor").map(OF_CURSOR::of).ifPresent(indexes::add);
        if (!entry.text("run").isEmpty()) {
            indexes.add(OF_RUN.of(owner).of(entry.text("run")));
        }
        return indexes;
    }

    private Stream<Untidy> untidyBut(String id) {
        return untidy().stream().filter(commit -> !commit.id().equals(id));
    }

    private void saveUntidy(Stream<Untidy> commits) {
        List<Document> listed = commits.map(commit -> new Document()
                        .set("id", commit.id())
                        .set("destination", commit.destination())
                        .set("cursor", commit.cursor()))
                .toList();
        documents.put(SUMMARY, UNTIDY, new Document().setDocuments("commits", listed));
    }

    /** A commit that is open or may have left files behind. */
    record Untidy(String id, String destination, Optional<String> cursor) {
        LeasedResources resources() {
            return LeasedResources.of(destination, cursor);
        }
    }
}
