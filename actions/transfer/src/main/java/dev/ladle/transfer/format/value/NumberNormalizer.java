package dev.ladle.transfer.format.value;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Converts numbers from the ways people and programs write them to the one form that rows carry. */
final class NumberNormalizer {
    private static final Pattern NUMBER =
            Pattern.compile("([+-]?)(?=\\.?\\d)(\\d*+)(?:\\.(\\d*+))?([eE][+-]?\\d{1,4})?");

    /** Reading a number with an exponent takes time that grows with the square of its length. */
    private static final int LONGEST_WITH_EXPONENT = 1000;

    private static final int SMALLEST_PLAIN_ZEROS = 2;
    private static final int LARGEST_PLAIN_DIGITS = 7;

    private NumberNormalizer() {}

    /** The digits before the point of a decimal that needs no respelling; otherwise 0. */
    static int wholeDigits(byte[] text, int from, int to) {
        int first = text[from] == '-' ? from + 1 : from;
        int point = first;
        while (point < to && isDigit(text[point])) {
            point++;
        }
        if (point == first || (text[first] == '0' && point > first + 1)) {
            return 0;
        }
        boolean zero = text[first] == '0';
        if (point < to && (text[point] != '.' || point + 1 == to)) {
            return 0;
        }
        for (int at = point + 1; at < to; at++) {
            if (!isDigit(text[at])) {
                return 0;
            }
            zero &= text[at] == '0';
        }
        return zero && first > from ? 0 : point - first;
    }

    /** Whether the text is a whole number of at most so many digits that needs no respelling. */
    static boolean shortInteger(byte[] text, int from, int to, int maxDigits) {
        int digits = to - from - (text[from] == '-' ? 1 : 0);
        return digits > 0 && digits <= maxDigits && wholeDigits(text, from, to) == digits;
    }

    /** Whether Java would print the number just so, given that its type keeps so many digits. */
    static boolean shortFloat(byte[] text, int from, int to, int keptDigits) {
        int whole = wholeDigits(text, from, to);
        int first = text[from] == '-' ? from + 1 : from;
        int fraction = to - first - whole - 1;
        if (whole == 0 || whole > LARGEST_PLAIN_DIGITS || fraction < 1 || whole + fraction > keptDigits) {
            return false;
        }
        int zeros = 0;
        while (text[first] == '0' && zeros < fraction && text[first + 2 + zeros] == '0') {
            zeros++;
        }
        return zeros <= SMALLEST_PLAIN_ZEROS && (fraction == 1 || text[to - 1] != '0');
    }

    static Optional<String> decimal(String text) {
        Matcher parts = NUMBER.matcher(text);
        if (!parts.matches()) {
            return notFinite(text);
        }
        if (parts.group(4) != null) {
            return text.length() > LONGEST_WITH_EXPONENT
                    ? Optional.empty()
                    : Optional.of(new BigDecimal(text).toPlainString());
        }
        String whole = parts.group(2).replaceFirst("^0+", "");
        String fraction = parts.group(3) == null ? "" : parts.group(3);
        boolean negative = parts.group(1).equals("-") && !isZero(whole + fraction);
        return Optional.of(
                (negative ? "-" : "") + (whole.isEmpty() ? "0" : whole) + (fraction.isEmpty() ? "" : "." + fraction));
    }

    /** Absent also for a number too large or too small for its type, which Java would turn into infinity or zero. */
    static Optional<String> floating(String text, boolean single) {
        Matcher parts = NUMBER.matcher(text);
        if (!parts.matches()) {
            return notFinite(text);
        }
        double value = single ? Float.parseFloat(text) : Double.parseDouble(text);
        boolean zero = isZero(parts.group(2)) && (parts.group(3) == null || isZero(parts.group(3)));
        if (Double.isInfinite(value) || (value == 0 && !zero)) {
            return Optional.empty();
        }
        return Optional.of(single ? Float.toString((float) value) : Double.toString(value));
    }

    private static Optional<String> notFinite(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> Optional.of("NaN");
            case "infinity", "+infinity", "inf", "+inf" -> Optional.of("Infinity");
            case "-infinity", "-inf" -> Optional.of("-Infinity");
            default -> Optional.empty();
        };
    }

    private static boolean isZero(String digits) {
        return digits.chars().allMatch(digit -> digit == '0');
    }

    private static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }
}
