package dev.ladle.transfer.format.typed;

import dev.ladle.transfer.format.CopyPlan;
import dev.ladle.transfer.format.FileFormat;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.time.ZoneId;
import java.util.function.Consumer;

/** What Avro and Parquet share: each file names its columns and records their types. */
public abstract class SelfDescribingFormat implements FileFormat {
    private final String label;

    /** The label is the format's name in messages. */
    protected SelfDescribingFormat(String label) {
        this.label = label;
    }

    /** A file that records no time zone is taken to be in the reader's. */
    protected abstract RecordInput open(Storage storage, InputFile file, ZoneId readersZone) throws IOException;

    @Override
    public boolean namesColumns() {
        return true;
    }

    @Override
    public RowReader reader(Storage storage, InputFile file, Layout target, Consumer<String> notices)
            throws IOException {
        return DecodingReader.open(open(storage, file, target.options().zone()), label, storage, file, target, notices);
    }

    @Override
    public ZoneId zone(Storage storage, InputFile file, ZoneId readersZone) throws IOException {
        try (RecordInput input = open(storage, file, readersZone)) {
            return input.layout().provenance().zone();
        }
    }

    @Override
    public FormatOptions continuing(Storage storage, InputFile existing, Layout wanted) throws IOException {
        try (RecordInput input = open(storage, existing, wanted.options().zone())) {
            return input.layout().continuing(existing.location(), wanted);
        }
    }

    /** Reads only the key of each record, for a {@link RecordCopier}. */
    protected RowReader keyReader(RecordInput input, Storage storage, InputFile file, CopyPlan plan)
            throws IOException {
        return DecodingReader.open(input, label, storage, file, plan.keyLayout(), otherFields -> {});
    }
}
