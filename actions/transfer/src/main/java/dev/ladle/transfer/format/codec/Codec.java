package dev.ladle.transfer.format.codec;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A way to compress files. */
public enum Codec {
    NONE("", ""),
    GZIP(".gz", "org.apache.hadoop.io.compress.GzipCodec"),
    BZIP2(".bz2", "org.apache.hadoop.io.compress.BZip2Codec"),
    DEFLATE(".deflate", "org.apache.hadoop.io.compress.DefaultCodec"),
    SNAPPY(".snappy", "org.apache.hadoop.io.compress.SnappyCodec"),
    ZSTD(".zst", "org.apache.hadoop.io.compress.ZStandardCodec"),
    LZ4(".lz4", "org.apache.hadoop.io.compress.Lz4Codec"),
    LZO(".lzo_deflate", "com.hadoop.compression.lzo.LzoCodec"),
    LZOP(".lzo", "com.hadoop.compression.lzo.LzopCodec"),
    /** Hadoop has no class for it. */
    XZ(".xz", "");

    private final String extension;
    private final String hadoopClassName;

    Codec(String extension, String hadoopClassName) {
        this.extension = extension;
        this.hadoopClassName = hadoopClassName;
    }

    /** Takes a short name, or the name of Hadoop's class. */
    public static Codec named(String name) {
        String label = name.toLowerCase(Locale.ROOT)
                .replaceFirst("^(org\\.apache\\.hadoop\\.io\\.compress|com\\.hadoop\\.compression\\.lzo)\\.", "")
                .replaceFirst("codec$", "");
        return switch (label) {
            case "uncompressed" -> NONE;
            case "default" -> DEFLATE;
            case "zstandard" -> ZSTD;
            default ->
                Arrays.stream(values())
                        .filter(codec -> codec.label().equals(label))
                        .findFirst()
                        .orElseThrow(() -> new TransferException("The compression codec " + name
                                + " is not supported. Ladle has " + labels(Set.of(values())) + "."));
        };
    }

    /** The codec that a file's name announces. */
    public static Optional<Codec> ofFile(String name) {
        return Arrays.stream(values())
                .filter(codec -> codec != NONE && name.endsWith(codec.extension))
                .findFirst();
    }

    /** Returns this codec, or refuses it by name if it is not among those with which a format is written. */
    public Codec requireAmong(Set<Codec> supported, String format) {
        if (!supported.contains(this)) {
            throw new TransferException("Ladle writes no " + label() + " into " + format + ". Give "
                    + TransferOption.COMPRESSION_CODEC + " one of " + labels(supported) + ".");
        }
        return this;
    }

    /** What a compressed text file's name ends in. */
    public String extension() {
        return extension;
    }

    public String hadoopClassName() {
        return hadoopClassName;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    private static String labels(Set<Codec> codecs) {
        return codecs.stream().sorted().map(Codec::label).collect(Collectors.joining(", "));
    }
}
