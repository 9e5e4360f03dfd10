package dev.ladle.transfer.cursor;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;

/**
 * What one part noted of the rows that it delivered.
 *
 * @param late the integers that filled holes
 * @param fresh the integers above the cursor's old position
 * @param strayed those of {@link Selection#strayed} that it met
 */
public record Tally(
        SortedMap<BigDecimal, List<Long>> ties,
        Optional<Cursor.Crowd> crowd,
        Runs.Summary late,
        Runs.Summary fresh,
        NullRows nulls,
        List<Long> strayed) {}
