package dev.ladle.transfer.sqlsource;

import dev.ladle.transfer.cursor.Bound;
import dev.ladle.transfer.cursor.CheckColumn;
import dev.ladle.transfer.cursor.CheckValueRanges;
import dev.ladle.transfer.cursor.CursorContext;
import dev.ladle.transfer.cursor.CursorState;
import dev.ladle.transfer.cursor.StartPosition;
import dev.ladle.transfer.cursor.VersionOneCursor;
import dev.ladle.transfer.pipeline.DestinationContents;
import dev.ladle.transfer.pipeline.DestinationContents.StoredCheckpoint;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Decides which cursor an incremental import continues from, and for which check values it reads every row. */
final class StartRules {
    private final CursorLookup cursors;
    private final CursorContext context;
    private final CheckColumn check;
    private final SqlSourceSpec spec;

    StartRules(CursorLookup cursors, CursorContext context) {
        this.cursors = cursors;
        this.context = context;
        this.check = context.check();
        this.spec = cursors.spec();
    }

    /** For a destination that keeps no hidden record, so that the job store alone knows the cursor. */
    StartPosition byJobStore() {
        // A repeated command writes its rows again only into a store that has its own key.
        boolean ownKey = cursors.destination().mergeKey().filter(List::isEmpty).isPresent();
        boolean restarts = ownKey && spec.owner() instanceof CursorOwner.AdHoc;
        Optional<CursorState> kept = setByHand(Optional.empty())
                .or(() -> restarts ? cursors.stored().filter(this::stoppedAtLastValue) : cursors.stored());
        return kept.map(cursor -> from(cursor, presentHere(cursor)))
                .orElseGet(() -> fresh(
                        ownKey
                                ? !restarts
                                : !cursors.inline() || spec.lastValue().isEmpty()));
    }

    /** Where rows are added and not merged, these are the values that a lower last value must not bring twice. */
    private CheckValueRanges presentHere(CursorState cursor) {
        String here = cursors.destination().name();
        Set<String> written = cursors.log().moves(cursors.name().orElseThrow()).stream()
                .flatMap(move -> move.destination().stream())
                .collect(Collectors.toSet());
        if (context.merged() || !written.contains(here)) {
            return CheckValueRanges.NONE;
        }
        boolean doubtful = written.size() > 1
                && spec.owner() instanceof CursorOwner.Saved saved
                && saved.overridden()
                && cursor.position().above(seed());
        return doubtful
                        && context.importsOrStops(
                                () -> "This job has written to " + here
                                        + " and elsewhere, so Ladle cannot tell which of the rows above this last value are there already.")
                ? CheckValueRanges.NONE
                : cursor.covered();
    }

    /** The cursor of a saved job, or a new one if the job has never run. */
    CursorState cursorOfJob(Optional<StoredCheckpoint> own) {
        return storedCursor(own, true).orElseGet(() -> fresh(true).cursor());
    }

    /** For a destination with hidden records. Fails if continuing could repeat or skip rows. */
    StartPosition in(DestinationContents contents) throws IOException {
        if (cursors.name().isEmpty()) {
            return fresh(false);
        }
        Optional<StoredCheckpoint> own = contents.own();
        Optional<CursorState> kept =
                storedCursor(own, own.isPresent() || (cursors.setByHand().isPresent() && contents.hasData()));
        if (kept.isPresent()
                && asksForPassedRows(kept.get())
                && contents.lostLastBatch(kept.get().index().rows() > 0)) {
            if (!contents.hasData()) {
                return fresh(false);
            }
            if (!context.merged() && readsPassedRowsAgain()) {
                return start(kept.get().withSeed(spec.lastValue(), seed()), CheckValueRanges.above(seed()), true);
            }
        }
        StartPosition start = kept.isPresent()
                ? from(
                        kept.get(),
                        own.filter(any -> !context.merged())
                                .map(CursorLookup::coverageOf)
                                .orElse(CheckValueRanges.NONE))
                : withoutOwnCursor(contents);
        if (context.merged() || cursors.setByHand().isPresent()) {
            return start;
        }
        return new DuplicateRowGuard(cursors, context)
                .cursorThatBrought(start, kept.isPresent(), contents)
                .map(other -> from(other, other.covered()))
                .orElse(start);
    }

    /** If an import of the same table printed this last value, continues from that import's cursor. */
    private StartPosition withoutOwnCursor(DestinationContents contents) {
        Optional<CursorState> inDirectory = contents.all().stream()
                .filter(stored -> stored.subject().equals(cursors.subject()))
                .flatMap(stored -> CursorLookup.stateOf(stored).stream())
                .filter(cursor -> stoppedAtLastValue(cursor) && !check.isBeginning(cursor.position()))
                .filter(cursor ->
                        cursor.index().rows() > 0 || cursor.unconverted().isPresent())
                .findFirst();
        if (inDirectory.isPresent()) {
            return from(
                    inDirectory.get(),
                    context.merged() ? CheckValueRanges.NONE : inDirectory.get().covered());
        }
        StartPosition start = predecessor()
                .map(before -> from(before, check.readsLastDayAgain() ? CheckValueRanges.NONE : before.covered()))
                .orElseGet(() -> fresh(!cursors.inline() || spec.lastValue().isEmpty()));
        // The next command may write to another directory with only a last value, which cannot mark part of a day.
        boolean wholeDays = spec.owner() instanceof CursorOwner.AdHoc
                && !context.merged()
                && (check.byClock() || !check.isBeginning(seed()));
        return wholeDays ? start.inWholeDays() : start;
    }

