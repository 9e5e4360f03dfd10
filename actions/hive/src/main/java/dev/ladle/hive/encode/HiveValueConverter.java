package dev.ladle.hive.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.hive.table.HiveType;
import dev.ladle.hive.table.HiveVersionFamily;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.HexText;
import dev.ladle.transfer.format.value.MutableDateTime;
import dev.ladle.transfer.format.value.NumberText;
import dev.ladle.transfer.format.value.TimeOfDay;
import dev.ladle.transfer.format.value.TypedValue;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.format.value.Zone;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.ValueException;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * Converts one column's values to a Hive type, and refuses those that Hive would cut or turn into NULL. Hive's dates and
 * timestamps have no zone, so an instant becomes its wall-clock time.
 */
final class HiveValueConverter {
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final long LAST_JULIAN_DAY = LocalDate.of(1582, 10, 4).toEpochDay();
    private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
    private static final int NANOS_PER_MICRO = 1_000;

    private final HiveColumnAssignment column;
    private final HiveType type;
    private final int position;
    private final Kind kind;
    private final byte @Nullable [] replacement;
    private final Zone zone;
    private final HiveVersionFamily hive;
    private final HiveFileLayout.Format format;
    private final TypedValue value;
    private final MutableDateTime instant = new MutableDateTime();
    private final ByteBuilder out = new ByteBuilder();

    /** The format is that of the files which are to hold the values. Partition keys are text. */
    HiveValueConverter(HiveColumnAssignment column, HiveTableWriteSpec spec, HiveFileLayout.Format format) {
        this.column = column;
        replacement = spec.replacement().map(text -> text.getBytes(UTF_8)).orElse(null);
        zone = new Zone(spec.zone());
        hive = spec.files().hive();
        this.format = format;
        type = column.type();
        position = column.feed().map(HiveColumnAssignment.Feed::position).orElse(-1);
        kind = column.feed().map(feed -> feed.column().kind()).orElse(Kind.STRING);
        value = new TypedValue(kind, (shown, problem) -> refusal("it " + problem));
    }

    void add(Row source, Row target) {
        if (position < 0 || source.isNull(position)) {
            target.addNull();
            return;
        }
        value.at(source, position);
        if (fitsAsItIs(value.bytes(), value.from(), value.to())) {
            target.add(value.bytes(), value.from(), value.to() - value.from());
        } else {
            convert();
            target.add(out.array(), 0, out.length());
        }
    }

    /** Recognises the commonest values that fit, without parsing them. */
    private boolean fitsAsItIs(byte[] text, int from, int to) {
        return switch (type.base()) {
            case STRING -> kind == Kind.STRING ? replacement == null : kind != Kind.BINARY && kind != Kind.INSTANT;
            case BINARY -> kind == Kind.BINARY || kind == Kind.STRING;
            case BOOLEAN -> kind == Kind.BOOLEAN && text[from] > '9';
            case INT, BIGINT ->
                (kind == Kind.INT || kind == Kind.LONG) && to - from < (type.base() == HiveType.Base.INT ? 10 : 19);
            case FLOAT -> kind == Kind.FLOAT;
            case DOUBLE -> kind == Kind.FLOAT || kind == Kind.DOUBLE;
            case DECIMAL -> kind == Kind.DECIMAL && NumberText.fitsAsWritten(text, from, to, type.size(), type.scale());
            default -> false;
        };
    }

    private void convert() {
        out.clear();
        switch (type.base()) {
            case STRING, VARCHAR, CHAR -> addText(value.bytes(), value.from(), value.to());
            case BINARY -> throw refusal("it is neither binary nor text");
            case BOOLEAN -> out.add(Boolean.toString(value.asBoolean()));
            case TINYINT -> out.addNumber(number().asLong(Byte.SIZE));
            case SMALLINT -> out.addNumber(number().asLong(Short.SIZE));
            case INT -> out.addNumber(number().asLong(Integer.SIZE));
            case BIGINT -> out.addNumber(kind.isTemporal() ? epochMillis() : number().asLong(Long.SIZE));
            case FLOAT -> out.add(Float.toString(number().asFloat()));
            case DOUBLE -> out.add(Double.toString(number().asDouble()));
            case DECIMAL ->
                out.add(number().asDecimal(type.size(), type.scale()).toPlainString());
            case TIMESTAMP -> addTimestamp(wallClock());
            case DATE -> {
                MutableDateTime date = wallClock();
                if (!date.midnight()) {
                    throw refusal("it has a time of day");
                }
                date.printDate(out);
            }
        }
    }

