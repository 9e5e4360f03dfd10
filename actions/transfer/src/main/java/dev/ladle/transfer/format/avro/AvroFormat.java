package dev.ladle.transfer.format.avro;

import dev.ladle.transfer.format.CopyPlan;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.RecordCopier;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.format.typed.EncodingWriter;
import dev.ladle.transfer.format.typed.RecordInput;
import dev.ladle.transfer.format.typed.SelfDescribingFormat;
import dev.ladle.transfer.format.typed.StoredType;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.Schema;

/** Avro data files, compressed block by block under one extension. */
public final class AvroFormat extends SelfDescribingFormat {
    private static final byte[] MAGIC = {'O', 'b', 'j', 1};

    public AvroFormat() {
        super("Avro");
    }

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
    public RowWriter writer(Storage storage, Location file, Layout layout) throws IOException {
        AvroOutput output = new AvroOutput(storage, file, AvroSchemas.of(layout), layout.options());
        return new EncodingWriter(
                storage, file, layout, column -> StoredType.of(column, layout.options()), false, output);
    }

    @Override
    protected RecordInput open(Storage storage, InputFile file, ZoneId readersZone) throws IOException {
        return AvroInput.open(storage, file.location(), readersZone);
    }

    /** Files that all have one schema are merged by copying their encoded records. */
    @Override
    public Optional<RecordCopier> copier(Storage storage, CopyPlan plan) throws IOException {
        FormatOptions options = plan.layout().options();
        Set<Schema> schemas = new HashSet<>();
        for (InputFile file : plan.inputs()) {
            try (AvroInput input = AvroInput.open(storage, file.location(), options.zone())) {
                if (!input.layout().copiesAs(plan.layout())) {
                    return Optional.empty();
                }
                schemas.add(input.schema());
            }
        }
        if (schemas.size() != 1) {
            return Optional.empty();
        }
        AvroOutput output =
                new AvroOutput(storage, plan.output(), schemas.iterator().next(), options);
        return Optional.of(RecordCopier.of(output, file -> {
            AvroInput input = AvroInput.open(storage, file.location(), options.zone());
            return new RecordCopier.Source(keyReader(input, storage, file, plan), () -> input.copyRecord(output));
        }));
    }
}
