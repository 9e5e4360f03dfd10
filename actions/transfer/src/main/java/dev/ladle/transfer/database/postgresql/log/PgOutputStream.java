package dev.ladle.transfer.database.postgresql.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.postgresql.CopyMessages;
import dev.ladle.transfer.database.postgresql.PostgresTransactionSettings;
import dev.ladle.transfer.row.LargeValue;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.postgresql.core.BaseConnection;

/**
 * The messages of {@code pgoutput}, version 1, on a replication connection of its own. It never reports a position to the
 * server, so reading does not move the slot. The driver's own stream would hold a row of any size in memory.
 */
final class PgOutputStream implements AutoCloseable {
    static final byte BEGIN = 'B';
    static final byte RELATION = 'R';
    static final byte INSERT = 'I';
    static final byte UPDATE = 'U';
    static final byte DELETE = 'D';
    static final byte TRUNCATE = 'T';
    static final byte MESSAGE = 'M';

    /** The kinds of a tuple's values. The last is not the server's: it stands for a text that was too large to keep. */
    static final byte TEXT = 't';

    static final byte NULL = 'n';
    static final byte UNCHANGED = 'u';
    static final byte SKIPPED = 's';

    private static final byte LOG_DATA = 'w';

    /** The kind of a replication message, two LSNs and a time. */
    private static final int HEADER_BYTES = 25;

    /** Longer than it takes to fetch bytes that have arrived. */
    private static final long SHORTEST_WAIT_NANOS = 10_000;

    private static final long GATHERING_NANOS = 4_000_000;

    /** Bounds what the pauses cost where the reader is the slower side, and only seems to wait. */
    private static final int MESSAGES_BETWEEN_PAUSES = 1536;

    private static final int FIRST_WITH_TRANSACTION_TIMEOUT = 17;

    /**
     * The sink may pause for any time, so the server must not expect replies. It learns from TCP that a reader's host is gone.
     * The timeout is the longest there is, and not 0, with which the server would look for a reply after each message.
     */
    private static final List<String> LIVENESS = List.of(
            "wal_sender_timeout = " + Integer.MAX_VALUE,
            "statement_timeout = 0",
            "tcp_keepalives_idle = 60",
            "tcp_keepalives_interval = 10",
            "tcp_keepalives_count = 6");

    private final Database session;
    private final CopyMessages messages;
    private ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
    private long sincePause;

    private PgOutputStream(Database session, String name, long from) throws SQLException {
        this.session = session;
        List<String> settings = new ArrayList<>(LIVENESS);
        settings.addAll(PostgresTransactionSettings.OUTPUT_STYLES);
        if (session.connection().getMetaData().getDatabaseMajorVersion() >= FIRST_WITH_TRANSACTION_TIMEOUT) {
            settings.add("transaction_timeout = 0");
        }
        session.execute("SET " + String.join("; SET ", settings));
        BaseConnection driver = session.connection().unwrap(BaseConnection.class);
        String start = "START_REPLICATION SLOT \"" + name + "\" LOGICAL " + LogPosition.lsnText(from)
                + " (proto_version '1', publication_names '" + name + "', messages 'true')";
        messages = new CopyMessages(
                driver.getQueryExecutor(),
                Objects.requireNonNull(session.watchdog()
                        .awaiting("the log", () -> driver.getCopyAPI().copyDual(start))));
    }

