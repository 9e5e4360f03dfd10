package dev.ladle.transfer.format.lob;

import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.WritableEncoding;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes one LobFile: a header, the objects, an index of their lengths in segments, a table of the segments, and where
 * that table starts. Each part after the header opens with the file's random mark.
 */
final class LobFileWriter implements Closeable {
    static final String MAGIC = "LOB\0";
    static final int MARK_LENGTH = 16;

    private static final int ENTRIES_PER_SEGMENT = 4096;
    private static final int SEGMENT_ID = -1;
    private static final int FINALE_ID = -2;
    private static final int TABLE_ID = -3;

    private final String name;
    private final OutputStream out;
    private final byte[] mark = new byte[MARK_LENGTH];
    private final ByteBuilder pending = new ByteBuilder();
    private final List<Segment> segments = new ArrayList<>();
    private long written;
    private long objects;

    LobFileWriter(String name, OutputStream out, boolean characters) {
        this.name = name;
        this.out = out;
        new SecureRandom().nextBytes(mark);
        pending.add(MAGIC);
        pending.add(mark);
        WritableEncoding.writeNumber(2, pending);
        ByteBuilder value = new ByteBuilder();
        WritableEncoding.writeNumber(ENTRIES_PER_SEGMENT, value);
        addProperty("EntriesPerSegment", value);
        value.clear().add(characters ? "CLOB" : "BLOB");
        addProperty("EntryEncoding", value);
    }

    /** The content writes so many bytes. The claimed length is in characters for a CLOB. */
    LobReference add(long bytes, long claimedLength, Content content) throws IOException {
        long offset = open(objects);
        WritableEncoding.writeNumber(claimedLength, pending);
        written += pending.length() + bytes;
        pending.drainTo(out);
        content.writeTo(out);
        if (objects % ENTRIES_PER_SEGMENT == 0) {
            segments.add(new Segment(objects, offset));
        }
        Segment segment = segments.get(segments.size() - 1);
        segment.lastOffset = offset;
        WritableEncoding.writeNumber(written - offset, segment.lengths);
        objects++;
        return new LobReference(name, offset, claimedLength);
    }

    @Override
    public void close() throws IOException {
        try (out) {
            ByteBuilder table = new ByteBuilder();
            WritableEncoding.writeNumber(segments.size(), table);
            for (Segment segment : segments) {
                WritableEncoding.writeNumber(open(SEGMENT_ID), table);
                WritableEncoding.writeNumber(segment.firstId, table);
                WritableEncoding.writeNumber(segment.firstOffset, table);
                WritableEncoding.writeNumber(segment.lastOffset, table);
                WritableEncoding.writeNumber(segment.lengths.length(), pending);
                pending.add(segment.lengths);
            }
            long tableOffset = open(TABLE_ID);
            pending.add(table);
            open(FINALE_ID);
            WritableEncoding.writeNumber(tableOffset, pending);
            pending.drainTo(out);
        }
    }

    /** Starts a part, and returns its offset. */
    private long open(long id) {
        long offset = written + pending.length();
        pending.add(mark);
        WritableEncoding.writeNumber(id, pending);
        return offset;
    }

    private void addProperty(String key, ByteBuilder value) {
        WritableEncoding.writeString(key, pending);
        pending.addBigEndian(value.length(), Integer.BYTES);
        pending.add(value);
    }

    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private static final class Segment {
        final long firstId;
        final long firstOffset;
        final ByteBuilder lengths = new ByteBuilder();
        long lastOffset;

        Segment(long firstId, long firstOffset) {
            this.firstId = firstId;
            this.firstOffset = firstOffset;
        }
    }
}
