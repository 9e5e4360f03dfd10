package dev.ladle.iceberg.write;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.lob.LobWriter;
import dev.ladle.transfer.pipeline.WriterFactory;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.UserErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.JsonUtil;

/**
 * Opens the tasks' writers. Each attempt writes files with new names, and lists them in a file in the scratch directory,
 * after a line with the number of its deletes.
 *
 * @param schema the table's, as JSON, like its partitioning
 */
public record DataFileWriters(
        String schema,
        String partitioning,
        List<Integer> fieldIds,
        List<Integer> keyIds,
        Map<String, String> properties,
        Location directory,
        Location scratch)
        implements WriterFactory {
    /** Marks a file of deleted keys in an attempt's list. */
    private static final String DELETED = "-";

    /**
     * What the attempts that count have written.
     *
     * @param data in the order of their rows
     * @param deletedKeys lie in the scratch directory, and belong to no partition
     */
    public record WrittenFiles(List<DataFile> data, List<DataFile> deletedKeys, long deletes) {}

    /** A codec, in the words of the table's property, outweighs the table's own. */
    public static DataFileWriters of(
            Table table,
            List<Integer> fieldIds,
            List<Integer> keyIds,
            Optional<String> codec,
            Location directory,
            Location scratch) {
        Map<String, String> properties = new HashMap<>(table.properties());
        properties.keySet().removeIf(name -> !name.startsWith("write."));
        codec.ifPresent(name -> properties.put(TableProperties.PARQUET_COMPRESSION, name));
        return new DataFileWriters(
                SchemaParser.toJson(table.schema()),
                PartitionSpecParser.toJson(table.spec()),
                fieldIds,
                keyIds,
                properties,
                directory,
                scratch);
    }

    @Override
    public Output open(Schema source, TransferContext context) throws IOException {
        DataFileSpec spec = spec();
        Storage storage = context.storage();
        List<String> entries = new ArrayList<>();
        Function<Optional<StructLike>, RowWriter> files = partition -> new RollingDataFileWriter(
                spec,
                source.columns(),
                storage,
                directory,
                partition,
                file -> entries.add(ContentFileParser.toJson(file, spec.partitioning())));
        LobWriter lobs = new LobWriter(storage, directory, Long.MAX_VALUE);
        RowWriter rows = spec.partitioning().fields().isEmpty()
                ? files.apply(Optional.empty())
                : new PartitioningRowWriter(
                        spec, source.columns(), lobs, partition -> files.apply(Optional.of(partition)));
        ChangeRowWriter writer = new ChangeRowWriter(
                spec,
                source.columns(),
                lobs,
                rows,
                key -> new RollingDataFileWriter(
                        spec.ofKey(),
                        key,
                        storage,
                        scratch,
                        Optional.empty(),
                        file -> entries.add(DELETED + ContentFileParser.toJson(file, PartitionSpec.unpartitioned()))));
        return new Output(
                writer,
                () -> UserErrors.explained(() -> {
                    Location list = scratch.child(UUID.randomUUID() + ".files");
                    storage.writeText(list, writer.deletes() + "\n" + String.join("\n", entries));
                    return list.name();
                }));
    }

    public WrittenFiles files(List<Fragment> fragments, Storage storage) throws IOException {
        PartitionSpec spec = spec().partitioning();
        List<DataFile> data = new ArrayList<>();
        List<DataFile> deletedKeys = new ArrayList<>();
        long deletes = 0;
        for (Fragment fragment : fragments) {
            List<String> lines = storage.readText(scratch.child(fragment.description()))
                    .lines()
                    .toList();
            long rows = Long.parseLong(lines.get(0));
            deletes += rows;
            for (String entry : lines.subList(1, lines.size())) {
                if (entry.startsWith(DELETED)) {
                    deletedKeys.add(parse(entry.substring(DELETED.length()), PartitionSpec.unpartitioned()));
                } else {
                    DataFile file = parse(entry, spec);
                    data.add(file);
                    rows += file.recordCount();
                }
            }
            if (rows != fragment.rows()) {
                throw new TransferException("A task read " + fragment.rows() + " rows, but its files in " + directory
                        + " hold " + rows + ".");
            }
        }
        return new WrittenFiles(data, deletedKeys, deletes);
    }

    private static DataFile parse(String entry, PartitionSpec spec) {
        return (DataFile) JsonUtil.parse(entry, json -> ContentFileParser.fromJson(json, spec));
    }

    private DataFileSpec spec() {
        org.apache.iceberg.Schema table = SchemaParser.fromJson(schema);
        return new DataFileSpec(table, PartitionSpecParser.fromJson(table, partitioning), fieldIds, keyIds, properties);
    }
}