    /** Starts with the transactions that commit at or after an LSN, or after the slot's position if that is later. */
    static PgOutputStream open(Database control, ReplicationSlot slot, long from) throws SQLException {
        slot.awaitFree();
        ConnectionOptions options = control.options();
        // Of two equal parameters the last one counts.
        String url = options.url() + (options.url().contains("?") ? "&" : "?")
                + "replication=database&preferQueryMode=simple&assumeMinServerVersion=10";
        Database session = Database.connect(
                new ConnectionOptions(
                        url,
                        options.user(),
                        options.password(),
                        options.driver(),
                        options.properties(),
                        options.schema(),
                        options.fetchSize(),
                        false),
                control.context());
        try {
            return new PgOutputStream(session, slot.name(), from);
        } catch (SQLException | RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** Waits for the next message, which starts with its kind. It is valid until the next call. */
    ByteBuffer next() throws SQLException {
        session.checkNotCancelled();
        return Objects.requireNonNull(session.watchdog().awaiting("the log", () -> {
            try {
                return read();
            } catch (IOException e) {
                throw new SQLException("the connection to the database failed", "08006", e);
            }
        }));
    }

    private ByteBuffer read() throws SQLException, IOException {
        while (true) {
            int length = awaitMessage();
            if (length < 0) {
                throw new SQLException("the server stopped sending its log", "08006");
            }
            buffer.clear();
            if (length < LargeValue.LEAST_BYTES) {
                take(length);
            } else if (!takeWithoutLargeValues(length)) {
                continue;
            }
            if (buffer.get(0) == LOG_DATA) {
                return buffer.flip().position(HEADER_BYTES);
            }
        }
    }

    /**
     * The server sends each message by itself. Waking this thread for each would cost both sides more than the message does, so
     * after a wait the next ones are left to gather.
     */
    private int awaitMessage() throws SQLException, IOException {
        long start = System.nanoTime();
        int length = messages.next();
        if (++sincePause >= MESSAGES_BETWEEN_PAUSES && System.nanoTime() - start > SHORTEST_WAIT_NANOS) {
            sincePause = 0;
            LockSupport.parkNanos(GATHERING_NANOS);
        }
        return length;
    }

    /** Returns false for another program's logical message, which is skipped whole. */
    private boolean takeWithoutLargeValues(int length) throws IOException {
        take(HEADER_BYTES + 1);
        byte kind = buffer.get(HEADER_BYTES);
        int left = length - buffer.position();
        if (kind == MESSAGE) {
            messages.skipNBytes(left);
            return false;
        } else if (kind != INSERT && kind != UPDATE && kind != DELETE) {
            take(left);
            return true;
        }
        take(Integer.BYTES);
        long skipped = 0;
        while (buffer.position() + skipped < length) {
            int tuple = take(1 + Short.BYTES);
            for (int column = buffer.getShort(tuple + 1); column > 0; column--) {
                skipped += takeValue();
            }
        }
        return true;
    }

    /** Returns how many bytes it has left out. */
    private int takeValue() throws IOException {
        int start = take(1);
        if (buffer.get(start) != TEXT) {
            return 0;
        }
        take(Integer.BYTES);
        int length = buffer.getInt(start + 1);
        if (length < LargeValue.LEAST_BYTES) {
            take(length);
            return 0;
        }
        messages.skipNBytes(length);
        buffer.position(start).put(SKIPPED);
        return Integer.BYTES + length;
    }

    /** Adds bytes of the message to the buffer, which may be replaced, and returns where they start. */
    private int take(int length) throws IOException {
        int start = buffer.position();
        if (length > buffer.remaining()) {
            buffer = ByteBuffer.allocate(Math.max(start + length, 2 * start)).put(buffer.flip());
        }
        if (messages.read(buffer.array(), start, length) < length) {
            throw new EOFException();
        }
        buffer.position(start + length);
        return start;
    }

    /** The array behind a message of {@link #next}. Its indexes are the message's. */
    @SuppressWarnings("ByteBufferBackingArray")
    static byte[] bytes(ByteBuffer message) {
        return message.array();
    }

    /** Reads a text that ends with a zero byte. */
    static String string(ByteBuffer message) {
        int start = message.position();
        int end = start;
        while (message.get(end) != 0) {
            end++;
        }
        message.position(end + 1);
        return new String(bytes(message), start, end - start, UTF_8);
    }

    /** An orderly end would first read the rest of whatever transaction the server is sending. */
    @Override
    public void close() throws SQLException {
        try (session) {
            session.connection().abort(Runnable::run);
        }
    }
}
