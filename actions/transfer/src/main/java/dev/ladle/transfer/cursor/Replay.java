package dev.ladle.transfer.cursor;

import dev.ladle.transfer.source.Source;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;

/** Selects the rows of an earlier window again, and none that an earlier or later commit delivered or will deliver. */
public final class Replay {
    private final Source source;
    private final CheckColumn check;
    private final Identity identity;
    private final SortedMap<BigDecimal, Selection.Pick> picks = new TreeMap<>();
    private Ranges unlimited;

    private Replay(Source source, Window window) {
        this.source = source;
        check = window.column();
        identity = Identity.of(source, check, false);
        unlimited = window.ranges().union(window.shared().values());
    }

    /**
     * Plans the reading.
     *
     * @param later the windows that its cursor has committed since, oldest first
     * @param cursor where that cursor stands now
     */
    public static Selection of(Source source, Window window, List<Window> later, Optional<Cursor> cursor)
            throws IOException {
        Replay replay = new Replay(source, window);
        replay.leaveOut(window.shared());
        for (Window next : later) {
            if (next.epoch().equals(window.epoch())) {
                replay.limitTo(next.shared(), next.shared().values());
            }
        }
        if (cursor.isPresent() && cursor.get().epoch().equals(window.epoch())) {
            replay.limitTo(cursor.get().seen(), cursor.get().fringe());
        }
        return new Selection(
                window.column(),
                window.ranges(),
                replay.nulls(window.nullShare().map(Window.Nulls::delivered).orElse(NullRows.NONE)),
                window.nullShare().map(Window.Nulls::strayed).orElse(List.of()),
                replay.picks,
                replay.identity,
                Ranges.NONE,
                0,
                OptionalLong.empty());
    }

    private Optional<Selection.Pick> nulls(NullRows delivered) throws IOException {
        if (!delivered.listed()) {
            return Optional.of(Selection.Pick.ALL);
        }
        List<Long> left = delivered.count() == 0
                ? List.of()
                : NullCensus.of(source, check, delivered, identity, 0).known();
        return left.isEmpty() ? Optional.empty() : Optional.of(new Selection.Pick(Optional.of(left), List.of()));
    }

    private void leaveOut(Ties earlier) throws IOException {
        Ties known = Recognition.of(source, check, earlier.values(), earlier, identity)
                .known();
        for (BigDecimal value : earlier.rows().keySet()) {
            picks.put(value, new Selection.Pick(Optional.empty(), known.at(value)));
        }
    }

    /** The first list of a value's rows that was made after the window holds just those delivered up to its end. */
    private void limitTo(Ties delivered, Ranges values) throws IOException {
        Recognition found = Recognition.of(source, check, values.intersect(unlimited), delivered, identity);
        for (BigDecimal value : found.strangers()) {
            Selection.Pick before = picks.get(value);
            picks.put(
                    value,
                    new Selection.Pick(
                            Optional.of(found.known().at(value)), before == null ? List.of() : before.except()));
        }
        unlimited = unlimited.minus(values);
    }
}
