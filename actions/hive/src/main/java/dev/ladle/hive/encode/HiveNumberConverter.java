package dev.ladle.hive.encode;

import dev.ladle.hive.table.HiveType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Set;

/** Numbers as Hive's numeric types hold them. */
final class HiveNumberConverter {
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    private HiveNumberConverter() {}

    /** Whether digits with an optional sign and point are few enough on each side of the point. */
    static boolean plainDecimalFits(byte[] value, int from, int to, HiveType type) {
        int start = value[from] == '-' ? from + 1 : from;
        int point = start;
        while (point < to && value[point] != '.') {
            point++;
        }
        return value[start] <= '9' && point - start <= type.size() - type.scale() && to - point - 1 <= type.scale();
    }

    /**
     * Spells a number for a type. It fits a floating-point type if it reads back with the same digits.
     *
     * @throws HiveConversionException if it would change
     */
    static String exactly(String text, HiveType type) {
        boolean floating = type.base() == HiveType.Base.FLOAT || type.base() == HiveType.Base.DOUBLE;
        if (floating && NOT_FINITE.contains(text)) {
            return text;
        }
        try {
            BigDecimal number = new BigDecimal(text).stripTrailingZeros();
            return switch (type.base()) {
                case TINYINT -> Byte.toString(number.byteValueExact());
                case SMALLINT -> Short.toString(number.shortValueExact());
                case INT -> Integer.toString(number.intValueExact());
                case BIGINT -> Long.toString(number.longValueExact());
                case FLOAT -> floating(number, Float.toString(Float.parseFloat(text)));
                case DOUBLE -> floating(number, Double.toString(Double.parseDouble(text)));
                default -> decimal(number, type);
            };
        } catch (NumberFormatException | ArithmeticException e) {
            throw new HiveConversionException();
        }
    }

    private static String floating(BigDecimal number, String nearest) {
        if (new BigDecimal(nearest).compareTo(number) != 0) {
            throw new HiveConversionException("it would become " + nearest);
        }
        return nearest;
    }

    /** The sizes are compared first, because 1E999999999 would take long to spell. */
    private static String decimal(BigDecimal number, HiveType type) {
        long wholeDigits = number.signum() == 0 ? 0 : (long) number.precision() - number.scale();
        if (number.scale() > type.scale() || wholeDigits > type.size() - type.scale()) {
            throw new HiveConversionException();
        }
        return number.setScale(type.scale(), RoundingMode.UNNECESSARY).toPlainString();
    }
}
