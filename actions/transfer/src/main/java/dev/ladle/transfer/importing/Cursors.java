package dev.ladle.transfer.importing;

import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.commit.StoredCursor;
import dev.ladle.transfer.cursor.CheckColumn;
import dev.ladle.transfer.cursor.Cursor;
import dev.ladle.transfer.cursor.Cut;
import dev.ladle.transfer.cursor.Fingerprinter;
import dev.ladle.transfer.cursor.Ranges;
import dev.ladle.transfer.cursor.Start;
import dev.ladle.transfer.source.Source;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.Site;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;

/** Applies the rules on whose cursor an import uses, and where that stands. */
final class Cursors {
    private final Route route;
    private final Journal journal;
    private final Site site;

    Cursors(ImportPlan plan, Journal journal, Site site) {
        this(Route.of(plan), journal, site);
    }

    Cursors(Route route, Journal journal, Site site) {
        this.route = route;
        this.journal = journal;
        this.site = site;
    }

    /** The name under which the import's cursor is kept, if it is. */
    Optional<String> name() {
        Tracking tracking = route.incremental().map(Incremental::tracking).orElseGet(Tracking.None::new);
        if (tracking instanceof Tracking.Saved saved) {
            return Optional.of(saved.cursor());
        }
        if (tracking instanceof Tracking.Inline) {
            String key = String.join("\0", route.connection().address(), subject(), route.destination());
            return Optional.of("inline/" + route.source().table().orElse("query") + "/" + Fingerprinter.of(key));
        }
        return Optional.empty();
    }

    /** What its hidden records are filed under. A directory keeps them when it is moved or called by another name. */
    Optional<String> recordKey() {
        return inline() ? Optional.of(route.connection().address() + "\0" + subject()) : name();
    }

    /** Stands for what is read, without showing a query's text. */
    String subject() {
        return Fingerprinter.of(String.join(
                "\0",
                route.connection().schema().orElse(""),
                route.source().table().orElse(""),
                route.source().query().orElse("").strip().replaceAll("\\s+", " "),
                route.source().where().orElse("").strip().replaceAll("\\s+", " "),
                route.incremental().map(Incremental::checkColumn).orElse("").toLowerCase(Locale.ROOT)));
    }

    boolean inline() {
        return route.incremental()
                .filter(given -> given.tracking() instanceof Tracking.Inline)
                .isPresent();
    }

    /** This import's last record in the destination. Another job that once had its name does not count. */
    Optional<HiddenRecord> recordIn(HiddenRecords records) throws IOException {
        return records.newestOf(recordKey()).filter(record -> record.subject().equals(subject()));
    }

    /** The cursor as the journal has it, unless a person has set it. */
    Optional<Cursor> stored() {
        return name().flatMap(name ->
                journal.cursor(name).flatMap(StoredCursor::state).map(json -> Cursor.read(json, name)));
    }

    static StoredCursor toStore(Cursor cursor) {
        return new StoredCursor(cursor.lastValue(), Optional.of(Json.write(cursor)));
    }

    /** The cursor of a record that the journal has forgotten, unless the journal's own is further on. */
    Optional<StoredCursor> toAdopt(HiddenRecord record) {
        Optional<String> known = name().flatMap(journal::cursor).flatMap(StoredCursor::lastValue);
        Optional<Cursor> ahead = record.cursor()
                .filter(cursor ->
                        known.isEmpty() || !cursor.column().start(known.get()).above(cursor.position()));
        ahead.ifPresent(cursor -> site.warn("The metastore does not know commit " + record.commit() + " in "
                + route.destination() + ", as if it were restored from a backup. The cursor goes on from"
                + " that commit's last value, " + cursor.lastValue().orElse("none") + "."));
        return ahead.map(Cursors::toStore);
    }

    CheckColumn checkColumn(Source source) {
        Incremental given = route.incremental().orElseThrow();
        return CheckColumn.of(
                source.column(given.checkColumn()),
                given.mode() == Incremental.Mode.LAST_MODIFIED,
                source.lastValueZone(
                        given.checkColumn(), route.connection().sessionZone().orElse(route.zone())));
    }

    Start start(CheckColumn check, Optional<HiddenRecord> record) {
        boolean seeded = route.incremental().flatMap(Incremental::lastValue).isPresent();
        return start(
                check, kept(check, record), record, inline() && seeded ? Start.Keeping.UNTRIED : Start.Keeping.LASTING);
    }

