package dev.ladle.transfer.database.postgresql;

import static dev.ladle.transfer.database.postgresql.BinaryCopyFormat.MICROS_PER_DAY;
import static dev.ladle.transfer.database.postgresql.BinaryCopyFormat.MICROS_PER_SECOND;
import static dev.ladle.transfer.database.postgresql.BinaryCopyFormat.shortAt;
import static dev.ladle.transfer.format.value.NumberText.putDigits;
import static dev.ladle.transfer.format.value.NumberText.putPair;

import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.SmallByteRangeCopier;
import java.time.LocalDate;

/**
 * Spells PostgreSQL's binary values straight into rows, without making an object for any but floating-point ones. Each
 * method that spells takes the position to start at, and returns the one after what it wrote.
 */
public final class BinaryCopyDecoder {
    private static final int NOT_A_NUMBER = 0xC000;
    private static final int INFINITY = 0xD000;
    private static final int MINUS_INFINITY = 0xF000;

    /** Room for any value but a string or a numeric. */
    private static final int LONGEST = 64;

    /** The cache of dates holds eleven years, so that a table's dates seldom evict each other. */
    private static final int REMEMBERED_DAYS = 4096;

    /** The room for one spelled date, without its era. */
    private static final int DATE_BYTES = 16;

    private static final long FIRST_DAY_AD = LocalDate.of(1, 1, 1).toEpochDay() - BinaryCopyFormat.EPOCH_DAY;

    // The cache has, for each slot, a day, its spelling and that spelling's length. A length of 0 marks an empty slot.
    private final int[] days = new int[REMEMBERED_DAYS];
    private final byte[] dates = new byte[REMEMBERED_DAYS * DATE_BYTES];
    private final byte[] dateLengths = new byte[REMEMBERED_DAYS];

    void add(Kind kind, byte[] message, int from, int length, Row row) {
        if (kind == Kind.STRING || kind == Kind.BINARY) {
            row.add(message, from, length);
            return;
        }
        int at = row.reserve(kind == Kind.DECIMAL ? LONGEST + numericDigits(message, from) : LONGEST);
        byte[] text = row.bytes();
        row.addReserved(
                switch (kind) {
                    case BOOLEAN -> ascii(message[from] == 0 ? "false" : "true", text, at);
                    case INT ->
                        integer(
                                length == Short.BYTES ? shortAt(message, from) : BinaryCopyFormat.intAt(message, from),
                                text,
                                at);
                    case LONG -> integer(BinaryCopyFormat.longAt(message, from), text, at);
                    case FLOAT ->
                        ascii(Float.toString(Float.intBitsToFloat(BinaryCopyFormat.intAt(message, from))), text, at);
                    case DOUBLE ->
                        ascii(
                                Double.toString(Double.longBitsToDouble(BinaryCopyFormat.longAt(message, from))),
                                text,
                                at);
                    case DECIMAL -> numeric(message, from, text, at);
                    case DATE -> date(BinaryCopyFormat.intAt(message, from), text, at);
                    case TIME -> time(BinaryCopyFormat.longAt(message, from), false, text, at);
                    default -> timestamp(BinaryCopyFormat.longAt(message, from), text, at);
                });
    }

    /** Adds a timestamp, given as microseconds since PostgreSQL's epoch. */
    public void addTimestamp(long micros, Row row) {
        int at = row.reserve(LONGEST);
        row.addReserved(timestamp(micros, row.bytes(), at));
    }

    private static int integer(long value, byte[] text, int at) {
        if (value >= 0) {
            return putDigits(value, 1, text, at);
        }
        return value == Long.MIN_VALUE
                ? ascii(Long.toString(value), text, at)
                : putDigits(-value, 1, text, put('-', text, at));
    }

    private static int numericDigits(byte[] message, int from) {
        return 4 * Math.max(shortAt(message, from + 2), 0) + shortAt(message, from + 6);
    }

