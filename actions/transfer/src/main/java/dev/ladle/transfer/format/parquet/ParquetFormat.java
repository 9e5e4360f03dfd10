package dev.ladle.transfer.format.parquet;

import dev.ladle.transfer.format.CopyPlan;
import dev.ladle.transfer.format.FileFormat;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.RecordCopier;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.format.typed.StoredField;
import dev.ladle.transfer.format.typed.StoredType;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Parquet files, compressed with Snappy unless another codec is named. */
public final class ParquetFormat implements FileFormat {
    /** The magic number, then the first field of a page header or footer: text may well start with PAR1. */
    private static final byte[] HEAD = {'P', 'A', 'R', '1', 0x15};

    static Codec codec(FormatOptions options) {
        return options.codecOr(Codec.SNAPPY, Codec.SNAPPY)
                .requireAmong(Set.of(Codec.NONE, Codec.GZIP, Codec.DEFLATE, Codec.SNAPPY, Codec.ZSTD), "Parquet files");
    }

    /** A writer for a table that finds its columns by their exact names, which therefore are not made safe for Java. */
    public static RowWriter tableWriter(
            Storage storage, Location file, Layout layout, ParquetTimeEncoding times, Map<String, String> footer)
            throws IOException {
        List<StoredField> fields = layout.schema().columns().stream()
                .map(column -> new StoredField(
                        column.name(), column.name(), times.adapt(StoredType.of(column, layout.options()))))
                .toList();
        return new ParquetWriter(
                storage,
                file,
                layout,
                ParquetSchemas.of("table", fields),
                ParquetSchemas.metadata(times, footer),
                times);
    }

    @Override
    public String name() {
        return FormatOptions.PARQUET;
    }

    @Override
    public String extension(FormatOptions options) {
        codec(options);
        return ".parquet";
    }

    @Override
    public boolean recognises(byte[] head) {
        return Utf8.startsWith(head, 0, head.length, HEAD);
    }

    @Override
    public boolean namesColumns() {
        return true;
    }

    @Override
    public RowWriter writer(Storage storage, Location file, Layout layout) throws IOException {
        return new ParquetWriter(storage, file, layout);
    }

    @Override
    public RowReader reader(Storage storage, InputFile file, Layout target, Consumer<String> notices)
            throws IOException {
        return ParquetReader.open(storage, file, target, false, notices);
    }

    @Override
    public ZoneId zone(Storage storage, InputFile file, ZoneId readersZone) throws IOException {
        try (ParquetInput input = ParquetInput.open(storage, file)) {
            return input.layout(readersZone).provenance().zone();
        }
    }

    @Override
    public FormatOptions continuing(Storage storage, InputFile existing, Layout wanted) throws IOException {
        try (ParquetInput input = ParquetInput.open(storage, existing)) {
            return input.layout(wanted.options().zone()).continuing(existing.location(), wanted);
        }
    }

    @Override
    public Optional<RecordCopier> copier(Storage storage, CopyPlan plan) throws IOException {
        return ParquetCopier.ifAlike(storage, plan);
    }
}
