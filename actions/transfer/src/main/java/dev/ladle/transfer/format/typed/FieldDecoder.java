package dev.ladle.transfer.format.typed;

import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.lob.LobReader;
import dev.ladle.transfer.format.typed.StoredType.Form;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.NumberText;
import dev.ladle.transfer.format.value.ValueParser;
import dev.ladle.transfer.format.value.Zone;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.ValueException;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Types;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Spells a stored value and keeps it until its turn in the row comes. A value of another kind than its column's is
 * checked as if it had come from a text file.
 */
public final class FieldDecoder implements ValueSink {
    private final Column column;
    private final StoredType type;
    private final TimeDecoder times;
    private final ValueParser parser;
    private final LobReader lobs;
    private final ByteBuilder spelled = new ByteBuilder();

    /** The kind whose spelling the value has; null for NULL. */
    private @Nullable Kind kind;

    public FieldDecoder(
            Column column, StoredType stored, Provenance provenance, FormatOptions options, LobReader lobs) {
        this.column = column;
        this.lobs = lobs;
        type = asMeantFor(column, stored);
        times = new TimeDecoder(column, type, provenance, options);
        parser = new ValueParser(column, new Zone(options.zone()));
    }

    /** As for Sqoop, the column decides whether a plain long is a number, a date or a time. */
    private static StoredType asMeantFor(Column column, StoredType stored) {
        if (stored.form() != Form.LONG && !stored.sqoopMillis()) {
            return stored;
        }
        return switch (column.kind()) {
            case DATE -> StoredType.ofLong(Types.DATE);
            case TIME -> StoredType.ofLong(Types.TIME);
            case TIMESTAMP, INSTANT -> StoredType.ofLong(Types.TIMESTAMP);
            case LONG, DECIMAL -> StoredType.of(Form.LONG);
            default -> stored;
        };
    }

    /** Adds the value that was put last. */
    public void addTo(Row row) throws IOException {
        if (kind == null) {
            row.addNull();
            return;
        }
        byte[] value = spelled.array();
        int length = spelled.length();
        boolean bytes = kind == Kind.STRING || kind == Kind.BINARY;
        if (bytes && lobs.addIfReference(column, value, 0, length, row)) {
            return;
        }
        if (bytes ? column.kind() == Kind.BINARY : kind == column.kind()) {
            row.add(value, 0, length);
        } else if (column.kind() == Kind.BINARY) {
            throw new ValueException(column, "the file holds a " + type + ", which a binary column cannot take.");
        } else {
            parser.add(value, 0, length, row);
        }
    }

    @Override
    public void putNull() {
        kind = null;
    }

    @Override
    public void putBoolean(boolean value) {
        if (column.kind() == Kind.BOOLEAN || column.kind() == Kind.STRING) {
            spell(Kind.BOOLEAN).add(String.valueOf(value));
        } else {
            spell(Kind.INT).addNumber(value ? 1 : 0);
        }
    }

    @Override
    public void putInt(int value) {
        if (type.form() == Form.INT) {
            spell(Kind.INT).addNumber(value);
        } else {
            putLong(type.form() == Form.UNSIGNED_INT ? Integer.toUnsignedLong(value) : value);
        }
    }

    @Override
    public void putLong(long value) {
        switch (type.form()) {
            case LONG, UNSIGNED_INT -> spell(Kind.LONG).addNumber(value);
            case UNSIGNED_LONG -> spell(Kind.LONG).add(Long.toUnsignedString(value));
            case DECIMAL -> putDecimal(value, type.scale());
            default -> kind = times.spell(value, spelled.clear());
        }
    }

    @Override
    public void putTimestamp(long millis, int nanoOfSecond) {
        if (type.sqoopMillis() || type.form() == Form.TIMESTAMP || type.form() == Form.INSTANT) {
            kind = times.spellTimestamp(millis, nanoOfSecond, spelled.clear());
        } else {
            putLong(millis);
        }
    }

    @Override
    public void putFloat(float value) {
        spell(Kind.FLOAT).add(Float.toString(value));
    }

    @Override
    public void putDouble(double value) {
        spell(Kind.DOUBLE).add(Double.toString(value));
    }

    @Override
    public void putBytes(byte[] value, int from, int to) {
        switch (type.form()) {
            case DECIMAL -> putTwosComplement(value, from, to);
            case INT96, LOCAL_INT96 -> kind = times.spellInt96(value, from, to, spelled.clear());
            case UUID -> putUuid(value, from, to);
            default -> spell(Kind.BINARY).add(value, from, to);
        }
    }

    @Override
    public void putDecimal(long unscaled, int scale) {
        NumberText.printDecimal(unscaled, scale, spell(Kind.DECIMAL));
    }

    @Override
    public void putDecimal(BigInteger unscaled, int scale) {
        NumberText.printDecimal(unscaled, scale, spell(Kind.DECIMAL));
    }

    private void putTwosComplement(byte[] value, int from, int to) {
        if (to - from > Long.BYTES) {
            putDecimal(new BigInteger(value, from, to - from), type.scale());
            return;
        }
        long unscaled = from < to && value[from] < 0 ? -1 : 0;
        for (int at = from; at < to; at++) {
            unscaled = unscaled << 8 | (value[at] & 0xff);
        }
        putDecimal(unscaled, type.scale());
    }

    private void putUuid(byte[] value, int from, int to) {
        if (column.kind() == Kind.BINARY) {
            spell(Kind.BINARY).add(value, from, to);
        } else {
            ByteBuffer halves = ByteBuffer.wrap(value, from, to - from);
            spell(Kind.STRING).add(new UUID(halves.getLong(), halves.getLong()).toString());
        }
    }

    private ByteBuilder spell(Kind spelling) {
        kind = spelling;
        return spelled.clear();
    }
}
