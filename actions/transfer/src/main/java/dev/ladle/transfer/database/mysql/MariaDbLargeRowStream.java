package dev.ladle.transfer.database.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.row.BlockReadInputStream;
import dev.ladle.transfer.row.LargeValue;
import dev.ladle.transfer.row.Row;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.impl.StandardClient;

/**
 * Wraps the socket stream of MariaDB's driver, and takes out the rows that fill more than one packet of 16 MiB. The
 * driver would hold such a row twice. It gets a short row in its place, whose first value is a token.
 */
final class MariaDbLargeRowStream extends BlockReadInputStream {
    private static final int FULL_PACKET = 0xFFFFFF;
    private static final int HEADER_BYTES = 4;

    private final Object reader;
    private final Field slot;
    private final InputStream socket;
    private final MySqlTextValueDecoder[] spellings;
    private final byte[] token = UUID.randomUUID().toString().getBytes(UTF_8);
    private final Queue<Row> taken = new ArrayDeque<>();
    private final byte[] header = new byte[HEADER_BYTES];

    /** What the driver gets before any more from the socket. */
    private ByteBuffer ahead = ByteBuffer.allocate(0);

    private int leftInPacket;
    private boolean continued;
    private Row lastGiven = new Row(0);

    private MariaDbLargeRowStream(Object reader, MySqlTextValueDecoder[] spellings)
            throws ReflectiveOperationException {
        this.reader = reader;
        this.spellings = spellings;
        slot = accessible(reader.getClass(), "inputStream");
        socket = (InputStream) slot.get(reader);
        slot.set(reader, this);
    }

    /** Call it between statements. Null for a connection that fails over, whose stream may be replaced. */
    static @Nullable MariaDbLargeRowStream install(Connection connection, MySqlTextValueDecoder[] spellings)
            throws SQLException {
        try {
            return connection.unwrap(org.mariadb.jdbc.Connection.class).getClient() instanceof StandardClient client
                    ? new MariaDbLargeRowStream(
                            accessible(StandardClient.class, "reader").get(client), spellings)
                    : null;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("MariaDB's driver is not the version that it says it is", e);
        }
    }

    private static Field accessible(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** Gives the driver its socket back. */
    void remove() {
        lastGiven.clear();
        try {
            slot.set(reader, socket);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** If a row's first value is the token, fills the row with the one that it stands for. */
    boolean replace(MariaDbRawValueCodec.Packet first, Row row) {
        if (taken.isEmpty()
                || !Arrays.equals(
                        first.bytes(), first.start(), first.start() + first.length(), token, 0, token.length)) {
            return false;
        }
        lastGiven.clear();
        lastGiven = taken.remove();
        for (int column = 0; column < spellings.length; column++) {
            row.addFrom(lastGiven, column);
        }
        return true;
    }

    @Override
    public int read(byte[] into, int offset, int wanted) throws IOException {
        if (leftInPacket == 0 && !ahead.hasRemaining()) {
            readHeader();
            ahead = continued ? takeRow() : ByteBuffer.wrap(header);
        }
        if (!ahead.hasRemaining()) {
            return readPayload(into, offset, wanted);
        }
        int count = Math.min(wanted, ahead.remaining());
        ahead.get(into, offset, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void readHeader() throws IOException {
        if (socket.readNBytes(header, 0, HEADER_BYTES) < HEADER_BYTES) {
            throw new EOFException("the server closed the connection");
        }
        leftInPacket = (header[0] & 0xFF) | (header[1] & 0xFF) << 8 | (header[2] & 0xFF) << 16;
        continued = leftInPacket == FULL_PACKET;
    }

    private int readPayload(byte[] into, int offset, int wanted) throws IOException {
        int count = socket.read(into, offset, Math.min(wanted, leftInPacket));
        leftInPacket -= Math.max(count, 0);
        return count;
    }

    /** Reads a row to its end, and returns the packet that stands for it. */
    private ByteBuffer takeRow() throws IOException {
        DataInputStream payload = new DataInputStream(new Payload());
        Row row = Row.streaming(spellings.length);
        for (MySqlTextValueDecoder spelling : spellings) {
            long length = readLength(payload);
            if (length < 0) {
                row.addNull();
            } else if (length >= LargeValue.LEAST_BYTES) {
                row.addLarge(LargeValue.copyOf(payload, length));
            } else {
                byte[] value = new byte[(int) length];
                payload.readFully(value);
                spelling.add(value, 0, value.length, row);
            }
        }
        // A row that ends with a full packet is followed by an empty one.
        if (payload.read() >= 0) {
            throw new IOException("a row is longer than its values");
        }
        taken.add(row);
        // The token, and then an empty text for each other column.
        int length = token.length + spellings.length;
        return ByteBuffer.allocate(HEADER_BYTES + length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(length | header[3] << 24)
                .put((byte) token.length)
                .put(token)
                .clear();
    }

    /** Negative for NULL. */
    private static long readLength(DataInputStream payload) throws IOException {
        int first = payload.readUnsignedByte();
        if (first <= MySqlPacketRowCursor.NULL) {
            return first == MySqlPacketRowCursor.NULL ? -1 : first;
        }
        long length = 0;
        for (int place = 0; place < MySqlPacketRowCursor.widthAfter(first); place++) {
            length |= (long) payload.readUnsignedByte() << (Byte.SIZE * place);
        }
        return length;
    }

    /** The bytes of one row, without the headers of its packets. */
    private final class Payload extends BlockReadInputStream {

        @Override
        public int read(byte[] into, int offset, int wanted) throws IOException {
            if (leftInPacket == 0 && continued) {
                readHeader();
            }
            return leftInPacket == 0 ? -1 : readPayload(into, offset, wanted);
        }
    }
}
