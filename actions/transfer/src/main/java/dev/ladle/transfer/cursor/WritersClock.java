package dev.ladle.transfer.cursor;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;

/** What the clock of a table's writers may show. A date or a zoneless timestamp does not say which zone they are in. */
final class WritersClock {
    private static final ZoneOffset WESTMOST = ZoneOffset.ofHours(-12);

    /** All zones differ by a multiple of this many seconds. */
    private static final BigDecimal QUARTER_HOUR = BigDecimal.valueOf(900);

    private WritersClock() {}

    /** Whether a clock somewhere has yet to pass a value by more than a minute, the coarsest that a time is kept to. */
    static boolean mayShow(Scale scale, BigDecimal now, BigDecimal value) {
        BigDecimal lowest = scale == Scale.INSTANT ? now : Scale.seconds(LocalDateTime.now(WESTMOST));
        return value.compareTo(lowest.subtract(BigDecimal.valueOf(60))) >= 0;
    }

    /**
     * The least that it shows.
     *
     * @param now the clock of the import's own session
     * @param newest the highest value that is not above that. The writers have reached it
     */
    static BigDecimal atLeast(Scale scale, BigDecimal now, Optional<BigDecimal> newest) {
        if (scale == Scale.INSTANT) {
            return now;
        }
        LocalDateTime west = LocalDateTime.now(WESTMOST);
        BigDecimal lowest =
                scale == Scale.DATE ? BigDecimal.valueOf(west.toLocalDate().toEpochDay()) : Scale.seconds(west);
        BigDecimal reached = newest.orElse(lowest).max(lowest).min(now);
        if (scale == Scale.DATE) {
            return reached;
        }
        BigDecimal quarters = now.subtract(reached).divide(QUARTER_HOUR, 0, RoundingMode.FLOOR);
        return now.subtract(quarters.multiply(QUARTER_HOUR));
    }
}
