package dev.ladle.transfer.format.typed;

import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.TypeMode;
import dev.ladle.transfer.format.typed.StoredType.Form;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.MutableDateTime;
import dev.ladle.transfer.format.value.NumberText;
import dev.ladle.transfer.format.value.TimeOfDay;
import dev.ladle.transfer.format.value.Zone;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.ValueException;

/** Turns one column's dates or times into the numbers that a file stores. */
final class TimeEncoder {
    private static final int NANOS_PER_MILLI = 1_000_000;

    private final Column column;
    private final StoredType type;
    private final ValueSink sink;
    private final Zone zone;
    private final boolean julian;
    private final boolean cuts;
    private final long nanosPerUnit;
    private final MutableDateTime dateTime = new MutableDateTime();
    private final TimeOfDay timeOfDay = new TimeOfDay();
    private final ByteBuilder int96 = new ByteBuilder();

    TimeEncoder(Column column, StoredType type, FormatOptions options, ValueSink sink, boolean julian) {
        this.column = column;
        this.type = type;
        this.sink = sink;
        this.julian = julian;
        zone = new Zone(options.zone());
        cuts = options.types() == TypeMode.SQOOP;
        nanosPerUnit = NumberText.powerOfTen(StoredType.NANOS - type.scale());
    }

    void encode(byte[] value, int from, int to) {
        if (column.kind() == Kind.TIME) {
            encodeTime(value, from, to);
            return;
        }
        MutableDateTime.Form form = dateTime.parse(value, from, to);
        if (form != MutableDateTime.Form.REGULAR) {
            encodeOdd(form, value, from, to);
        } else if (type.form() == Form.DATE) {
            sink.putInt(countedDay(value, from, to));
        } else if (type.form() == Form.LOCAL_INT96) {
            encodeInt96(countedDay(value, from, to));
        } else {
            requireWholeUnits(dateTime.nano(), value, from, to);
            if (type.sqoopMillis()) {
                encodeMillis(value, from, to);
            } else {
                encodeUnits(value, from, to);
            }
        }
    }

    private int countedDay(byte[] value, int from, int to) {
        if (!julian) {
            return Math.toIntExact(dateTime.epochDay());
        }
        if (HybridCalendar.dropped(dateTime.epochSecond())) {
            throw onlyAsText(value, from, to);
        }
        return Math.toIntExact(
                Math.floorDiv(HybridCalendar.fromGregorian(dateTime.epochSecond()), MutableDateTime.SECONDS_PER_DAY));
    }

    private void encodeInt96(int day) {
        long secondOfDay = Math.floorMod(dateTime.epochSecond(), MutableDateTime.SECONDS_PER_DAY);
        int96.clear().addLittleEndian(secondOfDay * TimeOfDay.NANOS_PER_SECOND + dateTime.nano(), Long.BYTES);
        int96.addLittleEndian((long) day + TimeDecoder.JULIAN_DAY_OF_1970, Integer.BYTES);
        sink.putBytes(int96.array(), 0, int96.length());
    }

    private void encodeTime(byte[] value, int from, int to) {
        long nanos = timeOfDay.parse(value, from, to);
        if (nanos == TimeOfDay.INVALID || (!cuts && (nanos < 0 || nanos >= TimeOfDay.NANOS_PER_DAY))) {
            throw onlyAsText(value, from, to);
        }
        requireWholeUnits(nanos, value, from, to);
        long units = nanos / nanosPerUnit;
        if (type.sqoopMillis()) {
            long second = Math.floorDiv(units, 1000);
            units += (zone.toInstantLeniently(second) - second) * 1000;
        }
        sink.putLong(units);
    }

    private void encodeUnits(byte[] value, int from, int to) {
        long unitsPerSecond = TimeOfDay.NANOS_PER_SECOND / nanosPerUnit;
        long second = dateTime.epochSecond();
        if (Math.abs(second) >= Long.MAX_VALUE / unitsPerSecond) {
            throw onlyAsText(value, from, to);
        }
        sink.putLong(second * unitsPerSecond + dateTime.nano() / nanosPerUnit);
    }

    private void encodeMillis(byte[] value, int from, int to) {
        long second = dateTime.epochSecond();
        if (!cuts && HybridCalendar.dropped(second)) {
            throw ConversionErrors.inSqoopsType(column, value, from, to, "its calendar lacks 5 to 14 October 1582");
        }
        second = HybridCalendar.fromGregorian(second);
        if (column.kind() != Kind.INSTANT && !zone.utc()) {
            long wallClock = second;
            second = zone.toInstantLeniently(wallClock);
            // A date whose midnight was skipped starts a little later, and is still that date.
            long tolerance = column.kind() == Kind.DATE ? MutableDateTime.SECONDS_PER_DAY - 1 : 0;
            if (!cuts && zone.toWallClock(second) - wallClock > tolerance) {
                throw ConversionErrors.inSqoopsType(
                        column, value, from, to, "the clocks of " + zone + " skipped that time");
            }
        }
        if (type.form() == Form.SQOOP_DATE) {
            sink.putLong(second * 1000);
        } else {
            sink.putTimestamp(second * 1000 + dateTime.nano() / NANOS_PER_MILLI, dateTime.nano());
        }
    }

    private void encodeOdd(MutableDateTime.Form form, byte[] value, int from, int to) {
        if (!cuts || form == MutableDateTime.Form.INVALID) {
            throw onlyAsText(value, from, to);
        }
        long millis = form == MutableDateTime.Form.INFINITY ? HybridCalendar.INFINITY : HybridCalendar.MINUS_INFINITY;
        if (form == MutableDateTime.Form.ZERO_PART) {
            sink.putNull();
        } else if (type.form() == Form.SQOOP_DATE) {
            sink.putLong(millis);
        } else {
            sink.putTimestamp(millis, 0);
        }
    }

    private void requireWholeUnits(long nanos, byte[] value, int from, int to) {
        if (nanos != 0 && nanos % nanosPerUnit != 0 && !cuts) {
            throw type.sqoopMillis()
                    ? ConversionErrors.inSqoopsType(column, value, from, to, "it holds whole milliseconds")
                    : onlyAsText(value, from, to);
        }
    }

    private ValueException onlyAsText(byte[] value, int from, int to) {
        return ConversionErrors.inAnyType(column, value, from, to, type, "String");
    }
}
