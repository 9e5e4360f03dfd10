package dev.ladle.transfer.format.sequence;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.format.typed.Provenance;
import dev.ladle.transfer.format.typed.SqoopJavaIdentifiers;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.WritableEncoding;
import java.io.DataInputStream;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The header of a version 6 file, up to its sync mark.
 *
 * @param blocks whether records are compressed in blocks, and not one by one
 */
record SequenceFileHeader(
        String keyClass, String valueClass, Codec codec, boolean blocks, Map<String, String> metadata) {
    static final String MAGIC = "SEQ\6";
    static final int SYNC_LENGTH = 16;

    /** Written in place of a record's length to announce a sync mark. */
    static final int SYNC_ESCAPE = -1;

    private static final String TYPES_KEY = "ladle.types";
    private static final String TEXT = "org.apache.hadoop.io.Text";
    private static final String NOTHING = "org.apache.hadoop.io.NullWritable";

    static SequenceFileHeader of(Layout layout) {
        Codec codec = SequenceFileFormat.codec(layout.options());
        String types = layout.schema().columns().stream()
                .map(column -> WritableFieldType.of(column).name())
                .collect(Collectors.joining(","));
        return new SequenceFileHeader(
                "org.apache.hadoop.io.LongWritable",
                SqoopJavaIdentifiers.className(layout),
                codec,
                codec != Codec.NONE,
                Map.of(
                        TYPES_KEY,
                        types,
                        Provenance.ZONE_KEY,
                        layout.options().zone().getId()));
    }

    static SequenceFileHeader ofTextKeys(Codec codec) {
        return new SequenceFileHeader(TEXT, NOTHING, codec, codec != Codec.NONE, Map.of());
    }

    static SequenceFileHeader read(DataInputStream in) throws IOException {
        in.skipNBytes(MAGIC.length());
        String keyClass = WritableEncoding.readString(in);
        String valueClass = WritableEncoding.readString(in);
        if (keyClass.endsWith(".RCFile$KeyBuffer")) {
            throw new TransferException(
                    "It is an RCFile, which Ladle does not read. Store the table as ORC or Parquet.");
        }
        boolean compressed = in.readBoolean();
        boolean blocks = in.readBoolean();
        Codec codec = compressed ? Codec.named(WritableEncoding.readString(in)) : Codec.NONE;
        Map<String, String> metadata = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            metadata.put(WritableEncoding.readString(in), WritableEncoding.readString(in));
        }
        SequenceFileHeader header = new SequenceFileHeader(keyClass, valueClass, codec, blocks, metadata);
        try {
            header.types();
            header.provenance(ZoneOffset.UTC);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IOException("its header names an unknown type or time zone", e);
        }
        return header;
    }

    void write(ByteBuilder out) {
        out.add(MAGIC);
        WritableEncoding.writeString(keyClass, out);
        WritableEncoding.writeString(valueClass, out);
        out.add(codec == Codec.NONE ? 0 : 1);
        out.add(blocks ? 1 : 0);
        if (codec != Codec.NONE) {
            WritableEncoding.writeString(codec.hadoopClassName(), out);
        }
        out.addBigEndian(metadata.size(), Integer.BYTES);
        new TreeMap<>(metadata).forEach((key, value) -> {
            WritableEncoding.writeString(key, out);
            WritableEncoding.writeString(value, out);
        });
    }

    /** Hive's SequenceFile tables hold a line of delimited text in each value. */
    boolean holdsText() {
        return valueClass.equals(TEXT);
    }

    /** Sqoop 2's files hold a line in each key, and no values. */
    boolean holdsTextKeys() {
        return keyClass.equals(TEXT) && valueClass.equals(NOTHING);
    }

    /** Sqoop's files do not record their fields' types. */
    Optional<List<WritableFieldType>> types() {
        return Optional.ofNullable(metadata.get(TYPES_KEY))
                .map(names -> Arrays.stream(names.split(","))
                        .map(WritableFieldType::valueOf)
                        .toList());
    }

    Provenance provenance(ZoneId readersZone) {
        return Provenance.of(metadata::get, readersZone);
    }
}
