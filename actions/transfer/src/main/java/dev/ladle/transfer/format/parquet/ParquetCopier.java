package dev.ladle.transfer.format.parquet;

import dev.ladle.transfer.format.CopyPlan;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.RecordCopier;
import dev.ladle.transfer.format.typed.Provenance;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.parquet.schema.MessageType;

/** Copies stored values between files that have one schema. */
final class ParquetCopier implements RecordCopier {
    private final Storage storage;
    private final CopyPlan plan;
    private final ParquetOutput output;

    private ParquetCopier(Storage storage, CopyPlan plan, ParquetOutput output) {
        this.storage = storage;
        this.plan = plan;
        this.output = output;
    }

    static Optional<RecordCopier> ifAlike(Storage storage, CopyPlan plan) throws IOException {
        FormatOptions options = plan.layout().options();
        Set<MessageType> schemas = new HashSet<>();
        Map<String, String> metadata = new HashMap<>();
        for (InputFile file : plan.inputs()) {
            try (ParquetInput input = ParquetInput.open(storage, file)) {
                if (!input.layout(options.zone()).copiesAs(plan.layout())) {
                    return Optional.empty();
                }
                schemas.add(input.schema());
                metadata.putAll(input.metadata());
            }
        }
        if (schemas.size() != 1) {
            return Optional.empty();
        }
        metadata.put(Provenance.ZONE_KEY, options.zone().getId());
        metadata.put(Provenance.HIVE_GREGORIAN_KEY, "true");
        ParquetOutput output = new ParquetOutput(
                storage, plan.output(), schemas.iterator().next(), metadata, ParquetFormat.codec(options));
        return Optional.of(new ParquetCopier(storage, plan, output));
    }

    @Override
    public Source open(InputFile file) throws IOException {
        ParquetReader keys = ParquetReader.open(storage, file, plan.keyLayout(), true, otherFields -> {});
        return new Source(keys, () -> keys.copyRecord(output));
    }

    @Override
    public void close() throws IOException {
        output.close();
    }
}
