package dev.ladle.transfer.format.value;

/** Reads the digits and separators of a date or time from left to right. */
final class TimeTextScanner {
    static final int NONE = -1;
    private static final int NANO_DIGITS = 9;

    private byte[] text = {};
    private int at;
    private int end;

    void reset(byte[] bytes, int from, int to) {
        text = bytes;
        at = from;
        end = to;
    }

    boolean atEnd() {
        return at == end;
    }

    boolean skip(char expected) {
        if (at < end && text[at] == expected) {
            at++;
            return true;
        }
        return false;
    }

    /** Skips ASCII words, whatever the case of their letters. */
    boolean skip(String lowerCase) {
        if (end - at < lowerCase.length()) {
            return false;
        }
        for (int i = 0; i < lowerCase.length(); i++) {
            if (Character.toLowerCase(text[at + i]) != lowerCase.charAt(i)) {
                return false;
            }
        }
        at += lowerCase.length();
        return true;
    }

    /** Reads as many digits as there are, up to the most. Gives {@link #NONE} and does not advance if there are too few. */
    int digits(int least, int most) {
        int stop = Math.min(end, at + most);
        int next = at;
        int value = 0;
        while (next < stop && text[next] >= '0' && text[next] <= '9') {
            value = value * 10 + text[next++] - '0';
        }
        if (next - at < least) {
            return NONE;
        }
        at = next;
        return value;
    }

    /** Reads {@code :mm[:ss[.fraction]]} as nanoseconds, or gives {@link #NONE}. */
    long minutesOnwards() {
        int minute = skip(':') ? digits(1, 2) : NONE;
        boolean hasSecond = skip(':');
        int second = hasSecond ? digits(1, 2) : 0;
        int nano = hasSecond && skip('.') ? fraction() : 0;
        if (minute < 0 || minute > 59 || second < 0 || second > 59 || nano < 0) {
            return NONE;
        }
        return (minute * 60L + second) * TimeOfDay.NANOS_PER_SECOND + nano;
    }

    /** Turns the hour of a twelve-hour clock into that of the day, if AM or PM follows. */
    int afterMeridiem(int hour) {
        if (atEnd() || hour < 1 || hour > 12) {
            return hour;
        }
        if (skip(" am")) {
            return hour % 12;
        }
        return skip(" pm") ? hour % 12 + 12 : hour;
    }

    private int fraction() {
        int start = at;
        int value = digits(1, NANO_DIGITS);
        return value == NONE ? NONE : (int) (value * NumberText.powerOfTen(NANO_DIGITS - (at - start)));
    }
}