    private static int numeric(byte[] message, int from, byte[] text, int start) {
        int count = Short.toUnsignedInt(shortAt(message, from));
        int weight = shortAt(message, from + 2);
        int sign = Short.toUnsignedInt(shortAt(message, from + 4));
        int scale = shortAt(message, from + 6);
        if (sign == NOT_A_NUMBER || sign == INFINITY || sign == MINUS_INFINITY) {
            return ascii(sign == NOT_A_NUMBER ? "NaN" : sign == INFINITY ? "Infinity" : "-Infinity", text, start);
        }
        int groups = from + BinaryCopyFormat.NUMERIC_HEADER_BYTES;
        int at = sign == BinaryCopyFormat.NEGATIVE ? put('-', text, start) : start;
        at = putDigits(weight >= 0 && count > 0 ? shortAt(message, groups) : 0, 1, text, at);
        int group = Math.min(weight, 0) + 1;
        for (; group <= weight; group++) {
            at = quad(group < count ? shortAt(message, groups + 2 * group) : 0, text, at);
        }
        if (scale == 0) {
            return at;
        }
        at = put('.', text, at);
        int end = at + scale;
        for (; at < end; group++) {
            at = quad(group >= 0 && group < count ? shortAt(message, groups + 2 * group) : 0, text, at);
        }
        return end;
    }

    private int date(int day, byte[] text, int at) {
        if (day == Integer.MAX_VALUE || day == Integer.MIN_VALUE) {
            return ascii(day > 0 ? "infinity" : "-infinity", text, at);
        }
        return era(day, text, day(day, text, at));
    }

    private int timestamp(long micros, byte[] text, int start) {
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
            return ascii(micros > 0 ? "infinity" : "-infinity", text, start);
        }
        int day = (int) Math.floorDiv(micros, MICROS_PER_DAY);
        int at = put(' ', text, day(day, text, start));
        return era(day, text, time(micros - day * MICROS_PER_DAY, true, text, at));
    }

    private int day(int day, byte[] text, int at) {
        int slot = day & (REMEMBERED_DAYS - 1);
        if (days[slot] != day || dateLengths[slot] == 0) {
            remember(day, slot);
        }
        SmallByteRangeCopier.copy(dates, slot * DATE_BYTES, text, at, DATE_BYTES);
        return at + dateLengths[slot];
    }

    private void remember(int day, int slot) {
        LocalDate date = LocalDate.ofEpochDay((long) BinaryCopyFormat.EPOCH_DAY + day);
        int start = slot * DATE_BYTES;
        int at = putDigits(date.getYear() > 0 ? date.getYear() : 1 - date.getYear(), 4, dates, start);
        at = putPair(date.getMonthValue(), dates, put('-', dates, at));
        at = putPair(date.getDayOfMonth(), dates, put('-', dates, at));
        days[slot] = day;
        dateLengths[slot] = (byte) (at - start);
    }

    private static int era(int day, byte[] text, int at) {
        return day >= FIRST_DAY_AD ? at : ascii(" BC", text, at);
    }

    private static int time(long micros, boolean alwaysFraction, byte[] text, int start) {
        int seconds = (int) (micros / MICROS_PER_SECOND);
        long fraction = micros % MICROS_PER_SECOND;
        int at = putPair(seconds / 3600, text, start);
        at = putPair(seconds / 60 % 60, text, put(':', text, at));
        at = putPair(seconds % 60, text, put(':', text, at));
        if (fraction == 0) {
            return alwaysFraction ? put('0', text, put('.', text, at)) : at;
        }
        at = putDigits(fraction, 6, text, put('.', text, at));
        while (text[at - 1] == '0') {
            at--;
        }
        return at;
    }

    private static int quad(int value, byte[] text, int at) {
        return putPair(value % 100, text, putPair(value / 100, text, at));
    }

    private static int put(char character, byte[] text, int at) {
        text[at] = (byte) character;
        return at + 1;
    }

    private static int ascii(String word, byte[] text, int at) {
        for (int index = 0; index < word.length(); index++) {
            text[at + index] = (byte) word.charAt(index);
        }
        return at + word.length();
    }
}
