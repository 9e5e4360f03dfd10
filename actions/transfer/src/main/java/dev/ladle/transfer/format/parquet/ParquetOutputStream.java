package dev.ladle.transfer.format.parquet;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/**
 * The stream that Parquet's file writer writes to. It can put Ladle's name before the library's in the footer, which the
 * library offers no way to do. Hive before 3.1.2 takes INT96 for an instant, and shows it in its own zone, if the writer's
 * name starts with {@code parquet-mr}. From any other writer it takes it for a wall-clock time.
 */
final class ParquetOutputStream extends PositionOutputStream implements OutputFile {
    private static final int BUFFER_BYTES = 64 * 1024;

    /** A file ends with its footer's length and the magic number. */
    private static final int TRAILER_BYTES = Integer.BYTES + ParquetFileWriter.MAGIC.length;

    private final OutputStream file;
    private OutputStream target;
    private long position;

    ParquetOutputStream(OutputStream out) {
        file = new BufferedOutputStream(out, BUFFER_BYTES);
        target = file;
    }

    /** Ends the file with the changed footer. */
    void endRenamed(ParquetFileWriter writer, Map<String, String> metadata) throws IOException {
        ByteArrayOutputStream held = new ByteArrayOutputStream();
        target = held;
        writer.end(metadata);

        byte[] tail = held.toByteArray();
        int end = tail.length - TRAILER_BYTES;
        int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(tail, end - length, length));
        footer.setCreated_by("Ladle with " + footer.getCreated_by());
        held.reset();
        Util.writeFileMetaData(footer, held);

        file.write(tail, 0, end - length);
        held.writeTo(file);
        BytesUtils.writeIntLittleEndian(file, held.size());
        file.write(ParquetFileWriter.MAGIC);
        file.flush();
    }

    @Override
    public PositionOutputStream create(long blockSizeHint) {
        return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
        return this;
    }

    @Override
    public boolean supportsBlockSize() {
        return false;
    }

    @Override
    public long defaultBlockSize() {
        return 0;
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public void write(int value) throws IOException {
        target.write(value);
        position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        target.write(bytes, offset, length);
        position += length;
    }

    @Override
    public void flush() throws IOException {
        target.flush();
    }

    @Override
    public void close() throws IOException {
        target.close();
    }
}
