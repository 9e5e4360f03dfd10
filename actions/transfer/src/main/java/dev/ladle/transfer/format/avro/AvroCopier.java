package dev.ladle.transfer.format.avro;

import dev.ladle.transfer.format.CopyPlan;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.RecordCopier;
import dev.ladle.transfer.format.typed.StoredLayout;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.Schema;

/** Copies encoded records between files that have one schema. */
final class AvroCopier implements RecordCopier {
    private final Storage storage;
    private final CopyPlan plan;
    private final AvroOutput output;

    private AvroCopier(Storage storage, CopyPlan plan, Schema schema) throws IOException {
        this.storage = storage;
        this.plan = plan;
        output = new AvroOutput(storage, plan.output(), schema, plan.layout().options());
    }

    static Optional<RecordCopier> ifAlike(Storage storage, CopyPlan plan) throws IOException {
        Set<Schema> schemas = new HashSet<>();
        for (InputFile file : plan.inputs()) {
            try (AvroInput input = AvroInput.open(storage, file.location())) {
                StoredLayout stored = input.layout(plan.layout().options().zone());
                if (!stored.copiesAs(plan.layout())) {
                    return Optional.empty();
                }
                schemas.add(input.schema());
            }
        }
        return schemas.size() == 1
                ? Optional.of(new AvroCopier(storage, plan, schemas.iterator().next()))
                : Optional.empty();
    }

    @Override
    public Source open(InputFile file) throws IOException {
        AvroReader keys = AvroReader.open(storage, file, plan.keyLayout(), otherFields -> {});
        return new Source(keys, () -> keys.copyRecord(output));
    }

    @Override
    public void close() throws IOException {
        output.close();
    }
}
