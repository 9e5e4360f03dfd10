package dev.ladle.transfer.database.postgresql;

import static dev.ladle.transfer.database.postgresql.BinaryCopyFormat.MICROS_PER_DAY;
import static dev.ladle.transfer.database.postgresql.BinaryCopyFormat.putShort;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.MutableDateTime;
import dev.ladle.transfer.format.value.NumberText;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.SmallByteRangeCopier;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/** Writes rows in {@code COPY}'s binary format, which spares the server its parsing. It takes ordinary values only. */
final class BinaryCopyEncoder {
    private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);
    private static final int UNUSUAL = -1;

    /** The most that a field takes beyond the length of its text. */
    private static final int OVERHEAD = 32;

    /** Longer numbers and later years come near the server's limits, which it explains better for text. */
    private static final int LONGEST_NUMERIC = 1000;

    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();

    private final Form[] forms;
    private final MutableDateTime dateTime = new MutableDateTime();

    private BinaryCopyEncoder(Form[] forms) {
        this.forms = forms;
    }

    /**
     * Absent unless every column is of a type whose binary form is known here, and holds that type's usual kind.
     *
     * @param typeIds each column's {@code atttypid}
     */
    static Optional<BinaryCopyEncoder> of(List<Kind> kinds, List<String> typeIds) {
        Form[] forms = new Form[kinds.size()];
        for (int column = 0; column < forms.length; column++) {
            Optional<Form> form = Form.of(kinds.get(column), typeIds.get(column));
            if (form.isEmpty()) {
                return Optional.empty();
            }
            forms[column] = form.get();
        }
        return Optional.of(new BinaryCopyEncoder(forms));
    }

    static void begin(ByteBuilder out) {
        out.add(HEADER);
    }

    static void end(ByteBuilder out) {
        out.addBigEndian(BinaryCopyFormat.END, Short.BYTES);
    }

    /** Returns false, and adds nothing, if the row holds an unusual value, such as NaN, a year BC or a large one. */
    boolean add(Row row, ByteBuilder out) {
        if (row.holdsLargeValues()) {
            return false;
        }
        int last = forms.length - 1;
        int text = row.offset(last) + (row.isNull(last) ? 0 : row.length(last));
        byte[] fields = out.reserve(Math.addExact(text, forms.length * OVERHEAD));
        int at = putShort(fields, out.length(), forms.length);
        for (int column = 0; column < forms.length; column++) {
            if (row.isNull(column)) {
                at = BinaryCopyFormat.putInt(fields, at, BinaryCopyFormat.NULL);
                continue;
            }
            int from = row.offset(column);
            int start = at + Integer.BYTES;
            int end = put(forms[column], row.bytes(), from, from + row.length(column), fields, start);
            if (end == UNUSUAL) {
                return false;
            }
            BinaryCopyFormat.putInt(fields, at, end - start);
            at = end;
        }
        out.resize(at);
        return true;
    }

    /** Whole numbers have been checked against their column's range. */
    private int put(Form form, byte[] text, int from, int to, byte[] fields, int at) {
        return switch (form) {
            case BYTES -> {
                SmallByteRangeCopier.copy(text, from, fields, at, to - from);
                yield at + to - from;
            }
            case BOOLEAN -> {
                fields[at] = (byte) (text[from] == 't' ? 1 : 0);
                yield at + 1;
            }
            case SHORT -> putShort(fields, at, (int) NumberText.parseLong(text, from, to));
            case INT -> BinaryCopyFormat.putInt(fields, at, (int) NumberText.parseLong(text, from, to));
            case LONG -> BinaryCopyFormat.putLong(fields, at, NumberText.parseLong(text, from, to));
            case FLOAT ->
                BinaryCopyFormat.putInt(fields, at, Float.floatToIntBits(NumberText.parseFloat(text, from, to)));
            case DOUBLE ->
                BinaryCopyFormat.putLong(fields, at, Double.doubleToLongBits(NumberText.parseDouble(text, from, to)));
            case NUMERIC -> numeric(text, from, to, fields, at);
            case DATE, TIMESTAMP -> time(form, text, from, to, fields, at);
        };
    }

    /** The server drops groups of zeros at either end. */
    private static int numeric(byte[] text, int from, int to, byte[] fields, int start) {
        if (text[to - 1] > '9' || to - from > LONGEST_NUMERIC) {
            return UNUSUAL;
        }
        boolean negative = text[from] == '-';
        int first = negative ? from + 1 : from;
        int point = first;
        while (point < to && text[point] != '.') {
            point++;
        }
        int at = start + BinaryCopyFormat.NUMERIC_HEADER_BYTES;
        int group = 0;
        int filled = -(point - first) & 3;
        for (int next = first; next < to; next++) {
            if (next != point) {
                group = group * 10 + text[next] - '0';
                if (++filled == 4) {
                    at = putShort(fields, at, group);
                    group = 0;
                    filled = 0;
                }
            }
        }
        if (filled > 0) {
            at = putShort(fields, at, group * (int) NumberText.powerOfTen(4 - filled));
        }
        putShort(fields, start, (at - start - BinaryCopyFormat.NUMERIC_HEADER_BYTES) / Short.BYTES);
        putShort(fields, start + 2, (point - first + 3) / 4 - 1);
        putShort(fields, start + 4, negative ? BinaryCopyFormat.NEGATIVE : 0);
        putShort(fields, start + 6, Math.max(to - point - 1, 0));
        return at;
    }

    private int time(Form form, byte[] text, int from, int to, byte[] fields, int at) {
        if (dateTime.parse(text, from, to) != MutableDateTime.Form.REGULAR) {
            return UNUSUAL;
        }
        long epochDay = dateTime.epochDay();
        if (epochDay < FIRST_DAY || epochDay > LAST_DAY) {
            return UNUSUAL;
        }
        long day = epochDay - BinaryCopyFormat.EPOCH_DAY;
        return form == Form.DATE
                ? BinaryCopyFormat.putInt(fields, at, (int) day)
                : BinaryCopyFormat.putLong(fields, at, day * MICROS_PER_DAY + dateTime.nanoOfDay() / 1000);
    }

    private enum Form {
        BYTES,
        BOOLEAN,
        SHORT,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        NUMERIC,
        DATE,
        TIMESTAMP;

        static Optional<Form> of(Kind kind, String typeId) {
            return Optional.ofNullable(
                    switch (kind + " " + typeId) {
                        case "BINARY 17", "STRING 25", "STRING 1042", "STRING 1043" -> BYTES;
                        case "BOOLEAN 16" -> BOOLEAN;
                        case "INT 21" -> SHORT;
                        case "INT 23" -> INT;
                        case "LONG 20" -> LONG;
                        case "FLOAT 700" -> FLOAT;
                        case "DOUBLE 701" -> DOUBLE;
                        case "DECIMAL 1700" -> NUMERIC;
                        case "DATE 1082" -> DATE;
                        case "TIMESTAMP 1114", "INSTANT 1184" -> TIMESTAMP;
                        default -> null;
                    });
        }
    }
}
