package dev.ladle.hive.encode;

import dev.ladle.hive.table.HiveGeneration;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.MutableDateTime;
import dev.ladle.transfer.format.value.TimeOfDay;
import dev.ladle.transfer.format.value.Zone;
import dev.ladle.transfer.row.Kind;
import java.time.LocalDate;
import java.time.ZoneId;

/** One column's dates and times as Hive's types hold them. Those have no zone, so an instant shows its wall clock. */
final class HiveTimeConverter {
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    /** Readers of Sqoop's milliseconds count earlier days in the Julian calendar. */
    private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

    private static final long LAST_JULIAN_DAY = LocalDate.of(1582, 10, 4).toEpochDay();

    private static final int NANOS_PER_MILLI = 1_000_000;

    private final Kind kind;
    private final Zone zone;
    private final HiveGeneration hive;
    private final MutableDateTime time = new MutableDateTime();
    private final TimeOfDay timeOfDay = new TimeOfDay();

    HiveTimeConverter(Kind kind, ZoneId zone, HiveGeneration hive) {
        this.kind = kind;
        this.hive = hive;
        this.zone = new Zone(zone);
    }

    boolean temporal() {
        return kind == Kind.DATE || kind == Kind.TIME || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
    }

    void date(byte[] value, int from, int to, ByteBuilder out) {
        readWallClock(value, from, to);
        if (!time.midnight()) {
            throw new HiveConversionException("it has a time of day");
        }
        time.printDate(out);
    }

    void timestamp(byte[] value, int from, int to, ByteBuilder out) {
        readWallClock(value, from, to);
        time.printTimestamp(out);
    }

    /** As in text files, only the first showing of a repeated hour gets an offset. */
    void instantAsText(byte[] value, int from, int to, ByteBuilder out) {
        if (zone.utc() || time.parse(value, from, to) != MutableDateTime.Form.REGULAR) {
            out.add(value, from, to);
            return;
        }
        long instant = time.epochSecond();
        int offset = zone.offsetAt(instant);
        time.set(instant + offset, time.nano());
        time.printTimestamp(zone.toInstant(instant + offset) == instant ? MutableDateTime.NO_OFFSET : offset, out);
    }

    /** The milliseconds since 1970 that Sqoop put into BIGINT columns. */
    long millis(byte[] value, int from, int to) {
        if (kind == Kind.TIME) {
            long nanos = timeOfDay.parse(value, from, to);
            if (nanos < 0 || nanos >= TimeOfDay.NANOS_PER_DAY) {
                throw new HiveConversionException();
            }
            time.set(nanos / TimeOfDay.NANOS_PER_SECOND, (int) (nanos % TimeOfDay.NANOS_PER_SECOND));
        } else if (time.parse(value, from, to) != MutableDateTime.Form.REGULAR
                || time.epochDay() < FIRST_GREGORIAN_DAY) {
            throw new HiveConversionException();
        }
        if (time.nano() % NANOS_PER_MILLI != 0) {
            throw new HiveConversionException("it holds whole milliseconds");
        }
        // A date whose midnight was skipped starts a little later, and is still that date.
        long second = switch (kind) {
            case INSTANT -> time.epochSecond();
            case DATE -> zone.toInstantLeniently(time.epochSecond());
            default -> zone.toInstant(time.epochSecond());
        };
        if (second == Zone.SKIPPED) {
            throw new HiveConversionException("the clocks of " + zone + " skipped that time");
        }
        return second * 1000 + time.nano() / NANOS_PER_MILLI;
    }

    private void readWallClock(byte[] value, int from, int to) {
        if (time.parse(value, from, to) != MutableDateTime.Form.REGULAR || time.offset() != MutableDateTime.NO_OFFSET) {
            throw new HiveConversionException();
        }
        if (kind == Kind.INSTANT && !zone.utc()) {
            long instant = time.epochSecond();
            time.set(zone.toWallClock(instant), time.nano());
            if (zone.toInstant(time.epochSecond()) != instant) {
                throw new HiveConversionException(
                        "the clocks of " + zone + " show that time twice, which they do not under TZ=UTC");
            }
        }
        if (time.epochDay() < FIRST_DAY || time.epochDay() > LAST_DAY) {
            throw new HiveConversionException("Hive's years run from 1 to 9999");
        }
        if (hive == HiveGeneration.HIVE_2
                && time.epochDay() > LAST_JULIAN_DAY
                && time.epochDay() < FIRST_GREGORIAN_DAY) {
            throw new HiveConversionException("before version 3.1, Hive's calendar lacks 5 to 14 October 1582");
        }
    }
}
