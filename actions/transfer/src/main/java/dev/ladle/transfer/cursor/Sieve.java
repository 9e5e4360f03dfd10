package dev.ladle.transfer.cursor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.row.Row;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Applies a {@link Selection} to the rows of one part. Equal rows must come to the same sieve. */
public final class Sieve {
    private static final int DIGITS_THAT_FIT_A_LONG = 18;

    private final Selection selection;
    private final Scale scale;
    private final int check;
    private final Fingerprinter fingerprinter;
    private final TieCollector ties;
    private final Map<BigDecimal, Picker> pickers = new HashMap<>();
    private final Optional<Picker> nullPicker;
    private final NullRows.Collector nulls;
    private final Bag strayed;
    private final List<Long> met = new ArrayList<>();
    private final Runs late = new Runs(Runs.KEPT);
    private final Runs fresh = new Runs(Runs.KEPT);

    // Most rows lie below the picks and the fringe. They are told by their bytes, without making an object.
    private final Cut threshold;
    private final byte[] thresholdText;
    private final double thresholdNumber;

    /** The rows hold the given columns. */
    public Sieve(Selection selection, List<String> columns) {
        this.selection = selection;
        scale = selection.column().scale();
        check = columns.lastIndexOf(selection.column().name());
        fingerprinter = new Fingerprinter(selection.identity().columns(), columns);
        ties = new TieCollector(selection.rememberedRows());
        nullPicker = selection.nulls().map(Picker::of);
        nulls = new NullRows.Collector(selection.identity(), selection.rememberedRows());
        strayed = new Bag(selection.strayed());
        Cut firstPick = selection.picks().isEmpty()
                ? Cut.HIGHEST
                : Cut.before(selection.picks().firstKey());
        threshold = selection.fringe().start().min(firstPick);
        thresholdText = scale.spell(threshold.value()).getBytes(UTF_8);
        thresholdNumber = threshold.value().doubleValue();
    }

    /** Whether to deliver the row. If so, it is noted as delivered. */
    public boolean admits(Row row) {
        if (row.isNull(check)) {
            return admitsNull(fingerprinter.of(row));
        }
        if (!plainlyBelowThreshold(row) && !examine(row)) {
            return false;
        }
        if (selection.holesAround().isPresent()) {
            long value = integer(row);
            (value > selection.holesAround().getAsLong() ? fresh : late).add(value);
        }
        return selection.strayed().isEmpty() || !hasStrayed(fingerprinter.of(row));
    }

    private boolean admitsNull(long fingerprint) {
        boolean admitted = nullPicker.isPresent() && nullPicker.get().takes(fingerprint);
        if (admitted) {
            nulls.add(fingerprint);
        }
        return admitted;
    }

    private boolean hasStrayed(long fingerprint) {
        return strayed.take(fingerprint) && met.add(fingerprint);
    }

    public Tally tally() {
        return new Tally(ties.rows(), ties.crowd(), late.summary(), fresh.summary(), nulls.result(), met);
    }

    private boolean plainlyBelowThreshold(Row row) {
        if (!threshold.finite()) {
            return threshold.equals(Cut.HIGHEST);
        }
        int start = row.offset(check);
        return switch (scale) {
            case INTEGER -> row.length(check) <= DIGITS_THAT_FIT_A_LONG && (double) integer(row) < thresholdNumber;
            case NUMBER -> false;
            case DATE, TIME, TIMESTAMP, INSTANT ->
                Arrays.compare(row.bytes(), start, start + row.length(check), thresholdText, 0, thresholdText.length)
                        < 0;
        };
    }

    private boolean examine(Row row) {
        Optional<BigDecimal> parsed = scale.parse(row.text(check));
        if (parsed.isEmpty()) {
            return true;
        }
        BigDecimal value = parsed.get();
        Selection.Pick pick = selection.picks().get(value);
        boolean admitted = pick == null
                ? selection.whole().contains(value)
                : pickers.computeIfAbsent(value, key -> Picker.of(pick)).takes(fingerprinter.of(row));
        if (admitted && selection.fringe().contains(value)) {
            ties.add(value, List.of(fingerprinter.of(row)));
        }
        return admitted;
    }

    /** A value beyond 64 bits counts as the nearest within them. Holes are never kept out there. */
    private long integer(Row row) {
        if (row.length(check) > DIGITS_THAT_FIT_A_LONG) {
            return Holes.clamp(new BigDecimal(row.text(check)));
        }
        byte[] bytes = row.bytes();
        int at = row.offset(check);
        int end = at + row.length(check);
        boolean negative = bytes[at] == '-';
        long value = 0;
        for (at += negative ? 1 : 0; at < end; at++) {
            value = 10 * value + (bytes[at] - '0');
        }
        return negative ? -value : value;
    }

    private record Picker(Optional<Bag> among, Bag except) {
        static Picker of(Selection.Pick pick) {
            return new Picker(pick.among().map(Bag::new), new Bag(pick.except()));
        }

        boolean takes(long fingerprint) {
            return among.map(listed -> listed.take(fingerprint)).orElse(true) && !except.take(fingerprint);
        }
    }
}
