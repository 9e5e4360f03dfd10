package dev.ladle.transfer.database.mysql.binlog;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What the first events of the log's files tell of them. Each answer takes a connection, and so is remembered. */
final class BinlogFileHeads {
    /** Enough to include a transaction or two, since two files can be started within one second. */
    private static final int DIGESTED_EVENTS = 16;

    /** In a file's description, the versions of the format and of the server come before the time. */
    private static final int CREATION_TIME_AT = 2 + 50;

    private final BinlogServer server;
    private final BinlogOffset end;

    /** For a file, the digest of its first events up to each one's end. */
    private final Map<String, NavigableMap<Long, String>> digests = new HashMap<>();

    private final Map<String, Boolean> madeAtStartup = new HashMap<>();

    /** Nothing after the offset is read. */
    BinlogFileHeads(BinlogServer server, BinlogOffset end) {
        this.server = server;
        this.end = end;
    }

    /** The digest of the file's first events, as far as they lie before the offset. The very first always counts. */
    String digestBefore(BinlogOffset offset) throws SQLException {
        Map.Entry<Long, String> last =
                read(offset.file(), digests, BinlogFileHeads::digests).floorEntry(offset.position());
        return last == null ? "0" : last.getValue();
    }

    /** Each start of the server begins a file, and only such a file's description has a time of creation. */
    boolean isMadeAtStartup(String file) throws SQLException {
        return read(file, madeAtStartup, stream -> {
            EventReader first = stream.next();
            if (first == null || first.kind() != EventKind.FORMAT_DESCRIPTION) {
                throw new IOException(file + " does not start with its description");
            }
            ByteBuffer description = first.body();
            return description.getInt(description.position() + CREATION_TIME_AT) != 0;
        });
    }

    private <T> T read(String file, Map<String, T> known, HeadReader<T> reader) throws SQLException {
        T answer = known.get(file);
        if (answer == null) {
            try (BinlogStream stream = new BinlogStream(server, BinlogOffset.startOf(file), end)) {
                answer = reader.read(stream);
            } catch (IOException e) {
                throw BinlogDump.asSqlException(e);
            }
            known.put(file, answer);
        }
        return answer;
    }

    private static NavigableMap<Long, String> digests(BinlogStream stream) throws IOException, SQLException {
        String file = stream.offset().file();
        NavigableMap<Long, String> byEnd = new TreeMap<>();
        String digest = "";
        for (int count = 0; count < DIGESTED_EVENTS; count++) {
            EventReader event = stream.next();
            if (event == null || !stream.offset().file().equals(file)) {
                break;
            }
            // MySQL's GTID events have the time in microseconds, and a commit's number rises with each query.
            boolean withBody = event.kind() == EventKind.IGNORED || event.kind() == EventKind.COMMIT;
            digest = Digests.of(digest + event.header() + (withBody ? hex(event.body()) : ""));
            byEnd.put(count == 0 ? 0 : stream.offset().position(), digest);
        }
        return byEnd;
    }

    private static String hex(ByteBuffer bytes) {
        return HexFormat.of().formatHex(EventBytes.array(bytes), bytes.position(), bytes.limit());
    }

    private interface HeadReader<T> {
        T read(BinlogStream stream) throws IOException, SQLException;
    }
}
