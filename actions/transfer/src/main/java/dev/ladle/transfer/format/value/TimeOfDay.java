package dev.ladle.transfer.format.value;

/** Parses and prints times, as nanoseconds since midnight. MySQL's may be negative or exceed a day. */
public final class TimeOfDay {
    public static final int NANOS_PER_MILLI = 1_000_000;
    public static final long NANOS_PER_SECOND = 1_000_000_000L;
    public static final long NANOS_PER_DAY = 86_400 * NANOS_PER_SECOND;
    public static final long INVALID = Long.MIN_VALUE;

    static final long NANOS_PER_HOUR = 3_600 * NANOS_PER_SECOND;

    private final TimeTextScanner cursor = new TimeTextScanner();

    /** Reads {@code [-]h:mm[:ss[.fraction]][ AM| PM]}, or gives {@link #INVALID}. */
    public long parse(byte[] text, int from, int to) {
        cursor.reset(text, from, to);
        boolean negative = cursor.skip('-');
        int hour = cursor.digits(1, 3);
        long rest = cursor.minutesOnwards();
        long nanos = cursor.afterMeridiem(hour) * NANOS_PER_HOUR + rest;
        if (hour == TimeTextScanner.NONE || rest == TimeTextScanner.NONE || !cursor.atEnd()) {
            return INVALID;
        }
        return negative ? -nanos : nanos;
    }

    /** Where a text ends without a point that follows its seconds and has no digits. {@code java.time} allows one. */
    static int withoutBarePoint(byte[] text, int from, int to) {
        return to - from > 7 && text[to - 1] == '.' && text[to - 4] == ':' && text[to - 7] == ':' ? to - 1 : to;
    }

    /** Prints a fraction only if there is one. */
    public static void print(long nanos, ByteBuilder out) {
        if (nanos < 0) {
            out.add('-');
        }
        long seconds = Math.abs(nanos / NANOS_PER_SECOND);
        out.addDigits(seconds / 3600, 2);
        out.add(':');
        out.addDigits(seconds / 60 % 60, 2);
        out.add(':');
        out.addDigits(seconds % 60, 2);
        long fraction = Math.abs(nanos % NANOS_PER_SECOND);
        if (fraction != 0) {
            int width = 9;
            for (; fraction % 10 == 0; width--) {
                fraction /= 10;
            }
            out.add('.');
            out.addDigits(fraction, width);
        }
    }
}
