package dev.ladle.cassandra.value;

import dev.ladle.transfer.database.column.TimeConversions;
import io.netty.util.NetUtil;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/** Reads values as rows spell them, or throws {@link CqlConversionException}. Nothing is rounded or cut, and no zone is involved. */
final class ExactValues {
    /** More than any database keeps on either side of the point. Expanding a larger exponent would take minutes. */
    private static final int MOST_DIGITS = 150_000;

    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern ONE_HOST = Pattern.compile("([\\d.]+)/32|(.*:.*)/128");

    private ExactValues() {}

    static boolean finite(String number) {
        return !NOT_FINITE.contains(number);
    }

    /** A boolean counts as 1 or 0: MySQL's is a small integer. */
    static BigDecimal decimal(String text) {
        if (text.equals("true") || text.equals("false")) {
            return text.equals("true") ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        try {
            if (text.length() <= 2 * MOST_DIGITS) {
                BigDecimal number = new BigDecimal(text);
                if (Math.abs((long) number.scale()) <= MOST_DIGITS) {
                    return number;
                }
            }
        } catch (NumberFormatException e) {
            throw new CqlConversionException(finite(text) ? "is not a number" : "is not a finite number");
        }
        throw new CqlConversionException("has more than " + MOST_DIGITS + " digits");
    }

    static BigInteger integer(String text) {
        try {
            return decimal(text).toBigIntegerExact();
        } catch (ArithmeticException e) {
            throw new CqlConversionException("is not a whole number");
        }
    }

    static long integer(String text, int bits) {
        BigInteger number = integer(text);
        if (number.bitLength() >= bits) {
            long lowest = -1L << (bits - 1);
            throw new CqlConversionException("is outside the range " + lowest + " to " + ~lowest);
        }
        return number.longValue();
    }

    static float single(String text) {
        float value = finite(text) ? Float.parseFloat(signed(text)) : Float.parseFloat(text);
        requireSame(text, Float.toString(value), "float");
        return value;
    }

    static double wide(String text) {
        double value = finite(text) ? Double.parseDouble(signed(text)) : Double.parseDouble(text);
        requireSame(text, Double.toString(value), "double");
        return value;
    }

    /** A decimal has no negative zero, but a float has. */
    private static String signed(String text) {
        return (text.startsWith("-") ? "-" : "") + decimal(text).abs();
    }

    /** A binary fraction counts as exact if it is written with the digits that it was read from. */
    private static void requireSame(String given, String stored, String type) {
        if (!given.equals(stored) && (!finite(stored) || decimal(given).compareTo(decimal(stored)) != 0)) {
            throw new CqlConversionException("would become " + stored + " as a " + type);
        }
    }

    static boolean truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw new CqlConversionException("is neither true, false, 1 nor 0");
        };
    }

    static LocalDateTime dateTime(String text) {
        try {
            return TimeConversions.parse(text);
        } catch (DateTimeException e) {
            throw new CqlConversionException(
                    "is not a date of the calendar, such as 2024-02-29 or 2024-02-29 13:14:15");
        }
    }

    static LocalDate date(String text) {
        LocalDateTime moment = dateTime(text);
        if (!moment.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new CqlConversionException("has a time of day, which a date would lose");
        }
        return moment.toLocalDate();
    }

    static LocalTime time(String text) {
        try {
            return LocalTime.parse(text);
        } catch (DateTimeException e) {
            throw new CqlConversionException("is not a time of day, from 00:00:00 to 23:59:59");
        }
    }

    static UUID uuid(String text) {
        if (!UUID_TEXT.matcher(text).matches()) {
            throw new CqlConversionException("is not a UUID");
        }
        return UUID.fromString(text);
    }

    /** A host's name is refused, not looked up. */
    static InetAddress address(String text) {
        String bare = ONE_HOST.matcher(text).matches() ? text.substring(0, text.lastIndexOf('/')) : text;
        try {
            InetAddress address = InetAddress.getByAddress(
                    bare.contains("%") ? null : NetUtil.createByteArrayFromIpAddressString(bare));
            if (bare.contains(":") && address instanceof Inet4Address) {
                throw new CqlConversionException("would become the IPv4 address " + address.getHostAddress());
            }
            return address;
        } catch (UnknownHostException e) {
            throw new CqlConversionException("is not the IP address of one host");
        }
    }
}
