package dev.ladle.transfer.format.sequence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.UnreadableFileException;
import dev.ladle.transfer.format.lob.LobReader;
import dev.ladle.transfer.format.lob.LobReference;
import dev.ladle.transfer.format.typed.FieldDecoder;
import dev.ladle.transfer.format.typed.Provenance;
import dev.ladle.transfer.format.typed.ValueSink;
import dev.ladle.transfer.format.value.WritableEncoding;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.ValueException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads records by position. Where the file does not say its fields' types, they are taken to be the target's. */
final class SequenceFileRowReader implements RowReader {
    /** No database has more digits after the point, so a larger scale is some other field's bytes. */
    private static final int LARGEST_SCALE = 16_383;

    private final Location file;
    private final SequenceFileInput input;
    private final List<Column> columns;
    private final List<WritableFieldType> types;
    private final FieldDecoder[] decoders;
    private final Consumer<String> notices;
    private final boolean typesStated;
    private int width;
    private long record;

    SequenceFileRowReader(
            Storage storage, Location file, SequenceFileInput input, Layout target, Consumer<String> notices) {
        this.notices = notices;
        this.file = file;
        this.input = input;
        columns = target.schema().columns();
        types = input.header()
                .types()
                .orElseGet(() -> columns.stream().map(WritableFieldType::of).toList());
        typesStated = input.header().types().isPresent();
        width = types.size();
        if (width > columns.size() || !nullableFrom(width)) {
            throw new TransferException(file + " has " + types.size() + " fields where " + columns.size()
                    + " are expected. Name the file's columns, in its order, with " + TransferOption.COLUMNS + ".");
        }
        Provenance provenance = input.header().provenance(target.options().zone());
        LobReader lobs = new LobReader(storage, file);
        decoders = new FieldDecoder[width];
        for (int i = 0; i < decoders.length; i++) {
            decoders[i] = new FieldDecoder(columns.get(i), types.get(i).stored(), provenance, target.options(), lobs);
        }
    }

    @Override
    public boolean next(Row row) throws IOException {
        row.clear();
        record++;
        ByteBuffer value;
        try {
            value = input.next();
        } catch (IOException | RuntimeException e) {
            throw new UnreadableFileException(place(), "a SequenceFile", e);
        }
        if (value == null) {
            return false;
        }
        try {
            for (int i = 0; i < width; i++) {
                if (record == 1 && i > 0 && !typesStated && !value.hasRemaining() && nullableFrom(i)) {
                    width = i;
                    break;
                }
                read(value, types.get(i), decoders[i]);
                decoders[i].addTo(row);
            }
        } catch (ValueException e) {
            throw e.at(place());
        } catch (BufferUnderflowException | NumberFormatException e) {
            throw mismatch();
        }
        if (value.hasRemaining()) {
            throw mismatch();
        }
        if (record == 1 && !missing().isEmpty()) {
            notices.accept(file + " has no field for "
                    + missing().stream().map(Column::name).collect(Collectors.joining(", "))
                    + ". Its rows have NULL there.");
        }
        while (row.size() < columns.size()) {
            row.addNull();
        }
        return true;
    }

    /** The trailing columns that the records lack, as far as is known. They are read as NULL. */
    List<Column> missing() {
        return columns.subList(width, columns.size());
    }

    private boolean nullableFrom(int first) {
        return columns.stream().skip(first).allMatch(Column::nullable);
    }

    @Override
    public String place() {
        return file + ", record " + record;
    }

    @Override
    public void close() throws IOException {
        input.close();
    }

    private void read(ByteBuffer in, WritableFieldType type, ValueSink sink) {
        if (flag(in)) {
            sink.putNull();
            return;
        }
        switch (type) {
            case BOOLEAN -> sink.putBoolean(flag(in));
            case INT -> sink.putInt(in.getInt());
            case LONG, DATE, TIME -> sink.putLong(in.getLong());
            case FLOAT -> sink.putFloat(in.getFloat());
            case DOUBLE -> sink.putDouble(in.getDouble());
            case DECIMAL -> readDecimal(in, sink);
            case TIMESTAMP -> sink.putTimestamp(in.getLong(), in.getInt());
            case STRING, BYTES -> readBytes(in, type == WritableFieldType.STRING, sink);
            case CLOB, BLOB -> readLargeObject(in, type == WritableFieldType.CLOB, sink);
        }
    }

    private void readDecimal(ByteBuffer in, ValueSink sink) {
        int scale = in.getInt();
        if (scale < -LARGEST_SCALE || scale > LARGEST_SCALE) {
            throw mismatch();
        }
        if (flag(in)) {
            sink.putDecimal(in.getLong(), scale);
        } else {
            sink.putDecimal(new BigInteger(string(in)), scale);
        }
    }

    private void readLargeObject(ByteBuffer in, boolean text, ValueSink sink) {
        if (!flag(in)) {
            readBytes(in, text, sink);
            return;
        }
        byte[] spelling = ("externalLob(" + string(in) + "," + string(in) + "," + in.getLong() + "," + in.getLong()
                        + ")")
                .getBytes(UTF_8);
        sink.putReference(LobReference.parse(spelling, 0, spelling.length).orElseThrow(this::mismatch));
    }

    private void readBytes(ByteBuffer in, boolean text, ValueSink sink) {
        byte[] value = take(in, text ? WritableEncoding.readNumber(in) : in.getInt());
        sink.putBytes(value, 0, value.length);
    }

    private String string(ByteBuffer in) {
        return new String(take(in, WritableEncoding.readNumber(in)), UTF_8);
    }

    private byte[] take(ByteBuffer in, long length) {
        if (length < 0 || length > in.remaining()) {
            throw mismatch();
        }
        byte[] value = new byte[(int) length];
        in.get(value);
        return value;
    }

    private boolean flag(ByteBuffer in) {
        byte flag = in.get();
        if (flag != 0 && flag != 1) {
            throw mismatch();
        }
        return flag == 1;
    }

    private TransferException mismatch() {
        String expected = IntStream.range(0, types.size())
                .mapToObj(i -> columns.get(i).name() + " " + types.get(i).name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
        return new TransferException(place() + ": the record of class "
                + input.header().valueClass()
                + " does not have the fields " + expected + ". A SequenceFile is read by position: use the "
                + TransferOption.COLUMNS
                + " and " + TransferOption.MAP_COLUMN_JAVA + " of its import.");
    }
}
