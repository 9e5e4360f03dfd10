package dev.ladle.transfer.format.avro;

import dev.ladle.transfer.format.CopyPlan;
import dev.ladle.transfer.format.FileFormat;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.RecordCopier;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.Optional;
import java.util.function.Consumer;

/** Avro data files, compressed block by block under one extension. */
public final class AvroFormat implements FileFormat {
    private static final byte[] MAGIC = {'O', 'b', 'j', 1};

    static Codec codec(FormatOptions options) {
        return options.codecOr(Codec.DEFLATE, Codec.NONE)
                .requireAmong(EnumSet.complementOf(EnumSet.of(Codec.LZ4, Codec.LZO, Codec.LZOP)), "Avro files");
    }

    @Override
    public String name() {
        return FormatOptions.AVRO;
    }

    @Override
    public String extension(FormatOptions options) {
        codec(options);
        return ".avro";
    }

    @Override
    public boolean recognises(byte[] head) {
        return Utf8.startsWith(head, 0, head.length, MAGIC);
    }

    @Override
    public boolean namesColumns() {
        return true;
    }

    @Override
    public RowWriter writer(Storage storage, Location file, Layout layout) throws IOException {
        return new AvroWriter(storage, file, layout);
    }

    @Override
    public RowReader reader(Storage storage, InputFile file, Layout target, Consumer<String> notices)
            throws IOException {
        return AvroReader.open(storage, file, target, notices);
    }

    @Override
    public ZoneId zone(Storage storage, InputFile file, ZoneId readersZone) throws IOException {
        try (AvroInput input = AvroInput.open(storage, file.location())) {
            return input.layout(readersZone).provenance().zone();
        }
    }

    @Override
    public FormatOptions continuing(Storage storage, InputFile existing, Layout wanted) throws IOException {
        try (AvroInput input = AvroInput.open(storage, existing.location())) {
            return input.layout(wanted.options().zone()).continuing(existing.location(), wanted);
        }
    }

    @Override
    public Optional<RecordCopier> copier(Storage storage, CopyPlan plan) throws IOException {
        return AvroCopier.ifAlike(storage, plan);
    }
}
