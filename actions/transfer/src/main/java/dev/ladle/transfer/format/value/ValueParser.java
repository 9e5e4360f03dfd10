package dev.ladle.transfer.format.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.LargeValue;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.ValueException;
import java.io.IOException;
import java.math.BigInteger;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Checks the text of one column's values, and adds them to rows in the form that the column's {@link Kind} prescribes. */
public final class ValueParser {
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);
    private static final Pattern ANY_DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d( [\\d:.]+)?");
    private static final int INT_DIGITS = 9;
    private static final int UNSIGNED_LONG_CHARACTERS = 20;
    private static final int FLOAT_DIGITS = 6;
    private static final int DOUBLE_DIGITS = 15;

    private final Column column;
    private final Kind kind;
    private final Zone zone;
    private final ByteBuilder spelled = new ByteBuilder();
    private final MutableDateTime dateTime = new MutableDateTime();
    private final TimeOfDay timeOfDay = new TimeOfDay();

    /** The zone is that of times that state no offset. */
    public ValueParser(Column column, Zone zone) {
        this.column = column;
        this.kind = column.kind();
        this.zone = zone;
    }

    /**
     * Except in text columns, spaces around a value are ignored. An empty value is NULL, except in text and binary columns.
     *
     * @throws ValueException if the text is no value of the column's kind
     */
    public void add(byte[] text, int start, int end, Row row) {
        if (kind == Kind.STRING) {
            if (!Utf8.valid(text, start, end)) {
                throw ValueParseErrorDiagnosis.of(column, text, start, end);
            }
            row.add(text, start, end - start);
            return;
        }
        int from = start;
        int to = end;
        while (from < to && text[from] == ' ') {
            from++;
        }
        while (from < to && text[to - 1] == ' ') {
            to--;
        }
        if (from == to && kind != Kind.BINARY) {
            row.addNull();
        } else if (alreadySpelled(text, from, to)) {
            row.add(text, from, to - from);
        } else if (respell(text, from, to)) {
            row.add(spelled.array(), 0, spelled.length());
        } else if (column.takesImpossibleDays()
                && ANY_DAY.matcher(Utf8.decode(text, from, to)).matches()) {
            row.add(text, from, to - from);
        } else {
            throw ValueParseErrorDiagnosis.of(column, text, from, to);
        }
    }

    /** Whether the text is a value of the column's kind, in UTC. */
    public static boolean accepts(Column column, byte[] text, int from, int to) {
        try {
            new ValueParser(column, new Zone(ZoneOffset.UTC)).add(text, from, to, new Row(1));
            return true;
        } catch (ValueException noValue) {
            return false;
        }
    }

    /** As the other {@code add}, for text in a temporary file. It closes that file, or hands it to the row. */
    public void add(LargeValue text, Row row) throws IOException {
        if (kind == Kind.STRING && Utf8.valid(text)) {
            row.addLarge(text);
            return;
        }
        LargeValue bytes = new LargeValue();
        try (text) {
            if (kind == Kind.BINARY && HexText.parse(text, bytes)) {
                row.addLarge(bytes);
                return;
            }
        }
        bytes.close();
        String wanted = kind == Kind.STRING
                ? "UTF-8 text"
                : kind == Kind.BINARY ? "bytes in hexadecimal" : "a value of the type " + column.typeName();
        throw new ValueException(column, "the field, which has " + text.length() + " bytes, is not " + wanted + ".");
    }

    private boolean alreadySpelled(byte[] text, int from, int to) {
        return switch (kind) {
            case BOOLEAN -> Utf8.equal(text, from, to, TRUE) || Utf8.equal(text, from, to, FALSE);
            case INT -> NumberNormalizer.shortInteger(text, from, to, INT_DIGITS);
            case LONG -> NumberNormalizer.shortInteger(text, from, to, NumberText.LONG_DIGITS);
            case FLOAT -> NumberNormalizer.shortFloat(text, from, to, FLOAT_DIGITS);
            case DOUBLE -> NumberNormalizer.shortFloat(text, from, to, DOUBLE_DIGITS);
            case DECIMAL -> NumberNormalizer.wholeDigits(text, from, to) > 0;
            case DATE -> to - from == MutableDateTime.PLAIN_DATE && dateTime.parsePlain(text, from, to);
            case STRING, BINARY, TIME, TIMESTAMP, INSTANT -> false;
        };
    }

    private boolean respell(byte[] text, int from, int to) {
        spelled.clear();
        return switch (kind) {
            case BOOLEAN -> spell(truth(Utf8.decode(text, from, to)));
            case INT, LONG -> spell(integer(truthAsDigit(text, from, to)));
            case FLOAT, DOUBLE -> spell(NumberNormalizer.floating(Utf8.decode(text, from, to), kind == Kind.FLOAT));
            case DECIMAL -> spell(NumberNormalizer.decimal(truthAsDigit(text, from, to)));
            case BINARY -> HexText.parse(text, from, to, spelled);
            case DATE -> spellDate(text, from, to);
            case TIME -> spellTime(text, from, to);
            case TIMESTAMP, INSTANT -> spellTimestamp(text, from, to);
            case STRING -> throw new IllegalStateException("Text is never respelled");
        };
    }

    private boolean spell(Optional<String> spelling) {
        spelling.ifPresent(spelled::add);
        return spelling.isPresent();
    }

    /** An import spells a {@code tinyint(1)} or a {@code bit(1)} as a boolean, and its target may be a plain number. */
    private static String truthAsDigit(byte[] text, int from, int to) {
        return Utf8.equal(text, from, to, TRUE)
                ? "1"
                : Utf8.equal(text, from, to, FALSE) ? "0" : Utf8.decode(text, from, to);
    }

    private Optional<String> truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "on", "1" -> Optional.of("true");
            case "false", "f", "no", "n", "off", "0" -> Optional.of("false");
            default ->
                column.typeName().toLowerCase(Locale.ROOT).contains("tinyint") ? integer(text) : Optional.empty();
        };
    }

    private Optional<String> integer(String text) {
        return NumberNormalizer.decimal(text)
                .filter(plain -> !ValueParseErrorDiagnosis.mayGroupThousands(text))
                .map(plain -> plain.replaceFirst("\\.0+$", ""))
                .filter(plain -> plain.length() <= UNSIGNED_LONG_CHARACTERS && plain.matches("-?\\d+"))
                .filter(plain -> fits(new BigInteger(plain)));
    }

    private boolean fits(BigInteger number) {
        if (kind != Kind.LONG) {
            return number.bitLength() < Integer.SIZE;
        }
        return number.bitLength() < Long.SIZE || (number.bitLength() == Long.SIZE && number.signum() > 0);
    }

    private boolean spellDate(byte[] text, int from, int to) {
        if (dateTime.parse(text, from, to) == MutableDateTime.Form.INVALID) {
            return false;
        }
        if (!dateTime.midnight()) {
            throw new ValueException(
                    column, Utf8.shown(text, from, to) + " has a time of day, which a date column would lose.");
        }
        requireOwnOffset(text, from, to);
        dateTime.printDate(spelled);
        return true;
    }

    private boolean spellTime(byte[] text, int from, int to) {
        long nanos = timeOfDay.parse(text, from, to);
        if (nanos == TimeOfDay.INVALID) {
            return false;
        }
        TimeOfDay.print(nanos, spelled);
        return true;
    }

    private boolean spellTimestamp(byte[] text, int from, int to) {
        MutableDateTime.Form form = dateTime.parse(text, from, to);
        if (form == MutableDateTime.Form.INVALID) {
            return false;
        }
        if (kind == Kind.TIMESTAMP) {
            requireOwnOffset(text, from, to);
        } else if (form == MutableDateTime.Form.REGULAR && dateTime.offset() != MutableDateTime.NO_OFFSET) {
            dateTime.set(dateTime.epochSecond() - dateTime.offset(), dateTime.nano());
        } else if (form == MutableDateTime.Form.REGULAR && !zone.utc()) {
            long instant = zone.toInstant(dateTime.epochSecond());
            if (instant == Zone.SKIPPED) {
                throw new ValueException(
                        column,
                        Utf8.shown(text, from, to) + " never happened in the time zone " + zone
                                + ". Run in the zone that the file was written in (TZ), or give the value an offset.");
            }
            dateTime.set(instant, dateTime.nano());
        }
        dateTime.printTimestamp(spelled);
        return true;
    }

    /** A column without a zone could get the time as it is written, or converted. Only the zone's own offset leaves no doubt. */
    private void requireOwnOffset(byte[] text, int from, int to) {
        int offset = dateTime.offset();
        if (offset != MutableDateTime.NO_OFFSET && offset != zone.offsetAt(dateTime.epochSecond() - offset)) {
            throw new ValueException(
                    column,
                    Utf8.shown(text, from, to)
                            + " has an offset, and the column has no time zone. That is ambiguous: the"
                            + " time could be kept as it is written, or converted to " + zone + ". To keep it, remove"
                            + " the offset, or name the zone that it stands for with -D ladle.files.zone. To keep the"
                            + " instant, use a column with a time zone.");
        }
    }
}
