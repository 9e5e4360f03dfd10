package dev.ladle.sqoop.migrate;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Orders last values while the check column's type is unknown. Sqoop allows only numbers and times. */
final class LastValueOrder {
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d+)?([eE][-+]?\\d{1,4})?");
    private static final Pattern TIME =
            Pattern.compile("(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[ T](\\d\\d?):(\\d\\d?):(\\d\\d?(?:\\.\\d+)?))?");

    private LastValueOrder() {}

    /** False also when the two cannot be compared. */
    static boolean isAfter(String candidate, String current) {
        if (NUMBER.matcher(candidate).matches() && NUMBER.matcher(current).matches()) {
            return new BigDecimal(candidate).compareTo(new BigDecimal(current)) > 0;
        }
        Matcher first = TIME.matcher(candidate);
        Matcher second = TIME.matcher(current);
        return first.matches() && second.matches() && Arrays.compare(fields(first), fields(second)) > 0;
    }

    private static BigDecimal[] fields(Matcher time) {
        return IntStream.rangeClosed(1, time.groupCount())
                .mapToObj(group -> new BigDecimal(Objects.requireNonNullElse(time.group(group), "0")))
                .toArray(BigDecimal[]::new);
    }
}
