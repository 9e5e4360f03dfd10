package dev.ladle.transfer.importing;

import dev.ladle.transfer.cursor.CheckColumn;
import dev.ladle.transfer.cursor.Cursor;
import dev.ladle.transfer.cursor.CursorContext;
import dev.ladle.transfer.cursor.Cut;
import dev.ladle.transfer.cursor.Ranges;
import dev.ladle.transfer.cursor.Start;
import dev.ladle.transfer.cursor.VersionOneCursor;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Predicate;

/** Decides from which cursor an incremental import goes on, and which values it reads whole. */
final class StartRules {
    private final Cursors cursors;
    private final CursorContext context;
    private final CheckColumn check;
    private final Route route;

    StartRules(Cursors cursors, CursorContext context) {
        this.cursors = cursors;
        this.context = context;
        this.check = context.check();
        this.route = cursors.route();
    }

    /** For a destination that keeps no hidden record, so that the journal alone knows the cursor. */
    Start byJournal() {
        boolean bare = route.tracking() instanceof Tracking.Bare;
        Optional<Cursor> kept = setByHand(Optional.empty())
                .or(() -> bare ? cursors.stored().filter(this::stoppedAtLastValue) : cursors.stored());
        return kept.map(cursor -> from(cursor, Ranges.NONE)).orElseGet(() -> fresh(!bare));
    }

    /** The cursor of a saved job, which may have yet to run. */
    Cursor cursorOfJob(Optional<HiddenRecord> own) {
        return kept(own, true).orElseGet(() -> fresh(true).cursor());
    }

    /** Fails where going on could repeat or skip rows that the directory holds. */
    Start in(Contents directory) throws IOException {
        if (cursors.name().isEmpty()) {
            return fresh(false);
        }
        Optional<HiddenRecord> own = directory.own();
        Optional<Cursor> kept =
                kept(own, own.isPresent() || (cursors.setByHand().isPresent() && directory.hasData()));
        if (kept.isPresent() && asksForPassedRows(kept.get()) && directory.lostLastBatch(kept.get())) {
            if (!directory.hasData()) {
                return fresh(false);
            }
            if (!context.merged() && readsPassedRowsAgain()) {
                return start(kept.get().reseeded(route.lastValue(), seed()), Ranges.above(seed()), true);
            }
        }
        Start start = kept.isPresent()
                ? from(
                        kept.get(),
                        own.filter(any -> !context.merged())
                                .map(HiddenRecord::covered)
                                .orElse(Ranges.NONE))
                : withoutOwnCursor(directory);
        if (context.merged() || cursors.setByHand().isPresent()) {
            return start;
        }
        return new RepeatGuard(cursors, context)
                .cursorThatBrought(start, kept.isPresent(), directory)
                .map(other -> from(other, other.covered()))
                .orElse(start);
    }

    /** A last value that an import of the same table has printed goes on from that import's cursor. */
    private Start withoutOwnCursor(Contents directory) {
        Optional<Cursor> inDirectory = directory
                .cursorsOf(cursors.subject())
                .filter(cursor -> stoppedAtLastValue(cursor) && !check.isBeginning(cursor.position()))
                .filter(cursor ->
                        cursor.index().rows() > 0 || cursor.unconverted().isPresent())
                .findFirst();
        if (inDirectory.isPresent()) {
            return from(
                    inDirectory.get(),
                    context.merged() ? Ranges.NONE : inDirectory.get().covered());
        }
        Start start = predecessor()
                .map(before -> from(before, check.readsLastDayAgain() ? Ranges.NONE : before.covered()))
                .orElseGet(() -> fresh(!cursors.inline() || route.lastValue().isEmpty()));
        // The next such command may have a directory of its own, and a last value cannot stand inside a day.
        boolean wholeDays = route.tracking() instanceof Tracking.Bare
                && !context.merged()
                && (check.byClock() || !check.isBeginning(seed()));
        return wholeDays ? start.inWholeDays() : start;
    }

    Cut seed() {
        return route.lastValue().map(check::start).orElse(Cut.LOWEST);
    }

