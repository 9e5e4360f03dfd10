package dev.ladle.transfer.commit;

import dev.ladle.transfer.commit.Commit.State;
import dev.ladle.transfer.cursor.index.IndexPageStore;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** A journal for tests with one writer at a time. */
public final class MemoryJournal implements Journal {
    private final Author author;
    private final Contents contents;

    public MemoryJournal() {
        this(Author.command(), new Contents());
    }

    private MemoryJournal(Author author, Contents contents) {
        this.author = author;
        this.contents = contents;
    }

    /** The same journal as another author sees it. */
    public MemoryJournal as(Author other) {
        return new MemoryJournal(other, contents);
    }

    public List<Commit> commits() {
        return List.copyOf(contents.commits.values());
    }

    @Override
    public Author author() {
        return author;
    }

    @Override
    public Lease lease(String destination, Optional<String> cursor) {
        return new MemoryLease(destination, cursor);
    }

    @Override
    public Optional<Lease> leaseIfFree(String destination, Optional<String> cursor) {
        return Optional.of(lease(destination, cursor));
    }

    @Override
    public Optional<Commit> find(String id) {
        return Optional.ofNullable(contents.commits.get(id));
    }

    @Override
    public Optional<Commit> lastOfStep(String destination, Optional<String> cursor) {
        return commits().stream()
                .filter(commit ->
                        commit.state() == State.DONE && commit.author().step().equals(author.step()))
                .filter(commit -> commit.cursor().equals(cursor))
                .filter(commit -> cursor.isPresent() || commit.destination().equals(destination))
                .reduce((older, newer) -> newer);
    }

    @Override
    public List<Commit> ofRun() {
        return commits().stream()
                .filter(commit -> commit.state() == State.DONE && !author.run().isEmpty())
                .filter(commit -> commit.author().run().equals(author.run()))
                .toList();
    }

    @Override
    public List<Commit> after(Commit commit) {
        return commits().stream()
                .dropWhile(other -> !other.id().equals(commit.id()))
                .skip(1)
                .filter(other -> other.state() == State.DONE && other.cursor().equals(commit.cursor()))
                .toList();
    }

    @Override
    public List<Commit> following(Commit commit) {
        return commits().stream()
                .dropWhile(other -> !other.id().equals(commit.id()))
                .filter(other -> other.destination().equals(commit.destination())
                        && !other.author().step().equals(commit.author().step()))
                .toList();
    }

    @Override
    public List<Commit> untidyBelow(String directory) {
        return commits().stream()
                .filter(commit -> !contents.tidied.contains(commit.id()))
                .filter(commit -> commit.destination().startsWith(directory))
                .toList();
    }

    @Override
    public Optional<StoredCursor> cursor(String name) {
        return Optional.ofNullable(contents.cursors.get(name));
    }

    @Override
    public List<Move> lastMoves(String prefix) {
        throw new UnsupportedOperationException("Incremental imports are tested with the real journal");
    }

    @Override
    public List<Move> moves(String cursor) {
        throw new UnsupportedOperationException("Incremental imports are tested with the real journal");
    }

    private static final class Contents {
        final Map<String, Commit> commits = new LinkedHashMap<>();
        final Map<String, StoredCursor> intendedCursors = new HashMap<>();
        final Map<String, StoredCursor> cursors = new HashMap<>();
        final Set<String> tidied = new HashSet<>();
    }

    private final class MemoryLease implements Lease {
        private final String destination;
        private final Optional<String> cursor;

        MemoryLease(String destination, Optional<String> cursor) {
            this.destination = destination;
            this.cursor = cursor;
        }

        @Override
        public List<Commit> untidy() {
            return untidyBelow("").stream()
                    .filter(commit -> commit.destination().equals(destination)
                            || (cursor.isPresent() && commit.cursor().equals(cursor)))
                    .toList();
        }

        @Override
        public Commit begin() {
            Commit commit = new Commit(UUID.randomUUID().toString(), State.BEGUN, author, destination, cursor, 0, "");
            contents.commits.put(commit.id(), commit);
            return commit;
        }

        @Override
        public void intend(String id, long rows, String detail, Optional<StoredCursor> next) {
            adopt(new Commit(id, State.INTENDED, author, destination, cursor, rows, detail), next);
        }

        @Override
        public void note(String id, String detail) {
            adopt(new Commit(id, State.BEGUN, author, destination, cursor, 0, detail), Optional.empty());
        }

        @Override
        public void done(String id) {
            Commit commit = move(id, State.DONE);
            Optional.ofNullable(contents.intendedCursors.remove(id))
                    .ifPresent(next -> contents.cursors.put(commit.cursor().orElseThrow(), next));
        }

        @Override
        public void failed(String id) {
            move(id, State.FAILED);
        }

        @Override
        public void unknown(String id, String reason) {
            move(id, State.UNKNOWN);
        }

        @Override
        public void tidied(String id) {
            contents.tidied.add(id);
        }

        @Override
        public void adopt(Commit commit, Optional<StoredCursor> next) {
            contents.commits.put(commit.id(), commit);
            next.ifPresent(value -> contents.intendedCursors.put(commit.id(), value));
        }

        @Override
        public IndexPageStore pages(String epoch, boolean savedJob) {
            throw new UnsupportedOperationException("Incremental imports are tested with the real journal");
        }

        @Override
        public void renew() {}

        @Override
        public void close() {}

        private Commit move(String id, State state) {
            return contents.commits.compute(
                    id,
                    (key, old) -> new Commit(
                            id, state, old.author(), old.destination(), old.cursor(), old.rows(), old.detail()));
        }
    }
}
