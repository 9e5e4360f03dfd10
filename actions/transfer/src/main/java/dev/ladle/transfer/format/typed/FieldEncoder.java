package dev.ladle.transfer.format.typed;

import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.TypeMode;
import dev.ladle.transfer.format.lob.LobReference;
import dev.ladle.transfer.format.lob.LobWriter;
import dev.ladle.transfer.format.value.NumberText;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.LargeValue;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.ValueException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Parses one column's values from rows straight into a file's encoder, exactly or not at all. */
public final class FieldEncoder {
    private final Column column;
    private final StoredType type;
    private final ValueSink sink;
    private final LobWriter lobs;
    private final boolean cuts;
    private final boolean mayBeLarge;
    private final @Nullable TimeEncoder times;

    public FieldEncoder(Column column, StoredType type, FormatOptions options, LobWriter lobs, ValueSink sink) {
        this(column, type, options, lobs, sink, false);
    }

    /** @param julian whether dates and INT96 before 15 October 1582 are counted in the Julian calendar */
    public FieldEncoder(
            Column column, StoredType type, FormatOptions options, LobWriter lobs, ValueSink sink, boolean julian) {
        this.column = column;
        this.type = type;
        this.sink = sink;
        this.lobs = lobs;
        cuts = options.types() == TypeMode.SQOOP;
        mayBeLarge = column.kind() == Kind.BINARY || LobReference.appliesTo(column);
        times = switch (column.kind()) {
            case DATE, TIME, TIMESTAMP, INSTANT -> new TimeEncoder(column, type, options, sink, julian);
            default -> null;
        };
    }

    /** Puts a value into the sink, or throws a {@link ValueException} if the stored type cannot hold it. */
    public void encode(Row row, int index) throws IOException {
        if (row.isNull(index)) {
            sink.putNull();
            return;
        }
        LargeValue large = row.large(index);
        Optional<LobReference> stored = large == null ? Optional.empty() : lobs.storeIfNeeded(column, large);
        if (stored.isPresent()) {
            sink.putReference(stored.get());
            return;
        }
        row.load(index);
        byte[] value = row.bytes();
        int from = row.offset(index);
        int to = from + row.length(index);
        if (times != null) {
            times.encode(value, from, to);
            return;
        }
        try {
            switch (type.form()) {
                case BOOLEAN -> encodeBoolean(value, from, to);
                case INT -> sink.putInt(Math.toIntExact(NumberText.parseLong(value, from, to)));
                case LONG -> sink.putLong(NumberText.parseLong(value, from, to));
                case FLOAT -> sink.putFloat(NumberText.parseFloat(value, from, to));
                case DOUBLE -> sink.putDouble(NumberText.parseDouble(value, from, to));
                case DECIMAL -> encodeDecimal(value, from, to);
                default -> encodeBytes(value, from, to);
            }
        } catch (NumberFormatException | ArithmeticException e) {
            throw outOfRange(value, from, to);
        }
    }

    private void encodeBoolean(byte[] value, int from, int to) {
        if (value[from] != 't' && value[from] != 'f' && !cuts) {
            throw ConversionErrors.inAnyType(column, value, from, to, type, "Integer");
        }
        sink.putBoolean(value[from] != 'f');
    }

    private void encodeDecimal(byte[] value, int from, int to) {
        boolean sized = type.precision() > 0;
        int scale = sized ? type.scale() : NumberText.scale(value, from, to);
        long small = NumberText.unscaled(value, from, to, scale);
        if (small != NumberText.NOT_SMALL) {
            if (sized
                    && type.precision() < NumberText.LONG_DIGITS
                    && Math.abs(small) >= NumberText.powerOfTen(type.precision())) {
                throw outOfRange(value, from, to);
            }
            sink.putDecimal(small, scale);
            return;
        }
        BigDecimal large = new BigDecimal(Utf8.decode(value, from, to)).setScale(scale);
        if (sized && large.precision() > type.precision()) {
            throw outOfRange(value, from, to);
        }
        sink.putDecimal(large.unscaledValue(), scale);
    }

    private void encodeBytes(byte[] value, int from, int to) throws IOException {
        Optional<LobReference> reference = mayBeLarge ? lobs.storeIfNeeded(column, value, from, to) : Optional.empty();
        if (reference.isPresent()) {
            sink.putReference(reference.get());
        } else {
            sink.putBytes(value, from, to);
        }
    }

    private ValueException outOfRange(byte[] value, int from, int to) {
        String logical = type.form() == StoredType.Form.LONG ? " --logical-types (Avro or Parquet) or" : "";
        return new ValueException(
                column,
                Utf8.shown(value, from, to) + " cannot be stored as a " + type
                        + ", even with --sqoop-types. Keep it with" + logical + " --map-column-java " + column.name()
                        + "=String.");
    }
}
