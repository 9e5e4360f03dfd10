package dev.ladle.transfer.cursor;

import dev.ladle.transfer.work.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * How far an incremental import has come, and where below that a row may still appear.
 *
 * @param epoch changes when the cursor starts afresh, from a seed or from a value that a person set
 * @param seed the {@code --last-value} that an inline import was last given
 * @param position nothing above it has been read
 * @param heldBack whether rows above the position were left for a later run
 * @param holes ranges of integers below the position from which no row has come
 * @param fringe ranges below the position that are looked at again
 * @param seen the rows in the fringe that have been delivered
 * @param crowd a value at the fringe's lower end that has too many rows to list
 * @param nulls the rows with no check value that have been delivered; absent before the first run
 * @param proven no transaction that could still write below it is open
 * @param pending bounds that are proven once their transactions have ended
 */
public record Cursor(
        int version,
        String epoch,
        CheckColumn column,
        Optional<String> seed,
        Cut position,
        boolean heldBack,
        Ranges holes,
        Ranges fringe,
        Ties seen,
        Optional<Crowd> crowd,
        Optional<NullRows> nulls,
        Cut proven,
        List<Pending> pending) {
    public static final int VERSION = 1;

    public Cursor {
        pending = List.copyOf(pending);
    }

    public static Cursor startingAt(CheckColumn column, Cut position, Optional<String> seed) {
        return new Cursor(
                VERSION,
                UUID.randomUUID().toString(),
                column,
                seed,
                position,
                false,
                Ranges.NONE,
                Ranges.NONE,
                Ties.NONE,
                Optional.empty(),
                Optional.empty(),
                position,
                List.of());
    }

    public static Cursor read(String json, String name) {
        return Json.readStored(json, Cursor.class, VERSION, "The cursor " + name);
    }

    /** This cursor after its import was given another {@code --last-value}. */
    public Cursor reseeded(Optional<String> given, Cut start) {
        return new Cursor(
                version,
                epoch,
                column,
                given,
                position.max(start),
                heldBack,
                holes,
                fringe,
                seen,
                crowd,
                nulls,
                proven,
                pending);
    }

    /** This cursor, knowing what another knew of the rows with no check value. */
    public Cursor knowing(Optional<NullRows> delivered) {
        return new Cursor(
                version, epoch, column, seed, position, heldBack, holes, fringe, seen, crowd, delivered, proven,
                pending);
    }

    /** The values of which no row has been delivered. */
    public Ranges unread() {
        return holes.union(Ranges.above(position));
    }

    public Optional<String> lastValue() {
        return column.lastValue(position);
    }

    /** How many rows with one value have been delivered. */
    public record Crowd(BigDecimal value, long rows) {}

    /** A bound, and the transactions that were open when it was taken. */
    public record Pending(Cut bound, List<String> transactions) {}
}
