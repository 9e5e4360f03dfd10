package dev.ladle.transfer.database.mysql.binlog;

import com.github.luben.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The events between two offsets, with compressed transactions unpacked. It ends exactly at the second offset, or fails. */
final class BinlogStream implements Closeable {
    private static final int ARTIFICIAL = 0x20;
    private static final int COMPRESSION_FIELD = 2;
    private static final int ZSTD = 0;

    /** MySQL shows an offset before it has synced the events up to it, and sends them only afterwards. */
    private static final Duration LONGEST_SYNC = Duration.ofMinutes(1);

    private static final Duration FIRST_PAUSE = Duration.ofMillis(10);

    private final BinlogServer server;
    private final BinlogOffset end;
    private BinlogOffset offset;
    private InputStream dump = InputStream.nullInputStream();
    private EventReader events = new EventReader(dump);
    private InputStream payload = InputStream.nullInputStream();
    private @Nullable EventReader payloadEvents;

    BinlogStream(BinlogServer server, BinlogOffset start, BinlogOffset end) {
        this.server = server;
        this.end = end;
        offset = start;
    }

    /** The next event, which is valid until the one after it. Null at the end. */
    @Nullable
    EventReader next() throws IOException, SQLException {

        if (payloadEvents != null && payloadEvents.next()) {
            return payloadEvents;
        }
        payload.close();
        payloadEvents = null;
        if (offset.compareTo(end) == 0) {
            return null;
        }
        awaitEvent();
        advance();
        if (offset.isAfter(end)) {
            throw new IOException("no event ends at " + end + ", so the log has been replaced meanwhile");
        }
        if (events.kind() == EventKind.TRANSACTION_PAYLOAD) {
            payload = unpacked(events.bodyStream());
            payloadEvents = new EventReader(payload);
            return next();
        }
        return events;
    }

    /** The offset after the present event. Amid a transaction it may be that of an earlier one. */
    BinlogOffset offset() {
        return offset;
    }

    private void awaitEvent() throws IOException, SQLException {
        long start = System.nanoTime();
        for (Duration pause = FIRST_PAUSE; !readEvent(); pause = pause.multipliedBy(2)) {
            if (System.nanoTime() - start > LONGEST_SYNC.toNanos()) {
                throw new IOException("the server sends nothing after " + offset + ", though its log ended at " + end);
            }
            if (dump instanceof BinlogDump) {
                server.database().context().sleep(pause);
            }
            dump.close();
            dump = BinlogDump.open(server, offset);
            events = new EventReader(dump);
        }
    }

    /** Passes over what the server makes up at the start of each dump. */
    private boolean readEvent() throws IOException {
        while (events.next()) {
            boolean repeated = events.kind() == EventKind.ROTATE
                    ? rotatedTo().file().equals(offset.file())
                    : events.hasFlag(ARTIFICIAL)
                            || (events.nextPosition() == 0
                                    && (events.kind() == EventKind.FORMAT_DESCRIPTION
                                            || events.kind() == EventKind.IGNORED));
            if (!repeated) {
                return true;
            }
        }
        return false;
    }

    private void advance() throws IOException {
        if (events.kind() == EventKind.ROTATE) {

            offset = rotatedTo();
        } else if (events.nextPosition() != 0) {
            // One large transaction can take a file beyond the 32 bits of a header's position.
            offset = offset.at(
                    offset.position() + Integer.toUnsignedLong((int) (events.nextPosition() - offset.position())));
        }
    }

    private BinlogOffset rotatedTo() throws IOException {
        ByteBuffer body = events.body();
        long position = body.getLong();
        return BinlogOffset.of(EventBytes.text(body, body.remaining()), position);
    }

    /** Fields of a type, a length and a value come before the events. The type 0 ends them. */
    private static InputStream unpacked(InputStream body) throws IOException {
        boolean compressed = false;
        for (int field = body.read(); field > 0; field = body.read()) {
            byte[] value = body.readNBytes(body.read());
            compressed |= field == COMPRESSION_FIELD && value[0] == ZSTD;
        }
        return compressed ? new BufferedInputStream(new ZstdInputStream(body)) : body;
    }

    @Override
    public void close() throws IOException {
        payload.close();
        dump.close();
    }
}