    Bound seed() {
        return spec.lastValue().map(check::start).orElse(Bound.LOWEST);
    }

    private StartPosition fresh(boolean continued) {
        CursorState cursor = CursorState.startingAt(check, seed(), spec.lastValue());
        return start(cursor, CheckValueRanges.above(cursor.position()), continued);
    }

    /** The rows of the {@code present} values are in the destination, so a lower last value does not read them again. */
    private StartPosition from(CursorState cursor, CheckValueRanges present) {
        check.requireScaleOf(cursor.column(), cursors.name().orElseThrow());
        boolean lastValueChanged = spec.owner() instanceof CursorOwner.Saved saved
                ? saved.overridden()
                : !cursor.seed().equals(spec.lastValue());
        if (!lastValueChanged) {
            return start(cursor, CheckValueRanges.above(cursor.position()), true);
        }
        // A last value keeps the meaning that it had when it was printed, even if the time zone has changed since.
        Bound seed = stoppedAtLastValue(cursor)
                ? cursor.column().start(spec.lastValue().orElseThrow())
                : seed();
        if (cursor.unconverted().filter(VersionOneCursor::heldBack).isPresent()) {
            seed = seed.min(cursor.position());
        }
        return start(
                cursors.inline() ? cursor.withSeed(spec.lastValue(), seed) : cursor,
                CheckValueRanges.above(seed).minus(present.intersect(CheckValueRanges.below(cursor.position()))),
                true);
    }

    private StartPosition start(CursorState cursor, CheckValueRanges wanted, boolean continued) {
        return new StartPosition(cursor, cursors.name(), cursors.origin(), wanted, continued, false);
    }

    /** An inline cursor is read from its directory, since that may have been emptied or restored from a backup. */
    private Optional<CursorState> storedCursor(Optional<StoredCheckpoint> own, boolean occupied) {
        Optional<CursorState> inDirectory = own.flatMap(CursorLookup::stateOf);
        if (cursors.inline()) {
            return setByHand(inDirectory).filter(any -> occupied).or(() -> inDirectory);
        }
        return setByHand(inDirectory).or(cursors::stored).or(() -> inDirectory.filter(this::stoppedAtLastValue));
    }

    /** Setting a last value does not forget the delivered rows with a NULL check value, unless it is the very beginning. */
    private Optional<CursorState> setByHand(Optional<CursorState> former) {
        return cursors.setByHand().map(check::start).map(position -> {
            CursorState set = CursorState.startingAt(check, position, spec.lastValue());
            return former.filter(any -> !check.isBeginning(position))
                    .map(set::withNullRowsOf)
                    .orElse(set);
        });
    }

    /**
     * The cursor of the run that printed this import's last value, wherever that wrote. This import then brings its late rows,
     * unless a run with another last value has continued since. Runs with the same value count as earlier tries.
     */
    private Optional<CursorState> predecessor() {
        if (!cursors.inline() || check.isBeginning(seed())) {
            return Optional.empty();
        }
        Predicate<CursorState> earlierTry = cursor -> cursor.seed().equals(spec.lastValue());
        Predicate<CursorState> printedIt =
                cursor -> stoppedAtLastValue(cursor) && !(check.byClock() && earlierTry.test(cursor));
        Optional<String> formerEpoch = cursors.stored().filter(earlierTry).map(CursorState::epoch);
        return cursors.ofSameSeries()
                .filter(cursor -> formerEpoch.isEmpty() || formerEpoch.get().equals(cursor.epoch()))
                .filter(printedIt.or(cursor -> formerEpoch.isEmpty() && !earlierTry.test(cursor)))
                .findFirst()
                .filter(printedIt);
    }

    /** Whether this is an ad hoc command whose last value is below its cursor's position. */
    private boolean asksForPassedRows(CursorState cursor) {
        return spec.owner() instanceof CursorOwner.AdHoc
                && cursors.setByHand().isEmpty()
                && !stoppedAtLastValue(cursor)
                && cursor.position().above(seed());
    }

    private boolean readsPassedRowsAgain() {
        return context.importsOrStops(() -> "An earlier run imported rows above this last value into "
                + cursors.destination().name()
                + ", and its files are no longer as it left them. Ladle cannot tell whether those rows were"
                + " deleted, or moved into other files.");
    }

    private boolean stoppedAtLastValue(CursorState former) {
        return former.lastValue().isPresent() && former.lastValue().equals(spec.lastValue());
    }
}