    private Start fresh(boolean continued) {
        Cursor cursor = Cursor.startingAt(check, seed(), route.lastValue());
        return start(cursor, Ranges.above(cursor.position()), continued);
    }

    /** @param present the values whose rows are in the destination, and are not read again for a lower last value */
    private Start from(Cursor cursor, Ranges present) {
        check.requireScaleOf(cursor.column(), cursors.name().orElseThrow());
        boolean redirected = route.tracking() instanceof Tracking.Saved saved
                ? saved.overridden()
                : !cursor.seed().equals(route.lastValue());
        if (!redirected) {
            return start(cursor, Ranges.above(cursor.position()), true);
        }
        // A last value means what it meant to the run that printed it, even if the time zone has changed since.
        Cut seed = stoppedAtLastValue(cursor)
                ? cursor.column().start(route.lastValue().orElseThrow())
                : seed();
        if (cursor.unconverted().filter(VersionOneCursor::heldBack).isPresent()) {
            seed = seed.min(cursor.position());
        }
        return start(
                cursors.inline() ? cursor.reseeded(route.lastValue(), seed) : cursor,
                Ranges.above(seed).minus(present.intersect(Ranges.below(cursor.position()))),
                true);
    }

    private Start start(Cursor cursor, Ranges wanted, boolean continued) {
        return new Start(cursor, cursors.name(), cursors.origin(), wanted, continued, false);
    }

    /** An inline cursor describes its directory, which may itself have come back from a backup, or been emptied. */
    private Optional<Cursor> kept(Optional<HiddenRecord> own, boolean occupied) {
        Optional<Cursor> beside = own.flatMap(HiddenRecord::readCursor);
        if (cursors.inline()) {
            return setByHand(beside).filter(any -> occupied).or(() -> beside);
        }
        return setByHand(beside).or(cursors::stored).or(() -> beside.filter(this::stoppedAtLastValue));
    }

    /** A person who sets a last value says nothing of the rows that have none, unless it is the very beginning. */
    private Optional<Cursor> setByHand(Optional<Cursor> former) {
        return cursors.setByHand().map(check::start).map(position -> {
            Cursor set = Cursor.startingAt(check, position, route.lastValue());
            return former.filter(any -> !check.isBeginning(position))
                    .map(set::knowingNullsOf)
                    .orElse(set);
        });
    }

    /**
     * The run that printed this import's last value, wherever it wrote. Its late rows arrive with this one, unless a run
     * with another last value has gone on since. Runs that were given the same value are earlier tries of this one.
     */
    private Optional<Cursor> predecessor() {
        if (!cursors.inline() || check.isBeginning(seed())) {
            return Optional.empty();
        }
        Predicate<Cursor> earlierTry = cursor -> cursor.seed().equals(route.lastValue());
        Predicate<Cursor> printedIt =
                cursor -> stoppedAtLastValue(cursor) && !(check.byClock() && earlierTry.test(cursor));
        Optional<String> formerEpoch = cursors.stored().filter(earlierTry).map(Cursor::epoch);
        return cursors.ofSameSeries()
                .filter(cursor -> formerEpoch.isEmpty() || formerEpoch.get().equals(cursor.epoch()))
                .filter(printedIt.or(cursor -> formerEpoch.isEmpty() && !earlierTry.test(cursor)))
                .findFirst()
                .filter(printedIt);
    }

    /** Whether this is a command that asks for rows which its cursor has passed. */
    private boolean asksForPassedRows(Cursor cursor) {
        return route.tracking() instanceof Tracking.Bare
                && cursors.setByHand().isEmpty()
                && !stoppedAtLastValue(cursor)
                && cursor.position().above(seed());
    }

    private boolean readsPassedRowsAgain() {
        return context.limits()
                .doubt()
                .importsOrStops(() -> "An earlier run imported rows above this last value into " + route.destination()
                        + ", and its files are no longer as it left them. Ladle cannot tell whether those rows were"
                        + " deleted, or moved into other files.");
    }

    private boolean stoppedAtLastValue(Cursor former) {
        return former.lastValue().isPresent() && former.lastValue().equals(route.lastValue());
    }
}
