package dev.ladle.transfer.source;

import dev.ladle.transfer.database.column.TimeConversions;
import dev.ladle.transfer.row.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Maps a range of numbers or times to integer steps, so that it can be divided without overflow or rounding.
 *
 * @param stepsPerUnit the steps in one unit of the split limit, which for times is a second
 * @param spelling gives the key's value at a step. A higher step never gives a lower value
 */
record SplitKeyIntegerMapping(
        BigInteger low, BigInteger high, BigDecimal stepsPerUnit, Function<BigInteger, String> spelling) {
    private static final BigDecimal DAYS_PER_SECOND =
            BigDecimal.ONE.divide(BigDecimal.valueOf(86_400), 20, RoundingMode.UP);

    static boolean suits(Kind kind) {
        return !EnumSet.of(Kind.STRING, Kind.BINARY, Kind.BOOLEAN, Kind.TIME).contains(kind);
    }

    /** Absent for bounds that cannot be mapped to steps, such as NaN, infinity and zero dates. */
    static Optional<SplitKeyIntegerMapping> between(Kind kind, String low, String high) {
        try {
            return switch (kind) {
                case INT, LONG -> Optional.of(numbers(low, high, 0, BigDecimal::toPlainString));
                case DECIMAL -> Optional.of(numbers(low, high, scale(low, high), BigDecimal::toPlainString));
                case FLOAT ->
                    Optional.of(numbers(low, high, scale(low, high), cut -> Float.toString(cut.floatValue())));
                case DOUBLE ->
                    Optional.of(numbers(low, high, scale(low, high), cut -> Double.toString(cut.doubleValue())));
                case DATE ->
                    Optional.of(new SplitKeyIntegerMapping(
                            BigInteger.valueOf(
                                    TimeConversions.parse(low).toLocalDate().toEpochDay()),
                            BigInteger.valueOf(
                                    TimeConversions.parse(high).toLocalDate().toEpochDay()),
                            DAYS_PER_SECOND,
                            step -> TimeConversions.spell(LocalDate.ofEpochDay(step.longValueExact()))));
                case TIMESTAMP, INSTANT ->
                    Optional.of(new SplitKeyIntegerMapping(
                            BigInteger.valueOf(TimeConversions.parse(low).toEpochSecond(ZoneOffset.UTC)),
                            BigInteger.valueOf(TimeConversions.parse(high).toEpochSecond(ZoneOffset.UTC)),
                            BigDecimal.ONE,
                            step -> TimeConversions.spell(
                                    LocalDateTime.ofEpochSecond(step.longValueExact(), 0, ZoneOffset.UTC))));
                case STRING, BINARY, BOOLEAN, TIME -> Optional.empty();
            };
        } catch (NumberFormatException | DateTimeException e) {
            return Optional.empty();
        }
    }

    private static int scale(String low, String high) {
        return Math.max(0, Math.max(new BigDecimal(low).scale(), new BigDecimal(high).scale()));
    }

    private static SplitKeyIntegerMapping numbers(
            String low, String high, int scale, Function<BigDecimal, String> spelling) {
        return new SplitKeyIntegerMapping(
                new BigDecimal(low).setScale(scale, RoundingMode.FLOOR).unscaledValue(),
                new BigDecimal(high).setScale(scale, RoundingMode.FLOOR).unscaledValue(),
                BigDecimal.ONE.movePointRight(scale),
                step -> spelling.apply(new BigDecimal(step, scale)));
    }

    BigInteger span() {
        return high.subtract(low).max(BigInteger.ZERO);
    }

    /** How many ranges it takes for none to be wider than the limit. */
    BigInteger rangesWithin(long limit) {
        BigInteger steps =
                stepsPerUnit.multiply(BigDecimal.valueOf(limit)).toBigInteger().max(BigInteger.ONE);
        return span().add(steps).subtract(BigInteger.ONE).divide(steps);
    }

    /** The steps at which all ranges but the first start. They match Sqoop's, so that the same rows share a file. */
    List<BigInteger> evenCuts(int ranges) {
        boolean oneForEachValue = ranges > 1 && span().compareTo(BigInteger.valueOf(ranges)) <= 0;
        int count = oneForEachValue ? span().intValueExact() : ranges - 1;
        BigInteger[] widthAndRest = span().divideAndRemainder(BigInteger.valueOf(ranges));
        List<BigInteger> cuts = new ArrayList<>();
        BigInteger cut = low;
        for (int index = 0; index < count; index++) {
            cut = cut.add(widthAndRest[0])
                    .add(index < widthAndRest[1].intValueExact() ? BigInteger.ONE : BigInteger.ZERO);
            cuts.add(cut);
        }
        return cuts;
    }
}
