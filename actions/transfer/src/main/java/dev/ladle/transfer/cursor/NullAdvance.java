package dev.ladle.transfer.cursor;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.source.Source;
import dev.ladle.transfer.work.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The part of an {@link Advance} that sees to it that each row with no check value is delivered once. */
final class NullAdvance {
    private static final String WAYS_OUT =
            " merge them with --merge-key, or leave them out with --where '%s IS NOT NULL'.";

    private final Source source;
    private final CheckColumn check;
    private final Start start;
    private final CursorLimits limits;
    private final Site site;
    private final NullRows.Collector known;
    private final NullRows.Collector delivered;
    private final List<Long> met = new ArrayList<>();
    private Optional<Selection.Pick> pick = Optional.empty();
    private List<Long> strayed = List.of();

    NullAdvance(Source source, CheckColumn check, Start start, Identity identity, CursorLimits limits, Site site)
            throws IOException {
        this.source = source;
        this.check = check;
        this.start = start;
        this.limits = limits;
        this.site = site;
        known = new NullRows.Collector(identity, limits.rememberedRows());
        delivered = new NullRows.Collector(identity, limits.rememberedRows());
        Cursor cursor = start.cursor();
        if (cursor.nulls().isEmpty() && (start.merged() || check.isBeginning(cursor.position()))) {
            pick = Optional.of(Selection.Pick.ALL)
                    .filter(all -> source.column(check.name()).nullable());
            return;
        }
        NullCensus census =
                NullCensus.of(source, check, cursor.nulls().orElse(NullRows.NONE), identity, limits.rememberedRows());
        if (cursor.nulls().isEmpty()) {
            passOver(census.present());
        } else if (cursor.nulls().get().listed()) {
            afterList(census, cursor.nulls().get().identity().equals(identity) && identity.keyed());
        } else {
            afterCrowd(census, cursor.nulls().get());
        }
    }

    /** Which of these rows to deliver. Absent for none. */
    Optional<Selection.Pick> pick() {
        return pick;
    }

    /** The rows that were delivered without a value, and must not be again now that they may have one. */
    List<Long> strayed() {
        return strayed;
    }

    void add(Tally tally) {
        delivered.add(tally.nulls());
        met.addAll(tally.strayed());
    }

    Window.Nulls share() {
        return new Window.Nulls(delivered.result(), met);
    }

    /** What the cursor remembers. Call it once, when all tallies are in. */
    NullRows finish(Cut position) {
        known.add(delivered.result());
        Bag unmet = new Bag(strayed);
        met.forEach(unmet::take);
        List<Long> awaited = unmet.rest();
        // They have been deleted, unless they are among the rows that are left for the next run.
        if (!awaited.isEmpty() && source.count(check.within(Ranges.above(position))) > 0) {
            awaited.stream()
                    .limit(Math.max(0, limits.rememberedRows() - known.result().count()))
                    .forEach(known::add);
        }
        NullRows next = known.result();
        if (!next.listed() && pick.isPresent() && !start.merged()) {
            site.warn(having(next) + ", too many to remember. The next run stops if they change; to avoid that, raise"
                    + " ladle.cursor.remembered-rows," + WAYS_OUT.formatted(check.name()));
        }
        return next;
    }

    /** A last value says nothing of these rows. A cursor that lasts can at least tell those that come later. */
    private void passOver(NullRows present) {
        known.add(present);
        if (present.count() == 0) {
            return;
        }
        if (start.keeping() != Start.Keeping.LASTING && limits.holdBack()) {
            throw new TransferException(having(present) + ", and --last-value cannot tell whether they have been"
                    + " imported. Use a saved job, which remembers them," + WAYS_OUT.formatted(check.name())
                    + " With ladle.cursor.hold-back=false they are passed over, as under Sqoop.");
        }
        site.warn(having(present) + ". They count as lying below the last value, and are not imported.");
    }

    private void afterList(NullCensus census, boolean keyed) {
        census.known().forEach(known::add);
        if (census.grown()) {
            pick = Optional.of(new Selection.Pick(Optional.empty(), census.known()));
        }
        if (check.byClock() || start.merged() || census.missing().isEmpty()) {
            return;
        }
        if (keyed) {
            strayed = census.missing();
        } else {
            site.warn(census.missing().size() + " rows that were imported with a NULL " + check.name()
                    + " have been deleted or changed. Without a primary key, a changed one arrives as a new row.");
        }
    }

    private void afterCrowd(NullCensus census, NullRows before) {
        if (!census.grown()) {
            known.add(census.present());
        } else if (start.merged() || (check.byClock() && census.present().count() == 0)) {
            pick = Optional.of(Selection.Pick.ALL);
        } else {
            throw new TransferException("The " + before.count() + " rows with a NULL " + check.name()
                    + " have changed, and are too many to tell the new from the old. Import the new with --where, then"
                    + " go on with 'ladle cursors set' at the present last value. To avoid this, raise"
                    + " ladle.cursor.remembered-rows," + WAYS_OUT.formatted(check.name()));
        }
    }

    private String having(NullRows rows) {
        return rows.count() + " rows have a NULL " + check.name();
    }
}
