package dev.ladle.cassandra.connector;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/** Finds hashes that occur more than once, among more than fit in memory. They are partitioned into temporary files. */
final class DuplicateHashFinder implements Closeable {
    private static final int USUAL_PER_FILE = 4_000_000;
    private static final int MOST_FOUND = 1000;

    private final long files;
    private final Map<Long, Bucket> buckets = new HashMap<>();

    DuplicateHashFinder(long expected) {
        this(expected, USUAL_PER_FILE);
    }

    DuplicateHashFinder(long expected, int perFile) {
        files = 1 + expected / perFile;
    }

    void add(long hash) throws IOException {
        long number = new SplittableRandom(hash).nextLong(files);
        Bucket bucket = buckets.get(number);
        if (bucket == null) {
            FileChannel file = FileChannel.open(Files.createTempFile("ladle-keys", ""), READ, WRITE, DELETE_ON_CLOSE);
            bucket = new Bucket(file, new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file))));
            buckets.put(number, bucket);
        }
        bucket.out().writeLong(hash);
    }

    /** The hashes that occur more than once, up to {@link #MOST_FOUND}. */
    Set<Long> find() throws IOException {
        Set<Long> found = new HashSet<>();
        for (Bucket bucket : buckets.values()) {
            long[] hashes = bucket.sorted();
            for (int at = 1; at < hashes.length && found.size() < MOST_FOUND; at++) {
                if (hashes[at] == hashes[at - 1]) {
                    found.add(hashes[at]);
                }
            }
        }
        return found;
    }

    @Override
    public void close() throws IOException {
        for (Bucket bucket : buckets.values()) {
            bucket.file().close();
        }
    }

    private record Bucket(FileChannel file, DataOutputStream out) {
        /** Only duplicates make a file much larger than expected, so reading its start is enough to find one. */
        long[] sorted() throws IOException {
            out.flush();
            long[] hashes = new long[(int) Math.min(file.size() / Long.BYTES, 2 * USUAL_PER_FILE)];
            DataInputStream in =
                    new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
            for (int at = 0; at < hashes.length; at++) {
                hashes[at] = in.readLong();
            }
            Arrays.sort(hashes);
            return hashes;
        }
    }
}
