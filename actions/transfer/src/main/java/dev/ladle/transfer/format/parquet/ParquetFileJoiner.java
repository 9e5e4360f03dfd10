package dev.ladle.transfer.format.parquet;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.FileJoiner;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.UnreadableFileException;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.format.typed.ValueSink;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;

/** Joins Parquet files of one schema, metadata and codec. Their stored values are put into row groups of the usual size. */
record ParquetFileJoiner(Storage storage) implements FileJoiner {
    private static final Set<CompressionCodecName> WRITABLE = Set.of(
            CompressionCodecName.UNCOMPRESSED,
            CompressionCodecName.GZIP,
            CompressionCodecName.SNAPPY,
            CompressionCodecName.ZSTD);

    @Override
    public Contents inspect(InputFile file) throws IOException {
        try (ParquetFileInput input = open(file)) {
            if (!input.schema().getFields().stream().allMatch(ParquetFileJoiner::isWritable)) {
                throw new TransferException("Parquet with kinds of columns that no import writes");
            }
            if (input.codecs().size() > 1 || !WRITABLE.containsAll(input.codecs())) {
                throw new TransferException("Parquet with a codec that Ladle does not write");
            }
            return new Contents(List.of(input.schema(), input.metadata(), input.codecs()), input.rows());
        }
    }

    @Override
    public void join(List<InputFile> files, Location output) throws IOException {
        try (ParquetFileOutput joined = createLike(files.get(0), output)) {
            for (InputFile file : files) {
                try (ParquetFileInput input = open(file).forCopying()) {
                    input.select(new ValueSink[input.schema().getFieldCount()]);
                    while (input.next()) {
                        input.copyRecord(joined);
                    }
                } catch (RuntimeException e) {
                    throw UnreadableFileException.unlessExplained(file.location(), "Parquet", e);
                }
            }
        }
    }

    /** Whether {@link ParquetFileOutput} can write the column, with the right statistics. */
    private static boolean isWritable(Type field) {
        return field.isPrimitive()
                && field.isRepetition(Type.Repetition.OPTIONAL)
                && field.asPrimitiveType().getPrimitiveTypeName() != PrimitiveTypeName.INT96
                && !(field.getLogicalTypeAnnotation() instanceof IntLogicalTypeAnnotation integer
                        && !integer.isSigned());
    }

    private ParquetFileOutput createLike(InputFile model, Location output) throws IOException {
        try (ParquetFileInput input = open(model)) {
            Codec codec = Codec.named(input.codecs().get(0).name());
            return new ParquetFileOutput(storage, output, input.schema(), input.metadata(), codec);
        }
    }

    /** No value is converted, so the zone does not matter. */
    private ParquetFileInput open(InputFile file) {
        return ParquetFileInput.open(storage, file, ZoneOffset.UTC);
    }
}
