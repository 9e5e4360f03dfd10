package dev.ladle.transfer.cursor;

import dev.ladle.transfer.row.Column;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Optional;

/** The type of a check column. It converts values to numbers: days for dates, and seconds for times. */
enum CheckColumnType {
    INTEGER,
    NUMBER,
    DATE,
    TIME,
    TIMESTAMP,
    INSTANT;

    private static final BigDecimal DAY = BigDecimal.valueOf(86_400);
    private static final DateTimeFormatter SPELLING = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
            .toFormatter(Locale.ROOT);

    /** Absent for a column that cannot be a check column. */
    static Optional<CheckColumnType> of(Column column) {
        return switch (column.kind()) {
            case INT, LONG -> Optional.of(INTEGER);
            case DECIMAL -> Optional.of(column.scale() == 0 && column.precision() > 0 ? INTEGER : NUMBER);
            case FLOAT, DOUBLE -> Optional.of(NUMBER);
            case DATE -> Optional.of(DATE);
            case TIME -> Optional.of(TIME);
            case TIMESTAMP -> Optional.of(TIMESTAMP);
            case INSTANT -> Optional.of(INSTANT);
            case BOOLEAN, STRING, BINARY -> Optional.empty();
        };
    }

    /** Whether its values include a date, and so can be compared with the database's clock. */
    boolean hasDate() {
        return this == DATE || this == TIMESTAMP || this == INSTANT;
    }

    /** Parses a value as a row holds it. Absent for one that has no number, such as {@code infinity}. */
    Optional<BigDecimal> parse(String text) {
        try {
            BigDecimal value = switch (this) {
                case INTEGER, NUMBER -> new BigDecimal(text);
                case DATE -> BigDecimal.valueOf(LocalDate.parse(text).toEpochDay());
                case TIME -> BigDecimal.valueOf(LocalTime.parse(text).toNanoOfDay(), 9);
                case TIMESTAMP, INSTANT -> seconds(LocalDateTime.parse(text.replace(' ', 'T')));
            };
            return Optional.of(value.stripTrailingZeros());
        } catch (NumberFormatException | DateTimeException e) {
            return Optional.empty();
        }
    }

    /** The inverse of {@link #parse}. */
    String format(BigDecimal value) {
        return switch (this) {
            case INTEGER, NUMBER -> value.toPlainString();
            case DATE -> LocalDate.ofEpochDay(value.longValueExact()).toString();
            case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format(time(value));
            case TIMESTAMP, INSTANT -> SPELLING.format(time(value));
        };
    }

    /** Subtracts a duration from a date or timestamp, and rounds down to a whole day or second. */
    BigDecimal earlier(BigDecimal value, Duration by) {
        BigDecimal seconds = BigDecimal.valueOf(by.toMillis(), 3);
        return this == DATE
                ? value.subtract(seconds.divide(DAY, 0, RoundingMode.CEILING))
                : value.subtract(seconds).setScale(0, RoundingMode.FLOOR);
    }

    static BigDecimal seconds(LocalDateTime time) {
        return BigDecimal.valueOf(time.toEpochSecond(ZoneOffset.UTC))
                .add(BigDecimal.valueOf(time.get(ChronoField.NANO_OF_SECOND), 9));
    }

    static LocalDateTime time(BigDecimal seconds) {
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        int nanos = seconds.subtract(whole).movePointRight(9).intValue();
        return LocalDateTime.ofEpochSecond(whole.longValueExact(), nanos, ZoneOffset.UTC);
    }
}
