package dev.ladle.transfer.verify;

import dev.ladle.transfer.row.TemporaryFiles;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Groups the checksums of both sides by key, through temporary files that each fit in memory. */
final class ChecksumJoin implements Closeable {
    private static final int ROWS_PER_FILE = 200_000;
    private static final int LONGEST_KEY_SHOWN = 120;

    private final List<FileChannel> channels = new ArrayList<>();
    private final List<DataOutputStream> files = new ArrayList<>();
    private final long[] sizes;

    ChecksumJoin(long rows) throws IOException {
        sizes = new long[(int) (rows / ROWS_PER_FILE) + 1];
        for (int file = 0; file < sizes.length; file++) {
            channels.add(TemporaryFiles.open());
            files.add(new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channels.get(file)))));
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

    void forEachKey(Consumer<Pair> action) throws IOException {
        for (int file = 0; file < sizes.length; file++) {
            files.get(file).flush();
            Map<Long, Pair> pairs = new HashMap<>();
            try (DataInputStream in = new DataInputStream(new BufferedInputStream(
                    Channels.newInputStream(channels.get(file).position(0))))) {
                for (long row = 0; row < sizes[file]; row++) {
                    long key = in.readLong();
                    String shown = in.readUTF();
                    Pair pair = pairs.computeIfAbsent(
                            key, absent -> new Pair(shown, new ArrayList<>(1), new ArrayList<>(1)));
                    (in.readBoolean() ? pair.source() : pair.destination()).add(in.readLong());
                }
            }
            pairs.values().forEach(action);
        }
    }

    @Override
    public void close() throws IOException {
        for (FileChannel channel : channels) {
            channel.close();
        }
    }

    /** The checksums of the rows that each side has under one key. */
    record Pair(String key, List<Long> source, List<Long> destination) {}
}
