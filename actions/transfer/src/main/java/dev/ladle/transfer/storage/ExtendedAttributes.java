package dev.ladle.transfer.storage;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Keeps bytes in a file's extended attributes: gzipped, and cut into pieces that are numbered from 0. */
final class ExtendedAttributes {
    private static final String NAME = "user.ladle.";

    // By default HDFS allows a file 32 attributes, each of 16,384 bytes with its name.
    private static final int MOST_PIECES = 32;
    private static final int PIECE = 16_000;

    private ExtendedAttributes() {}

    /** Returns false if they do not fit, or the file system does not give them back. Some pieces may then be left. */
    static boolean write(FileSystem system, Path file, byte[] content) throws IOException {
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(buffer)) {
            out.write(content);
        }
        byte[] packed = buffer.toByteArray();
        if (packed.length > MOST_PIECES * PIECE) {
            return false;
        }
        try {
            for (int at = 0; at < packed.length; at += PIECE) {
                system.setXAttr(
                        file, NAME + (at / PIECE), Arrays.copyOfRange(packed, at, Math.min(at + PIECE, packed.length)));
            }
            // Some object stores take attributes, but cannot list them.
            return read(system, file)
                    .filter(kept -> Arrays.equals(kept, content))
                    .isPresent();
        } catch (UnsupportedOperationException | IOException refusal) {
            // A name node on which they are off, or have lower limits, throws only a general exception.
            return false;
        }
    }

    static Optional<byte[]> read(FileSystem system, Path file) throws IOException {
        Map<String, byte[]> attributes;
        try {
            attributes = system.getXAttrs(file);
        } catch (UnsupportedOperationException e) {
            return Optional.empty();
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        for (int piece = 0; attributes.containsKey(NAME + piece); piece++) {
            packed.write(attributes.get(NAME + piece));
        }
        if (packed.size() == 0) {
            return Optional.empty();
        }
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
            return Optional.of(in.readAllBytes());
        }
    }
}
