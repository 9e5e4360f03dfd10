package dev.ladle.metastore.jobs;

import dev.ladle.metastore.jobs.IndexedCommitRecords.CommitEntry;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Cursors and their history. An import moves one only through {@link CommitStore#done}. */
public final class IncrementalCursorStore {

    private final KeyValueStorage storage;
    private final TypedKeyValueMap<CursorEntry> cursors;
    private final LeaseStore leases;
    private final LadleHomeId home;
    private final Clock clock;
    private final KeyedEventLogStore<Move> moves;
    private final CursorPageStore pages;

    IncrementalCursorStore(KeyValueStorage storage, LeaseStore leases, LadleHomeId home, Clock clock) {
        this.storage = storage;
        this.cursors = TypedKeyValueMap.serial(storage, "cursor", CursorEntry.class);
        this.leases = leases;
        this.home = home;
        this.clock = clock;
        this.moves = new KeyedEventLogStore<>(TypedKeyValueMap.serial(storage, "cursor-move", Move.class));
        this.pages = new CursorPageStore(storage, leases, clock);
    }

    public CursorPageStore pages() {
        return pages;
    }

    public Optional<NamedIncrementalCursor> find(String name) {
        return cursors.get(name).map(entry -> new NamedIncrementalCursor(name, entry.value(), entry.changed()));
    }

    /** In order. */
    public List<String> names() {
        return moves.newestOfEach().stream().map(Move::name).toList();
    }

    /** The newest move of each cursor, in order of name. */
    public List<CursorMove> all() {
        return moves.newestOfEach().stream().map(this::read).toList();
    }

    /** Newest first. */
    public List<CursorMove> history(String name, int limit) {
        return moves.newest(name, limit).stream().map(this::read).toList();
    }

    /** Puts a cursor where a person says, up or down, and forgets which rows it has delivered. */
    public void set(String name, String lastValue) {
        override(name, Optional.of(lastValue));
    }

    /** Forgets where a cursor stands, and which rows it has delivered. Its history stays. */
    public void reset(String name) {
        override(name, Optional.empty());
    }

    private void override(String name, Optional<String> lastValue) {
        Instant now = clock.instant();
        storage.update(() -> {
            leases.requireIdle(name);
            place(name, new CursorValue(lastValue, Optional.empty()));
            if (lastValue.isEmpty()) {
                cursors.delete(name);
            }
        });
        pages.forget(name, now);
    }

    /** Moves a cursor without a commit. */
    void place(String name, CursorValue value) {
        move(name, value, Optional.empty());
    }

    /** Moves the cursor of a commit. */
    void advance(CommitEntry commit, CursorValue value) {
        move(commit.cursor().orElseThrow(), value, Optional.of(commit));
    }

    /** Deletes the moves before a time, except each cursor's newest. Returns the commits of the remaining moves. */
    Set<String> purge(Instant before) {
        pages.purge(before);
        List<String> names = names();
        names.forEach(name -> moves.cutAll(name, 1, move -> move.changed().isBefore(before)));
        return names.stream()
                .flatMap(moves::all)
                .flatMap(move -> move.commit().stream())
                .collect(Collectors.toSet());
    }

    /** Leaves a cursor only its newest move. A whole history could be too much for one transaction. */
    void forgetHistory(String name) {
        moves.cutAll(name, 1, any -> true);
    }

    void delete(String name) {
        moves.cutAll(name, 0, any -> true);
        cursors.delete(name);
    }

    CursorEntry entry(CursorValue value) {
        return new CursorEntry(value.lastValue(), value.state(), clock.instant());
    }

    private void move(String name, CursorValue value, Optional<CommitEntry> commit) {
        CursorEntry cursor = entry(value);
        cursors.put(name, cursor);
        // A commit without rows or intent has only moved the cursor, as when a job's tables have their own cursors.
        Optional<CommitEntry> writing =
                commit.filter(entry -> entry.rows() > 0 || !entry.detail().isEmpty());
        moves.add(
                name,
                new Move(
                        name,
                        value.lastValue(),
                        cursor.changed(),
                        commit.map(CommitEntry::home),
                        commit.map(CommitEntry::id),
                        commit.map(CommitEntry::run),
                        writing.map(CommitEntry::destination),
                        commit.map(CommitEntry::rows)));
    }

    private CursorMove read(Move move) {
        Optional<String> run = move.run()
                .filter(id -> !id.isEmpty())
                .map(id -> home.qualified(id, move.home().orElse("")));
        return new CursorMove(
                move.name(),
                move.lastValue(),
                move.changed(),
                move.commit(),
                run,
                move.destination(),
                move.rows().orElse(0L));
    }

    record CursorEntry(Optional<String> lastValue, Optional<String> state, Instant changed) {
        CursorValue value() {
            return new CursorValue(lastValue, state);
        }
    }

    /** The components from {@code home} on are absent if no commit moved the cursor. */
    private record Move(
            String name,
            Optional<String> lastValue,
            Instant changed,
            Optional<String> home,
            Optional<String> commit,
            Optional<String> run,
            Optional<String> destination,
            Optional<Long> rows) {}
}
