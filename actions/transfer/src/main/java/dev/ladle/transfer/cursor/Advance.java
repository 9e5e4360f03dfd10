package dev.ladle.transfer.cursor;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.source.Source;
import dev.ladle.transfer.work.Site;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** One step of a cursor: plans what to read, takes in what the parts delivered, and gives the next cursor. */
public final class Advance {
    private final Source source;
    private final CheckColumn check;
    private final Cursor cursor;
    private final Horizon.Bound bound;
    private final Cut position;
    private final Cut lookBack;
    private final Selection selection;
    private final TieCollector seen;
    private final Optional<Holes> holes;
    private final NullAdvance nulls;

    /** Leaves the source in the snapshot that the parts must read. */
    public Advance(Source source, CheckColumn check, Start start, CursorLimits limits, Site site) throws IOException {
        this.source = source;
        this.check = check;
        cursor = start.cursor();
        bound = new Horizon(source, check, start, limits, site).find();
        position = cursor.position().max(bound.top());

        Ranges whole = start.wanted().intersect(Ranges.below(position)).union(grownCrowd(start));
        Ranges open = cursor.fringe().union(whole);
        lookBack = start.remembered()
                ? Overlap.start(source, check, open, position, limits).min(bound.unsettledFrom())
                : Cut.HIGHEST;
        Ranges fringe = open.intersect(Ranges.above(lookBack));
        Identity identity = Identity.of(source, check, start.merged());
        nulls = new NullAdvance(source, check, start, identity, limits, site);
        Recognition found = Recognition.of(source, check, cursor.fringe().minus(whole), cursor.seen(), identity);
        SortedMap<BigDecimal, Selection.Pick> picks = new TreeMap<>();
        for (BigDecimal value : found.strangers()) {
            picks.put(value, new Selection.Pick(Optional.empty(), found.known().at(value)));
        }
        seen = new TieCollector(limits.rememberedRows());
        found.known().rows().forEach((value, rows) -> {
            if (fringe.contains(value)) {
                seen.add(value, rows);
            }
        });
        holes = start.remembered() && check.scale() == Scale.INTEGER
                ? Optional.of(new Holes(cursor, whole, limits.holes()))
                : Optional.empty();
        selection = new Selection(
                check,
                whole,
                nulls.pick(),
                nulls.strayed(),
                picks,
                identity,
                fringe,
                limits.rememberedRows(),
                holes.stream().mapToLong(Holes::divide).findFirst());
    }

    public Selection selection() {
        return selection;
    }

    /**
     * Whether no part need be started. A cursor that has not moved only looks into its old gaps, which one query does at
     * a fraction of the cost of a task.
     */
    public boolean nothingNew() {
        return selection.selectsNothing()
                || (position.equals(cursor.position()) && source.count(selection.condition()) == 0);
    }

    public void add(Tally tally) {
        tally.crowd().ifPresent(seen::add);
        tally.ties().forEach(seen::add);
        holes.ifPresent(known -> known.add(tally));
        nulls.add(tally);
    }

    /**
     * Call it once all tallies are in.
     *
     * @param uncommitted opens the same source so that it also reads rows that are not committed
     */
    public Outcome finish(Supplier<Source> uncommitted) throws IOException {
        Ranges remaining = Ranges.NONE;
        if (holes.isPresent()) {
            remaining = holes.get().remaining((ranges, each) -> {
                if (InnoDb.appliesTo(source.database())) {
                    InnoDb.dirtyValues(uncommitted.get(), check, ranges, each);
                }
            });
        }
        Optional<Cursor.Crowd> crowd = seen.crowd()
                .or(() -> cursor.crowd()
                        .filter(old -> Cut.after(old.value()).above(lookBack))
                        .filter(old -> !selection.whole().contains(old.value())));
        Cut listedFrom = seen.crowd().map(found -> Cut.after(found.value())).orElse(Cut.LOWEST);
        Cursor next = new Cursor(
                Cursor.VERSION,
                cursor.epoch(),
                check,
                cursor.seed(),
                position,
                bound.heldBack(),
                remaining,
                selection.fringe().intersect(Ranges.above(listedFrom)),
                new Ties(selection.identity(), seen.rows()),
                crowd,
                Optional.of(nulls.finish(position)),
                cursor.proven().max(bound.proven()),
                bound.pending());
        Ties shared = new Ties(selection.identity(), new TreeMap<>());
        selection.picks().forEach((value, pick) -> shared.rows().put(value, pick.except()));
        Ranges delivered = selection.whole().minus(remaining);
        boolean allNulls = cursor.nulls().isEmpty() && selection.nulls().isPresent();
        return new Outcome(
                next, new Window(cursor.epoch(), check, delivered, allNulls, shared, Optional.of(nulls.share())));
    }

    /** The crowd's value, if it has gained or may have changed rows, and can be read again without harm. */
    private Ranges grownCrowd(Start start) {
        if (cursor.crowd().isEmpty()) {
            return Ranges.NONE;
        }
        Cursor.Crowd crowd = cursor.crowd().get();
        Ranges value = Ranges.points(List.of(crowd.value()));
        // While it was the clock's present value, its rows could change without changing their number.
        if (start.merged() && check.byClock() && cursor.position().equals(Cut.after(crowd.value()))) {
            return value;
        }
        long gained = source.count(check.within(value)) - crowd.rows();
        if (gained <= 0 || start.wanted().contains(crowd.value())) {
            return Ranges.NONE;
        }
        if (start.merged()) {
            return value;
        }
        throw new TransferException(gained + " rows with " + check.name() + " = "
                + check.scale().spell(crowd.value()) + " came after " + crowd.rows()
                + " such rows were imported, too many to tell the new from the old. Import them with --where, then"
                + " go on with 'ladle cursors set' at the present last value. To avoid this, raise"
                + " ladle.cursor.remembered-rows or choose a finer check column.");
    }

    /** Where the cursor stands once the window's rows are committed. */
    public record Outcome(Cursor cursor, Window window) {}
}