    /** For a destination that keeps no hidden record, so that the journal alone knows the cursor. */
    Start startByJournal(CheckColumn check) {
        Optional<Cursor> kept = setByHand(check, route.incremental().flatMap(Incremental::lastValue))
                .or(this::stored);
        kept.ifPresent(found -> check.requireScaleOf(found.column(), name().orElseThrow()));
        return start(check, kept, Optional.empty(), Start.Keeping.LASTING);
    }

    private Start start(
            CheckColumn check, Optional<Cursor> kept, Optional<HiddenRecord> record, Start.Keeping keeping) {
        Incremental given = route.incremental().orElseThrow();
        boolean merged = route.merged();
        Optional<Cursor> printedIt = record.flatMap(HiddenRecord::cursor).filter(this::stoppedAtLastValue);
        // A last value means what it meant to the run that printed it, even if the time zone has changed since.
        CheckColumn asPrinted = printedIt
                .map(former -> new CheckColumn(
                        check.name(),
                        check.scale(),
                        check.byClock(),
                        former.column().zone()))
                .orElse(check);
        if (kept.isEmpty()) {
            Cursor cursor = Cursor.startingAt(check, seed(asPrinted), given.lastValue())
                    .knowing(printedIt.flatMap(Cursor::nulls));
            return new Start(cursor, cursor.unread(), name().isPresent() ? keeping : Start.Keeping.NONE, merged);
        }
        Cursor cursor = kept.get().nulls().isPresent() ? kept.get() : withNullsOf(record, kept.get());
        boolean redirected = given.tracking() instanceof Tracking.Saved saved
                ? saved.overridden()
                : !cursor.seed().equals(given.lastValue());
        if (!redirected) {
            return new Start(cursor, cursor.unread(), Start.Keeping.LASTING, merged);
        }
        // A last value that moves on by the calendar does not know of the rows that were held back.
        Cut seed = cursor.heldBack() ? seed(asPrinted).min(cursor.position()) : seed(asPrinted);
        Ranges covered =
                record.filter(found -> !merged).map(HiddenRecord::covered).orElse(Ranges.NONE);
        Ranges wanted = Ranges.above(seed)
                .minus(covered.intersect(Ranges.below(cursor.position())))
                .union(cursor.holes());
        return new Start(
                inline() ? cursor.reseeded(given.lastValue(), seed) : cursor, wanted, Start.Keeping.LASTING, merged);
    }

    /** A person who sets a last value says nothing of the rows that have none, unless it is the very beginning. */
    private static Cursor withNullsOf(Optional<HiddenRecord> record, Cursor set) {
        return set.knowing(record.flatMap(HiddenRecord::cursor)
                .flatMap(Cursor::nulls)
                .filter(rows -> rows.listed() && !set.column().isBeginning(set.position())));
    }

    Cut seed(CheckColumn check) {
        return route.incremental()
                .flatMap(Incremental::lastValue)
                .map(check::start)
                .orElse(Cut.LOWEST);
    }

    private Optional<Cursor> kept(CheckColumn check, Optional<HiddenRecord> record) {
        Optional<Cursor> beside = record.flatMap(HiddenRecord::cursor);
        if (name().isEmpty() || (inline() && beside.isEmpty())) {
            return Optional.empty();
        }
        Optional<Cursor> set = setByHand(check, beside.flatMap(Cursor::seed));
        if (set.isPresent()) {
            return set;
        }
        // An inline cursor describes its directory, which may itself have come back from a backup.
        Optional<Cursor> cursor = inline() ? beside : stored().or(() -> beside.filter(this::stoppedAtLastValue));
        cursor.ifPresent(found -> check.requireScaleOf(found.column(), name().orElseThrow()));
        return cursor;
    }

    private Optional<Cursor> setByHand(CheckColumn check, Optional<String> seed) {
        return name().flatMap(journal::cursor)
                .filter(stored -> stored.state().isEmpty())
                .map(stored ->
                        Cursor.startingAt(check, check.start(stored.lastValue().orElseThrow()), seed));
    }

    /** A job that is made again with the last value that it showed goes on with its ties and gaps. */
    private boolean stoppedAtLastValue(Cursor former) {
        return former.lastValue().isPresent()
                && former.lastValue().equals(route.incremental().flatMap(Incremental::lastValue));
    }
}
