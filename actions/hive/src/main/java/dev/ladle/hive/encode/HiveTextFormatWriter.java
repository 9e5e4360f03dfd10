package dev.ladle.hive.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.format.codec.CompressionStreams;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.ValueException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Base64;

/** Lines as Hive's LazySimpleSerDe reads them. It knows no quotes, and undoes escapes only in text columns. */
final class HiveTextFormatWriter implements HiveFormatWriter {
    private static final int FLUSH_BYTES = 128 * 1024;
    private static final String NOT_ESCAPED = "holds a delimiter, line end or byte-order mark that the Hive table does"
            + " not escape. Give the table the SerDe properties '" + SerdeDelimiters.ESCAPE + "'='\\\\' and '"
            + SerdeDelimiters.ESCAPE_LINE_ENDS + "'='true', store it as ORC or Parquet, or drop line ends with"
            + " --hive-drop-import-delims.";
    private static final String READ_AS_NULL =
            "is how the Hive table spells NULL. Give it a '" + SerdeDelimiters.NULL_MARKER + "' that the data lacks.";

    private final HiveColumnAssignment[] columns;
    private final Codec codec;
    private final SerdeDelimiters delimiters;
    private final byte[] nullMarker;
    private final boolean[] special = new boolean[256];
    private final ByteBuilder trial = new ByteBuilder();

    HiveTextFormatWriter(HiveTableWriteSpec spec) {
        columns = spec.columns().toArray(HiveColumnAssignment[]::new);
        codec = spec.files().codec();
        delimiters = SerdeDelimiters.of(spec.files().properties());
        nullMarker = delimiters.nullMarker().getBytes(UTF_8);
        special['\n'] = true;
        special['\r'] = true;
        special[delimiters.delimiter() & 0xff] = true;
        delimiters.escape().ifPresent(escape -> special[escape & 0xff] = true);
    }

    @Override
    public void check(Row row) {
        print(row, trial.clear());
    }

    @Override
    public RowWriter writer(Storage storage, Location file) throws IOException {
        OutputStream out = CompressionStreams.compress(codec, storage.create(file));
        ByteBuilder buffer = new ByteBuilder(FLUSH_BYTES);
        return new RowWriter() {
            @Override
            public void write(Row row) throws IOException {
                print(row, buffer);
                if (buffer.length() >= FLUSH_BYTES) {
                    buffer.drainTo(out);
                }
            }

            @Override
            public void close() throws IOException {
                try (out) {
                    buffer.drainTo(out);
                }
            }
        };
    }

    private void print(Row row, ByteBuilder out) {
        for (int i = 0; i < columns.length; i++) {
            if (i > 0) {
                out.add(delimiters.delimiter());
            }
            if (row.isNull(i)) {
                out.add(nullMarker);
                continue;
            }
            int from = row.offset(i);
            int to = from + row.length(i);
            switch (columns[i].type().base()) {
                case STRING, VARCHAR, CHAR -> printText(i, row.bytes(), from, to, out);
                case BINARY -> {
                    byte[] encoded = Base64.getEncoder().encode(Arrays.copyOfRange(row.bytes(), from, to));
                    printBare(i, encoded, 0, encoded.length, out);
                }
                default -> printBare(i, row.bytes(), from, to, out);
            }
        }
        out.add('\n');
    }

    private void printBare(int column, byte[] value, int from, int to, ByteBuilder out) {
        if (nextSpecial(value, from, to) < to) {
            String problem = "holds the table's delimiter or escape character, which Hive cannot escape in a "
                    + columns[column].type() + ". Give the table another.";
            throw refusal(column, value, from, to, problem);
        }
        if (Utf8.equal(value, from, to, nullMarker)) {
            throw refusal(column, value, from, to, READ_AS_NULL);
        }
        out.add(value, from, to);
    }

    private void printText(int column, byte[] value, int from, int to, ByteBuilder out) {
        int start = out.length();
        // Hadoop drops a byte-order mark from a file's first line, and any line may come first.
        boolean marked = column == 0 && Utf8.byteOrderMarkLength(value, from, to) > 0;
        int done = from;
        for (int at = marked ? from : nextSpecial(value, from, to); at < to; at = nextSpecial(value, done, to)) {
            if (!escapable(value[at])) {
                throw refusal(column, value, from, to, NOT_ESCAPED);
            }
            out.add(value, done, at);
            out.add(delimiters.escape().orElseThrow());
            out.add(value[at] == '\n' ? 'n' : value[at] == '\r' ? 'r' : value[at]);
            done = at + 1;
        }
        out.add(value, done, to);
        if (Utf8.equal(out.array(), start, out.length(), nullMarker)) {
            out.resize(start);
            printUnlikeNull(column, value, from, to, out);
        }
    }

    /** Escapes one character needlessly, so that Hive does not read a text that equals the NULL marker as NULL. */
    private void printUnlikeNull(int column, byte[] value, int from, int to, ByteBuilder out) {
        int at = from;
        while (at < to && !escapable(value[at])) {
            at++;
        }
        if (at == to || nextSpecial(value, from, to) < to) {
            throw refusal(column, value, from, to, READ_AS_NULL);
        }
        out.add(value, from, at);
        out.add(delimiters.escape().orElseThrow());
        out.add(value, at, to);
    }

    private boolean escapable(byte b) {
        if (SerdeDelimiters.lineEnd(b)) {
            return delimiters.escapesLineEnds();
        }
        return delimiters.escape().isPresent() && b != 'n' && b != 'r';
    }

    private int nextSpecial(byte[] value, int from, int to) {
        int at = from;
        while (at < to && !special[value[at] & 0xff]) {
            at++;
        }
        return at;
    }

    private ValueException refusal(int column, byte[] value, int from, int to, String problem) {
        return columns[column].refusal(Utf8.shown(value, from, to) + " " + problem);
    }
}
