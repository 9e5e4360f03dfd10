package dev.ladle.transfer.format.lob;

import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.LargeValue;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;

/** Writes the large objects of one data file. It creates nothing until the first arrives. */
public final class LobWriter implements Closeable {
    private final Storage storage;
    private final Location directory;
    private final long inlineLimit;
    private final Map<Kind, LobFileWriter> files = new EnumMap<>(Kind.class);

    public LobWriter(Storage storage, Location dataFile, long inlineLimit) {
        this.storage = storage;
        this.directory = dataFile.parent().child(LobReference.DIRECTORY);
        this.inlineLimit = inlineLimit;
    }

    /** Whether a value is too large for its row, or a reader would take it for a reference. */
    private boolean takes(Column column, byte[] value, int from, int to) {
        boolean lob = LobReference.appliesTo(column);
        if (!lob && column.kind() != Kind.BINARY) {
            return false;
        }
        return (lob && length(column, value, from, to) > inlineLimit)
                || LobReference.parse(value, from, to).isPresent();
    }

    /** Stores a value if this writer {@link #takes} it. */
    public Optional<LobReference> storeIfNeeded(Column column, byte[] value, int from, int to) throws IOException {
        if (!takes(column, value, from, to)) {
            return Optional.empty();
        }
        return Optional.of(
                file(column).add(to - from, length(column, value, from, to), out -> out.write(value, from, to - from)));
    }

    /** Stores a value if it is too large for its row. */
    public Optional<LobReference> storeIfNeeded(Column column, LargeValue value) throws IOException {
        if (!LobReference.appliesTo(column)) {
            return Optional.empty();
        }
        LongAdder units = new LongAdder();
        value.forEachChunk((chunk, end, first) -> units.add(length(column, chunk, 0, end)));
        return units.sum() > inlineLimit
                ? Optional.of(file(column).add(value.length(), units.sum(), value.open()::transferTo))
                : Optional.empty();
    }

    private LobFileWriter file(Column column) throws IOException {
        LobFileWriter file = files.get(column.kind());
        if (file == null) {
            String name = "large_obj_" + UUID.randomUUID() + ".lob";
            file = new LobFileWriter(name, storage.create(directory.child(name)), column.kind() == Kind.STRING);
            files.put(column.kind(), file);
        }
        return file;
    }

    @Override
    public void close() throws IOException {
        LobFileWriter blobs = files.remove(Kind.BINARY);
        LobFileWriter clobs = files.remove(Kind.STRING);
        try (blobs) {
            if (clobs != null) {
                clobs.close();
            }
        }
    }

    private static long length(Column column, byte[] value, int from, int to) {
        return column.kind() == Kind.STRING ? utf16Length(value, from, to) : to - from;
    }

    private static long utf16Length(byte[] text, int from, int to) {
        long units = 0;
        for (int at = from; at < to; at++) {
            if ((text[at] & 0xc0) != 0x80) {
                units += (text[at] & 0xf8) == 0xf0 ? 2 : 1;
            }
        }
        return units;
    }
}