    private TypedValue number() {
        if (kind == Kind.BINARY) {
            throw refusal("it is binary");
        }
        return value;
    }

    private void addText(byte[] text, int from, int to) {
        if (kind == Kind.BINARY) {
            HexText.print(text, from, to, out);
        } else if (kind == Kind.INSTANT) {
            instant.printInstant(text, from, to, zone, out);
        } else if (kind == Kind.STRING && replacement != null) {
            out.addReplacingHiveDelimiters(text, from, to, replacement);
        } else {
            out.add(text, from, to);
        }
        while (type.base() == HiveType.Base.CHAR && out.length() > 0 && out.array()[out.length() - 1] == ' ') {
            out.resize(out.length() - 1);
        }
        if (type.size() > 0 && out.length() > type.size()) {
            int characters = Utf8.characters(out.array(), 0, out.length());
            if (characters > type.size()) {
                throw refusal("it has " + characters + " characters");
            }
        }
    }

    private void addTimestamp(MutableDateTime time) {
        time.printTimestamp(out);
        int nano = time.nano();
        if (format == HiveFileLayout.Format.PARQUET && nano % NANOS_PER_MICRO != 0) {
            throw column.refusal("'" + out + "' is finer than the microseconds of a Parquet timestamp."
                    + " Store the table as ORC, or make the column a STRING.");
        }
        if (format != HiveFileLayout.Format.ORC || time.epochSecond() >= 0) {
            return;
        }
        String advice = " Store the table as Parquet, or make the column a STRING.";
        if (time.epochSecond() == -1 && nano >= TimeOfDay.NANOS_PER_MILLI) {
            throw column.refusal(
                    "'" + out + "' lies in the last second of 1969, which ORC reads back a second later." + advice);
        }
        if (hive != HiveVersionFamily.HIVE_4 && nano > 0 && nano < TimeOfDay.NANOS_PER_MILLI) {
            throw column.refusal("'" + out + "' lies before 1970 and less than a millisecond after a full second, which"
                    + " Hive before version 4 may read from ORC a second early." + advice);
        }
    }

    /** The milliseconds since 1970 that Sqoop put into BIGINT columns. */
    private long epochMillis() {
        MutableDateTime time;
        if (kind == Kind.TIME) {
            long nanos = value.asNanoOfDay();
            time = instant.set(nanos / TimeOfDay.NANOS_PER_SECOND, (int) (nanos % TimeOfDay.NANOS_PER_SECOND));
        } else {
            time = value.asDateTime();
        }
        if (time.epochDay() < FIRST_GREGORIAN_DAY) {
            throw refusal("readers of milliseconds count days before 15 October 1582 in the Julian calendar");
        }
        if (time.nano() % TimeOfDay.NANOS_PER_MILLI != 0) {
            throw refusal("it holds whole milliseconds");
        }
        // A date whose midnight was skipped starts a little later, and is still that date.
        long second = switch (kind) {
            case INSTANT -> time.epochSecond();
            case DATE -> zone.toInstantLeniently(time.epochSecond());
            default -> zone.toInstant(time.epochSecond());
        };
        if (second == Zone.SKIPPED) {
            throw refusal("the clocks of " + zone + " skipped that time");
        }
        return second * 1000 + time.nano() / TimeOfDay.NANOS_PER_MILLI;
    }

    private MutableDateTime wallClock() {
        MutableDateTime time = value.asDateTime();
        if (kind == Kind.INSTANT && !zone.utc()) {
            long second = time.epochSecond();
            time.set(zone.toWallClock(second), time.nano());
            if (zone.toInstant(time.epochSecond()) != second) {
                throw refusal("the clocks of " + zone + " show that time twice, which they do not under TZ=UTC");
            }
        }
        long day = time.epochDay();
        if (day < FIRST_DAY || day > LAST_DAY) {
            throw refusal("Hive's years run from 1 to 9999");
        }
        if (hive == HiveVersionFamily.HIVE_2 && day > LAST_JULIAN_DAY && day < FIRST_GREGORIAN_DAY) {
            throw refusal("before version 3.1, Hive's calendar lacks 5 to 14 October 1582");
        }
        return time;
    }

    private ValueException refusal(String reason) {
        return column.refusal(value.shown() + " does not fit the Hive column " + column.name() + " " + type + ": "
                + reason + ". Give the column a type that holds it; for a new table, with --map-column-hive "
                + column.name() + "=STRING.");
    }
}
