package dev.ladle.transfer.format.lob;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.format.value.WritableEncoding;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.LargeValue;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.ValueException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.ObjIntConsumer;

/** Fetches the large objects that one data file refers to. */
public final class LobReader {
    private static final int CHUNK = 64 * 1024;
    private static final byte[] NOTHING = {};

    private final Storage storage;
    private final Location directory;

    public LobReader(Storage storage, Location dataFile) {
        this.storage = storage;
        this.directory = dataFile.parent().child(LobReference.DIRECTORY);
    }

    /** If the value is a reference, adds what it refers to and returns true. */
    public boolean addIfReference(Column column, byte[] value, int from, int to, Row row) throws IOException {
        Optional<LobReference> reference = LobReference.parse(value, from, to);
        if (reference.isEmpty()) {
            return false;
        }
        Location file = directory.child(reference.get().file());
        if (storage.exists(file)) {
            add(column, reference.get(), file, row);
            return true;
        }
        // Ordinary text may spell a reference by chance. Other values that do so are stored outside their rows.
        if (column.kind() != Kind.BINARY && !LobReference.appliesTo(column)) {
            return false;
        }
        throw new ValueException(
                column, "its value lies in " + file + ", which is missing. Keep _lob beside the data files.");
    }

    private void add(Column column, LobReference reference, Location file, Row row) throws IOException {
        try (SeekableByteChannel channel = storage.read(file)) {
            if (!copy(channel, reference, row)) {
                throw new ValueException(column, file + " is damaged: it does not hold " + reference.spelling() + ".");
            }
        } catch (EOFException e) {
            throw new ValueException(column, file + " is cut short: it does not hold " + reference.spelling() + ".");
        }
        int added = row.size() - 1;
        int from = row.offset(added);
        LargeValue large = row.large(added);
        if (column.kind() == Kind.STRING
                && !(large == null ? Utf8.valid(row.bytes(), from, from + row.length(added)) : Utf8.valid(large))) {
            throw new ValueException(column, "its value in " + file + " is not UTF-8 text.");
        }
    }

    private static boolean copy(SeekableByteChannel channel, LobReference reference, Row row) throws IOException {
        DataInputStream header = streamAt(channel, 0);
        if (!new String(header.readNBytes(LobFileWriter.MAGIC.length()), ISO_8859_1).equals(LobFileWriter.MAGIC)) {
            return false;
        }
        byte[] mark = header.readNBytes(LobFileWriter.MARK_LENGTH);
        boolean characters = false;
        for (long left = WritableEncoding.readNumber(header); left > 0; left--) {
            String key = WritableEncoding.readString(header);
            String value = new String(header.readNBytes(Math.max(0, header.readInt())), ISO_8859_1);
            characters |= key.equals("EntryEncoding") && value.equals("CLOB");
        }
        if (reference.offset() >= channel.size()) {
            throw new EOFException();
        }
        DataInputStream in = streamAt(channel, reference.offset());
        if (!Arrays.equals(in.readNBytes(mark.length), mark)
                || WritableEncoding.readNumber(in) < 0
                || WritableEncoding.readNumber(in) != reference.length()) {
            return false;
        }
        LargeValue large = reference.length() < LargeValue.LEAST_BYTES ? null : new LargeValue();
        ObjIntConsumer<byte[]> sink = large == null
                ? (chunk, size) -> row.extend(chunk, 0, size)
                : (chunk, size) -> large.append(chunk, 0, size);
        if (large == null) {
            row.add(NOTHING, 0, 0);
        }
        if (characters) {
            copyCharacters(in, reference.length(), sink);
        } else {
            copyBytes(in, reference.length(), sink);
        }
        if (large != null) {
            row.addLarge(large);
        }
        return Arrays.equals(in.readNBytes(mark.length), mark);
    }

    private static void copyBytes(DataInputStream in, long length, ObjIntConsumer<byte[]> sink) throws IOException {
        byte[] chunk = new byte[(int) Math.min(CHUNK, length)];
        for (long left = length; left > 0; left -= chunk.length) {
            int size = (int) Math.min(chunk.length, left);
            in.readFully(chunk, 0, size);
            sink.accept(chunk, size);
        }
    }

    /** Each unit takes at least a byte, so reading as many bytes as units are left never overshoots. */
    private static void copyCharacters(DataInputStream in, long units, ObjIntConsumer<byte[]> sink) throws IOException {
        byte[] chunk = new byte[CHUNK];
        long left = units;
        int owed = 0;
        while (left + owed > 0) {
            int size = (int) Math.min(chunk.length, left + owed);
            in.readFully(chunk, 0, size);
            sink.accept(chunk, size);
            for (int i = 0; i < size; i++) {
                int leadingOnes = Integer.numberOfLeadingZeros(~chunk[i] << 24);
                if (leadingOnes == 1) {
                    owed--;
                } else {
                    owed = Math.max(0, leadingOnes - 1);
                    left -= leadingOnes == 4 ? 2 : 1;
                }
            }
        }
    }

    private static DataInputStream streamAt(SeekableByteChannel channel, long offset) throws IOException {
        return new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel.position(offset))));
    }
}
