package dev.ladle.metastore.jobs;

import dev.ladle.metastore.storage.Namespace;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Cursors and their history. An import moves one only through {@link CommitStore#done}. */
public final class CursorStore {
    private static final Namespace CURSORS = new Namespace("cursor", true);

    private final Documents documents;
    private final LeaseStore leases;
    private final HomeIdentity home;
    private final Clock clock;
    private final EventLogs moves;
    private final CursorPages pages;

    CursorStore(Documents documents, LeaseStore leases, HomeIdentity home, Clock clock) {
        this.documents = documents;
        this.leases = leases;
        this.home = home;
        this.clock = clock;
        this.moves = new EventLogs(documents, new Namespace("cursor-move", true));
        this.pages = new CursorPages(documents, leases, clock);
    }

    public CursorPages pages() {
        return pages;
    }

    public Optional<StoredCursor> find(String name) {
        return documents.get(CURSORS, name).map(entry -> new StoredCursor(name, value(entry), entry.time("changed")));
    }

    /** In order. */
    public List<String> names() {
        return moves.newestOfEach().stream().map(move -> move.text("name")).toList();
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
        Instant now = clock.instant();
        documents.durably(() -> {
            leases.requireIdle(name);
            place(name, new CursorValue(Optional.of(lastValue), Optional.empty()));
            return true;
        });
        pages.forget(name, now);
    }

    /** Forgets where a cursor stands, and which rows it has delivered. Its history stays. */
    public void reset(String name) {
        Instant now = clock.instant();
        documents.durably(() -> {
            leases.requireIdle(name);
            place(name, new CursorValue(Optional.empty(), Optional.empty()));
            documents.delete(CURSORS, name);
            return true;
        });
        pages.forget(name, now);
    }

    /** Moves a cursor without a commit. */
    void place(String name, CursorValue value) {
        move(name, value, new Document());
    }

    /** Moves the cursor of a commit, given as its entry. */
    void advance(Document commit, CursorValue value) {
        move(
                commit.text("cursor"),
                value,
                HomeIdentity.signAs(commit, new Document())
                        .set("commit", commit.text("id"))
                        .set("run", commit.text("run"))
                        .set("destination", commit.text("destination"))
                        .set("rows", commit.number("rows")));
    }

    /** Forgets the moves before a time, but for each cursor's newest. Returns the commits that the others name. */
    Set<String> purge(Instant before) {
        pages.purge(before);
        List<String> names = names();
        names.forEach(name -> moves.cutAll(name, 1, move -> move.time("changed").isBefore(before)));
        return names.stream()
                .flatMap(moves::all)
                .flatMap(move -> move.optional("commit").stream())
                .collect(Collectors.toSet());
    }

    /** Leaves a cursor only its newest move. A whole history could be too much for one transaction. */
    void forgetHistory(String name) {
        moves.cutAll(name, 1, any -> true);
    }

    void delete(String name) {
        moves.cutAll(name, 0, any -> true);
        documents.delete(CURSORS, name);
    }

    Document write(CursorValue value) {
        return new Document()
                .set("lastValue", value.lastValue())
                .set("state", value.state())
                .set("changed", clock.instant());
    }

    static CursorValue value(Document entry) {
        return new CursorValue(entry.optional("lastValue"), entry.optional("state"));
    }

    private void move(String name, CursorValue value, Document move) {
        Document cursor = write(value);
        documents.put(CURSORS, name, cursor);
        moves.add(
                name,
                move.set("name", name).set("lastValue", value.lastValue()).set("changed", cursor.time("changed")));
    }

    private CursorMove read(Document move) {
        return new CursorMove(
                move.text("name"),
                move.optional("lastValue"),
                move.time("changed"),
                move.optional("commit"),
                Optional.of(home.qualified(move, "run")).filter(run -> !run.isEmpty()),
                move.optional("destination"),
                move.number("rows"));
    }
}
