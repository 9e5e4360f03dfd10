package dev.ladle.metastore;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStoreException;

/**
 * The parts of H2's file format that recovery needs; the chapter "MVStore" of H2's manual describes it.
 *
 * <p>The file's first two blocks each hold its header. Every commit adds a <em>chunk</em> in any free run of blocks. A
 * chunk has a header, the changed pages, a list of the older chunks and a footer. Headers and footers are lines of
 * {@code name:value} pairs.
 */
final class MvStoreFormat {
    static final int BLOCK_BYTES = 4096;
    static final int FOOTER_BYTES = 128;
    static final int FIRST_CHUNK_BLOCK = 2;

    private static final int LONGEST_LINE = 1024;
    private static final String CHECKSUM = "fletcher";

    private MvStoreFormat() {}

    /** The newer of the two copies, or nothing if both are damaged. */
    static Optional<Header> readHeader(FileChannel file) throws IOException {
        Map<String, String> first = checkedFields(readLine(file, 0));
        Map<String, String> second = checkedFields(readLine(file, BLOCK_BYTES));
        return Stream.of(first, second)
                .filter(fields -> !fields.isEmpty())
                .map(Header::new)
                .map(header -> first.equals(second) ? header : header.withoutCleanMark())
                .max(Comparator.comparingLong(Header::version));
    }

    static void writeHeader(FileChannel file, Header header) {
        StringBuilder line = DataUtils.appendMap(new StringBuilder(), new HashMap<>(header.fields()));
        DataUtils.appendMap(line, CHECKSUM, checksum(line.toString()));
        byte[] bytes = line.append('\n').toString().getBytes(ISO_8859_1);
        DataUtils.writeFully(
                file, 0, ByteBuffer.allocate(2 * BLOCK_BYTES).put(0, bytes).put(BLOCK_BYTES, bytes));
    }

    /** Looks at every block, and returns the chunks whose header and footer match. */
    static List<Chunk> scanChunks(FileChannel file) throws IOException {
        List<Chunk> chunks = new ArrayList<>();
        long blocks = file.size() / BLOCK_BYTES;
        for (long block = FIRST_CHUNK_BLOCK; block < blocks; block++) {
            chunkAt(file, block).ifPresent(chunks::add);
        }
        return chunks;
    }

    /** Blanks a chunk's footer, so that neither H2 nor a scan finds it again. */
    static void erase(FileChannel file, Chunk chunk) {
        DataUtils.writeFully(file, chunk.endPosition() - FOOTER_BYTES, ByteBuffer.allocate(FOOTER_BYTES));
    }

    /** The older chunks that a version lists in its layout map. */
    static List<Chunk> listedChunks(Map<String, String> layout) {
        return layout.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith("chunk."))
                .map(entry -> DataUtils.parseMap(entry.getValue()))
                .map(fields -> Chunk.of(fields, number(fields, "block")))
                .toList();
    }

    private static Optional<Chunk> chunkAt(FileChannel file, long block) throws IOException {
        String line = readLine(file, block * BLOCK_BYTES);
        if (!line.startsWith("chunk:")) {
            return Optional.empty();
        }
        try {
            Map<String, String> header = DataUtils.parseMap(line);
            Chunk chunk = Chunk.of(header, block);
            Map<String, String> footer =
                    chunk.blocks() > 0 ? checkedFields(readLine(file, chunk.endPosition() - FOOTER_BYTES)) : Map.of();
            boolean match = !footer.isEmpty() && header.entrySet().containsAll(footer.entrySet());
            return match ? Optional.of(chunk) : Optional.empty();
        } catch (MVStoreException dataThatStartsLikeAHeader) {
            return Optional.empty();
        }
    }

    private static String readLine(FileChannel file, long position) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(LONGEST_LINE);
        file.read(bytes, position);
        String text = new String(bytes.array(), 0, bytes.position(), ISO_8859_1);
        return text.substring(0, Math.max(0, text.indexOf('\n'))).stripTrailing();
    }

    /** Returns no fields unless the line ends in their checksum. */
    private static Map<String, String> checkedFields(String line) {
        String fields = line.substring(0, Math.max(0, line.lastIndexOf(',')));
        String expected = fields + "," + CHECKSUM + ":" + Integer.toHexString(checksum(fields));
        return line.equals(expected) ? DataUtils.parseMap(fields) : Map.of();
    }

    private static int checksum(String text) {
        return DataUtils.getFletcher32(text.getBytes(ISO_8859_1), 0, text.length());
    }

    private static long number(Map<String, String> fields, String name) {
        return DataUtils.readHexLong(fields, name, 0);
    }

    /** The file's header, which names a chunk. Only with the clean mark is that known to be the newest. */
    record Header(Map<String, String> fields) {
        private static final String CLEAN = "clean";

        long version() {
            return number(fields, "version");
        }

        /** Whether H2 closed the file in good order. */
        boolean clean() {
            return fields.containsKey(CLEAN);
        }

        Header withoutCleanMark() {
            Map<String, String> changed = new HashMap<>(fields);
            changed.remove(CLEAN);
            return new Header(changed);
        }

        Header naming(Chunk chunk) {
            Map<String, String> changed = new HashMap<>(fields);
            changed.put("chunk", Long.toHexString(chunk.id()));
            changed.put("block", Long.toHexString(chunk.block()));
            changed.put("version", Long.toHexString(chunk.version()));
            return new Header(changed).withoutCleanMark();
        }
    }

    /**
     * A chunk at a place in the file.
     *
     * @param time when it was written, which is never before the chunk that it follows
     * @param live whether the version that lists it still uses any of its pages
     */
    record Chunk(long id, long block, long blocks, long version, long time, boolean live) {
        private static Chunk of(Map<String, String> fields, long block) {
            return new Chunk(
                    number(fields, "chunk"),
                    block,
                    number(fields, "len"),
                    number(fields, "version"),
                    number(fields, "time"),
                    !"0".equals(fields.get("livePages")));
        }

        long endPosition() {
            return (block + blocks) * BLOCK_BYTES;
        }
    }
}
