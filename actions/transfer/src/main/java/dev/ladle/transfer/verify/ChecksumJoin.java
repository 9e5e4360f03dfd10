package dev.ladle.transfer.verify;

import dev.ladle.transfer.storage.LocalStorage;
import dev.ladle.transfer.storage.Location;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Brings the checksums of each key together through temporary files, each of which fits in memory. */
final class ChecksumJoin implements Closeable {
    private static final int ROWS_PER_FILE = 200_000;
    private static final int LONGEST_KEY_SHOWN = 120;

    private final Path directory = Files.createTempDirectory("ladle-verify");
    private final List<DataOutputStream> files = new ArrayList<>();
    private final long[] sizes;

    ChecksumJoin(long rows) throws IOException {
        sizes = new long[(int) (rows / ROWS_PER_FILE) + 1];
        for (int file = 0; file < sizes.length; file++) {
            files.add(new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(path(file)))));
        }
    }

    void add(long key, String shown, boolean fromSource, long checksum) throws IOException {
        int file = Math.floorMod(key >> Integer.SIZE, sizes.length);
        DataOutputStream out = files.get(file);
        out.writeLong(key);
        out.writeUTF(shown.length() > LONGEST_KEY_SHOWN ? shown.substring(0, LONGEST_KEY_SHOWN) + "..." : shown);
        out.writeBoolean(fromSource);
        out.writeLong(checksum);
        sizes[file]++;
    }

    void forEachKey(Consumer<Pair> judge) throws IOException {
        for (int file = 0; file < sizes.length; file++) {
            files.get(file).close();
            Map<Long, Pair> pairs = new HashMap<>();
            try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(path(file))))) {
                for (long row = 0; row < sizes[file]; row++) {
                    long key = in.readLong();
                    String shown = in.readUTF();
                    Pair pair = pairs.computeIfAbsent(
                            key, absent -> new Pair(shown, new ArrayList<>(1), new ArrayList<>(1)));
                    (in.readBoolean() ? pair.source() : pair.destination()).add(in.readLong());
                }
            }
            pairs.values().forEach(judge);
        }
    }

    @Override
    public void close() throws IOException {
        try {
            for (DataOutputStream file : files) {
                file.close();
            }
        } finally {
            new LocalStorage().delete(Location.of(directory));
        }
    }

    private Path path(int file) {
        return directory.resolve(Integer.toString(file));
    }

    /** The checksums of the rows that each side has under one key. */
    record Pair(String key, List<Long> source, List<Long> destination) {}
}
