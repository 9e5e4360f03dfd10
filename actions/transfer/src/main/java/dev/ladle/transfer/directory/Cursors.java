package dev.ladle.transfer.directory;

import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.commit.StoredCursor;
import dev.ladle.transfer.cursor.CheckColumn;
import dev.ladle.transfer.cursor.CursorContext;
import dev.ladle.transfer.cursor.CursorLimits;
import dev.ladle.transfer.cursor.CursorState;
import dev.ladle.transfer.cursor.Fingerprinter;
import dev.ladle.transfer.source.SourceSession;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Names the cursor of an import, and finds it in the journal and in the destination. */
final class Cursors {
    private final Route route;
    private final Journal journal;
    private final TransferContext site;

    Cursors(ImportPlan plan, Journal journal, TransferContext site) {
        this(Route.of(plan), journal, site);
    }

    Cursors(Route route, Journal journal, TransferContext site) {
        this.route = route;
        this.journal = journal;
        this.site = site;
    }

    /** The name under which the import's cursor is kept, if it is. */
    Optional<String> name() {
        if (route.tracking() instanceof CursorOwner.Saved saved) {
            return Optional.of(saved.cursor());
        }
        String key = String.join("\0", route.connection().address(), subject(), route.destination());
        return inline() ? Optional.of(inlinePrefix() + Fingerprinter.of(key)) : Optional.empty();
    }

    /** What its hidden records are filed under. A directory keeps them when it is moved or called by another name. */
    Optional<String> recordKey() {
        return inline() ? Optional.of(route.connection().address() + "\0" + subject()) : name();
    }

    /** See {@link CursorState#origin}. */
    String origin() {
        return Fingerprinter.of(route.connection().address() + "\0" + subject());
    }

    /** Stands for what is read, without showing a query's text. */
    String subject() {
        return Fingerprinter.of(String.join(
                "\0",
                route.connection().schema().orElse(""),
                route.source().table().orElse(""),
                route.source().query().orElse("").strip().replaceAll("\\s+", " "),
                route.source().where().orElse("").strip().replaceAll("\\s+", " "),
                route.incremental()
                        .map(IncrementalOptions::checkColumn)
                        .orElse("")
                        .toLowerCase(Locale.ROOT)));
    }

    /** Whether the cursor goes with the destination, as opposed to a saved job. */
    boolean inline() {
        return route.tracking() instanceof CursorOwner.Inline || route.tracking() instanceof CursorOwner.Bare;
    }

    /** This import's last record in the destination. Another job that once had its name does not count. */
    Optional<CommitManifest> recordIn(ManifestFiles records) throws IOException {
        return records.newestOf(recordKey()).filter(record -> record.subject().equals(subject()));
    }

    /** The cursor as the journal has it, unless a person has set it. */
    Optional<CursorState> stored() {
        return name().flatMap(this::stored);
    }

    /**
     * The cursors of imports like this one, from the newest back to those that stand at its last value. If some wrote to a
     * directory whose name differs from this one's only in its digits, the others belong to other pipelines.
     */
    Stream<CursorState> ofSameSeries() {
        List<Journal.Move> all = journal.lastMoves(inlinePrefix());
        List<Journal.Move> series = all.stream()
                .filter(move -> move.destination().filter(route::isOfSameSeries).isPresent())
                .toList();
        boolean onlyItself = series.stream().allMatch(move -> name().equals(Optional.of(move.cursor())));
        List<Journal.Move> candidates = Stream.concat(series.stream(), onlyItself ? all.stream() : Stream.empty())
                .distinct()
                .toList();
        int oldest = candidates.stream().map(Journal.Move::lastValue).toList().lastIndexOf(route.lastValue());
        return candidates.stream()
                .limit(oldest + 1L)
                .flatMap(move -> stored(move.cursor()).stream())
                .filter(cursor -> cursor.origin().equals(origin()));
    }

    /** The last value to which a person has set the cursor since its last run. */
    Optional<String> setByHand() {
        return name().flatMap(journal::cursor)
                .filter(stored -> stored.state().isEmpty())
                .flatMap(StoredCursor::lastValue);
    }

    static StoredCursor toStore(CursorState cursor) {
        return new StoredCursor(cursor.lastValue(), Optional.of(Json.write(cursor)));
    }

    /** The cursor of a record that the journal has forgotten, unless the journal's own is further on. */
    Optional<StoredCursor> toAdopt(CommitManifest record) {
        Optional<String> known = name().flatMap(journal::cursor).flatMap(StoredCursor::lastValue);
        Optional<CursorState> ahead = record.readCursor()
                .filter(cursor ->
                        known.isEmpty() || !cursor.column().start(known.get()).above(cursor.position()));
        ahead.ifPresent(cursor -> site.warn("The metastore does not know commit " + record.commit() + " in "
                + route.destination() + ", as if it were restored from a backup. The cursor goes on from"
                + " that commit's last value, " + cursor.lastValue().orElse("none") + "."));
        return ahead.map(Cursors::toStore);
    }

    CursorContext context(SourceSession source, CursorLimits limits, Lease lease) {
        IncrementalOptions given = route.incremental().orElseThrow();
        CheckColumn check = CheckColumn.of(
                source.column(given.checkColumn()),
                given.mode() == IncrementalOptions.Mode.LAST_MODIFIED,
                source.lastValueZone(
                        given.checkColumn(), route.connection().sessionZone().orElse(route.zone())));
        return new CursorContext(
                source, check, route.mergeKeys(), limits, epoch -> lease.pages(epoch, !inline()), site.monitor());
    }

    Route route() {
        return route;
    }

    private String inlinePrefix() {
        return "inline/" + route.source().table().orElse("query") + "/";
    }

    private Optional<CursorState> stored(String name) {
        return journal.cursor(name).flatMap(StoredCursor::state).map(json -> CursorState.read(json, name));
    }
}
