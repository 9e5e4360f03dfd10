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
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.DateTimeException;

/** Spells the numbers that a file stores for dates and times. Each method returns the kind of its spelling. */
final class TimeDecoder {
    static final int JULIAN_DAY_OF_1970 = 2_440_588;

    private final Column column;
    private final StoredType type;
    private final Zone zone;
    private final boolean julian;
    private final boolean cuts;
    private final MutableDateTime dateTime = new MutableDateTime();

    TimeDecoder(Column column, StoredType type, Provenance provenance, FormatOptions options) {
        this.column = column;
        this.type = type;
        zone = new Zone(provenance.zone());
        julian = provenance.countsJulian(type);
        cuts = options.types() == TypeMode.SQOOP;
    }

    Kind spell(long stored, ByteBuilder out) {
        if (type.form() != Form.TIME && type.form() != Form.SQOOP_TIME && infinite(stored)) {
            out.add(stored > 0 ? "infinity" : "-infinity");
            return Kind.STRING;
        }
        if (type.form() == Form.DATE) {
            return spellDate(stored * MutableDateTime.SECONDS_PER_DAY, out);
        }
        long unitsPerSecond = NumberText.powerOfTen(type.scale());
        long second = Math.floorDiv(stored, unitsPerSecond);
        int nano = (int) (Math.floorMod(stored, unitsPerSecond) * (TimeOfDay.NANOS_PER_SECOND / unitsPerSecond));
        return spell(second, nano, out);
    }

    Kind spellTimestamp(long millis, int nanoOfSecond, ByteBuilder out) {
        if (nanoOfSecond < 0 || nanoOfSecond >= TimeOfDay.NANOS_PER_SECOND) {
            throw new ValueException(column, "the file holds no timestamp here.");
        }
        return infinite(millis) ? spell(millis, out) : spell(Math.floorDiv(millis, 1000), nanoOfSecond, out);
    }

    Kind spellInt96(byte[] value, int from, int to, ByteBuilder out) {
        ByteBuffer parts = ByteBuffer.wrap(value, from, to - from).order(ByteOrder.LITTLE_ENDIAN);
        long nanoOfDay = parts.getLong();
        long day = (long) parts.getInt() - JULIAN_DAY_OF_1970;
        return spell(
                day * MutableDateTime.SECONDS_PER_DAY + Math.floorDiv(nanoOfDay, TimeOfDay.NANOS_PER_SECOND),
                (int) Math.floorMod(nanoOfDay, TimeOfDay.NANOS_PER_SECOND),
                out);
    }

    /** DuckDB and its like store infinity as the largest number. */
    private boolean infinite(long stored) {
        if (type.sqoopMillis()) {
            return stored == HybridCalendar.INFINITY || stored == HybridCalendar.MINUS_INFINITY;
        }
        return Math.abs(stored) == (type.form() == Form.DATE ? Integer.MAX_VALUE : Long.MAX_VALUE);
    }

    private Kind spell(long second, int nano, ByteBuilder out) {
        return switch (type.form()) {
            case TIME -> spellTime(second, nano, out);
            case SQOOP_TIME ->
                spellTime(Math.floorMod(zone.toWallClock(second), MutableDateTime.SECONDS_PER_DAY), nano, out);
            case SQOOP_DATE -> spellDate(startOfDay(second, nano), out);
            case TIMESTAMP, LOCAL_INT96 -> spellWallClock(second, nano, out);
            default -> spellInstant(second, nano, out);
        };
    }

    private long startOfDay(long instant, int nano) {
        long wallClock = zone.toWallClock(instant);
        long midnight = wallClock - Math.floorMod(wallClock, MutableDateTime.SECONDS_PER_DAY);
        if (!cuts && (nano != 0 || (wallClock != midnight && instant != zone.toInstantLeniently(midnight)))) {
            ByteBuilder shown = new ByteBuilder();
            spellWallClock(wallClock, nano, shown);
            throw new ValueException(
                    column,
                    "'" + shown + "' is no midnight in the time zone " + zone + ", so its date is in doubt. Run in the"
                            + " zone that the file was written in (TZ), or drop the time of day with --sqoop-types.");
        }
        return midnight;
    }

    private Kind spellInstant(long instant, int nano, ByteBuilder out) {
        if (column.kind() == Kind.INSTANT) {
            spellWallClock(instant, nano, out);
            return Kind.INSTANT;
        }
        if (column.kind() == Kind.STRING && !type.sqoopMillis()) {
            set(instant, nano);
            dateTime.printTimestamp(0, out);
            return Kind.STRING;
        }
        return spellWallClock(zone.toWallClock(instant), nano, out);
    }

    private Kind spellWallClock(long second, int nano, ByteBuilder out) {
        set(second, nano);
        dateTime.printTimestamp(out);
        return Kind.TIMESTAMP;
    }

    private Kind spellDate(long second, ByteBuilder out) {
        set(second, 0);
        dateTime.printDate(out);
        return Kind.DATE;
    }

    private Kind spellTime(long second, int nano, ByteBuilder out) {
        if (second < 0 || second > MutableDateTime.SECONDS_PER_DAY) {
            throw new ValueException(column, second + " seconds after midnight is no time of day.");
        }
        TimeOfDay.print(second * TimeOfDay.NANOS_PER_SECOND + nano, out);
        return Kind.TIME;
    }

    private void set(long second, int nano) {
        long gregorian = julian ? HybridCalendar.toGregorian(second) : second;
        if (gregorian == HybridCalendar.MISSING) {
            throw new ValueException(column, "the date is a 29 February that only the Julian calendar has.");
        }
        try {
            dateTime.set(gregorian, nano);
        } catch (DateTimeException e) {
            throw new ValueException(column, "the file holds a time beyond the years of any calendar.");
        }
    }
}
