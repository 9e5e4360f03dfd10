package dev.ladle.hive.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.hive.table.HiveGeneration;
import dev.ladle.hive.table.HiveType;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.HexText;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Spells one column's values for a Hive type. Hive would turn one that does not fit into NULL, or cut it. */
final class HiveValueConverter {
    private final ColumnAssignment slot;
    private final HiveType type;
    private final int position;
    private final Kind kind;
    private final byte @Nullable [] replacement;
    private final HiveTimeConverter times;
    private final ByteBuilder spelled = new ByteBuilder();

    HiveValueConverter(ColumnAssignment slot, Optional<String> replacement, ZoneId zone, HiveGeneration hive) {
        this.slot = slot;
        this.replacement = replacement.map(text -> text.getBytes(UTF_8)).orElse(null);
        type = slot.type();
        position = slot.feed().map(ColumnAssignment.Feed::position).orElse(-1);
        kind = slot.feed().map(feed -> feed.column().kind()).orElse(Kind.STRING);
        times = new HiveTimeConverter(kind, zone, hive);
    }

    void add(Row source, Row fitted) {
        if (position < 0 || source.isNull(position)) {
            fitted.addNull();
            return;
        }
        byte[] value = source.bytes();
        int from = source.offset(position);
        int to = from + source.length(position);
        try {
            if (unchanged(value, from, to)) {
                fitted.add(value, from, to - from);
            } else {
                respell(value, from, to, spelled.clear());
                fitted.add(spelled.array(), 0, spelled.length());
            }
        } catch (HiveConversionException e) {
            throw slot.refusal(Utf8.shown(value, from, to) + " does not fit the Hive column " + slot.name() + " " + type
                    + e.getMessage()
                    + ". Give the column a type that holds it; for a new table, with --map-column-hive "
                    + slot.name() + "=STRING.");
        }
    }

    /** Tells the commonest values that fit without parsing them. */
    private boolean unchanged(byte[] value, int from, int to) {
        return switch (type.base()) {
            case STRING -> kind == Kind.STRING ? replacement == null : kind != Kind.BINARY && kind != Kind.INSTANT;
            case BINARY -> kind == Kind.BINARY || kind == Kind.STRING;
            case BOOLEAN -> kind == Kind.BOOLEAN && value[from] > '9';
            case INT, BIGINT ->
                (kind == Kind.INT || kind == Kind.LONG) && to - from < (type.base() == HiveType.Base.INT ? 10 : 19);
            case FLOAT -> kind == Kind.FLOAT;
            case DOUBLE -> kind == Kind.FLOAT || kind == Kind.DOUBLE;
            case DECIMAL -> kind == Kind.DECIMAL && HiveNumberConverter.plainDecimalFits(value, from, to, type);
            default -> false;
        };
    }

    private void respell(byte[] value, int from, int to, ByteBuilder out) {
        switch (type.base()) {
            case STRING, VARCHAR, CHAR -> text(value, from, to, out);
            case DATE -> times.date(value, from, to, out);
            case TIMESTAMP -> times.timestamp(value, from, to, out);
            case BOOLEAN -> out.add(truth(Utf8.decode(value, from, to)));
            case BINARY -> throw new HiveConversionException();
            default -> {
                if (times.temporal() && type.base() == HiveType.Base.BIGINT) {
                    out.addNumber(times.millis(value, from, to));
                } else if (kind == Kind.BINARY) {
                    throw new HiveConversionException();
                } else {
                    out.add(HiveNumberConverter.exactly(number(Utf8.decode(value, from, to)), type));
                }
            }
        }
    }

    private String number(String value) {
        if (kind == Kind.BOOLEAN && value.charAt(0) > '9') {
            return value.equals("true") ? "1" : "0";
        }
        return value.strip();
    }

    private static String truth(String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "true", "1" -> "true";
            case "false", "0" -> "false";
            default -> throw new HiveConversionException();
        };
    }

    private void text(byte[] value, int from, int to, ByteBuilder out) {
        if (kind == Kind.BINARY) {
            HexText.print(value, from, to, out);
        } else if (kind == Kind.INSTANT) {
            times.instantAsText(value, from, to, out);
        } else if (kind == Kind.STRING && replacement != null) {
            for (int at = from; at < to; at++) {
                if (value[at] == 1 || value[at] == '\n' || value[at] == '\r') {
                    out.add(replacement);
                } else {
                    out.add(value[at]);
                }
            }
        } else {
            out.add(value, from, to);
        }
        while (type.base() == HiveType.Base.CHAR && out.length() > 0 && out.array()[out.length() - 1] == ' ') {
            out.resize(out.length() - 1);
        }
        if (type.size() > 0 && out.length() > type.size() && characters(out) > type.size()) {
            throw new HiveConversionException("it has " + characters(out) + " characters");
        }
    }

    private static int characters(ByteBuilder text) {
        int count = 0;
        for (int at = 0; at < text.length(); at++) {
            count += (text.array()[at] & 0xc0) == 0x80 ? 0 : 1;
        }
        return count;
    }
}
