package dev.ladle.hive.encode;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.TemporaryFiles;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gathers rows by partition, in memory and then on the local disk, and writes the partitions' files one after another.
 * An open Parquet or ORC file for each would take memory without bound.
 */
final class PartitionRowSorter implements RowWriter {
    static final int MEMORY_BYTES = 16 << 20;
    static final int MOST_PARTITIONS = 10_000;

    private static final int NULL = -1;

    private final HiveRowConverter converter;
    private final HiveFormatWriter format;
    private final Storage storage;
    private final Location directory;
    private final int memoryBytes;
    private final FileChannel spill;
    private final Map<List<String>, PartitionBuffer> buffers = new LinkedHashMap<>();
    private long held;
    private boolean failed;

    PartitionRowSorter(
            HiveRowConverter converter, HiveFormatWriter format, Storage storage, Location directory, int memoryBytes)
            throws IOException {
        this.converter = converter;
        this.format = format;
        this.storage = storage;
        this.directory = directory;
        this.memoryBytes = memoryBytes;
        spill = TemporaryFiles.open();
    }

    @Override
    public void write(Row source) throws IOException {
        failed = true;
        PartitionBuffer buffer =
                buffers.computeIfAbsent(converter.partition(source), partition -> new PartitionBuffer());
        if (buffers.size() > MOST_PARTITIONS) {
            throw new TransferException(
                    "The rows belong to more than " + MOST_PARTITIONS + " partitions, the most that a"
                            + " task writes. Import fewer at a time with --where, or partition by a column with fewer values.");
        }
        Row row = converter.columns(source);
        format.check(row);
        held += buffer.add(row);
        if (held > memoryBytes) {
            for (PartitionBuffer each : buffers.values()) {
                each.spill();
            }
            held = 0;
        }
        failed = false;
    }

    @Override
    public void close() throws IOException {
        try (spill) {
            if (failed) {
                return;
            }
            List<WrittenFileIndex.File> files = new ArrayList<>();
            for (Map.Entry<List<String>, PartitionBuffer> buffer : buffers.entrySet()) {
                String name = Integer.toString(files.size());
                try (RowWriter file = format.writer(storage, directory.child(name))) {
                    buffer.getValue().drainTo(file);
                }
                files.add(new WrittenFileIndex.File(name, buffer.getKey(), buffer.getValue().rows));
            }
            new WrittenFileIndex(files).write(storage, directory);
        }
    }

    private record Run(long start, int length) {}

    /** One partition's rows, each value after its length. */
    private final class PartitionBuffer {
        private final List<Run> spilled = new ArrayList<>();
        private ByteBuilder recent = new ByteBuilder();
        private long rows;

        int add(Row row) {
            int before = recent.length();
            for (int i = 0; i < row.size(); i++) {
                recent.addBigEndian(row.isNull(i) ? NULL : row.length(i), Integer.BYTES);
                if (!row.isNull(i)) {
                    recent.add(row.bytes(), row.offset(i), row.offset(i) + row.length(i));
                }
            }
            rows++;
            return recent.length() - before;
        }

        void spill() throws IOException {
            if (recent.length() > 0) {
                spilled.add(new Run(spill.position(), recent.length()));
                recent.drainTo(Channels.newOutputStream(spill));
                recent = new ByteBuilder();
            }
        }

        void drainTo(RowWriter file) throws IOException {
            for (Run run : spilled) {
                byte[] bytes =
                        Channels.newInputStream(spill.position(run.start())).readNBytes(run.length());
                copy(bytes, bytes.length, file);
            }
            copy(recent.array(), recent.length(), file);
        }

        private void copy(byte[] bytes, int end, RowWriter file) throws IOException {
            ByteBuffer values = ByteBuffer.wrap(bytes, 0, end);
            Row row = new Row(converter.width());
            while (values.hasRemaining()) {
                row.clear();
                while (row.size() < converter.width()) {
                    int length = values.getInt();
                    if (length == NULL) {
                        row.addNull();
                    } else {
                        row.add(bytes, values.position(), length);
                        values.position(values.position() + length);
                    }
                }
                file.write(row);
            }
        }
    }
}
