package dev.ladle.iceberg.connector;

import dev.ladle.connector.CommandContext;
import dev.ladle.connector.Flag;
import dev.ladle.connector.ImportRequest;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.TableImporter;
import dev.ladle.engine.error.LadleException;
import dev.ladle.iceberg.catalog.TableHandle;
import dev.ladle.iceberg.flags.IcebergFlags;
import dev.ladle.iceberg.load.IcebergDestination;
import dev.ladle.iceberg.load.IcebergLoadOptions;
import dev.ladle.iceberg.load.IcebergVerifier;
import dev.ladle.iceberg.load.PartitionTerm;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.verify.ImportVerifier;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Imports the tables of one command into one catalog. */
record IcebergImporter(IcebergTables tables) implements TableImporter {
    /** It also checks the flags' values, and so must not touch Iceberg's library. */
    static IcebergLoadOptions optionsOf(SqoopCommand command) {
        Map<String, String> properties = IcebergFlags.pairs(command, IcebergFlags.PROPERTIES);
        if (properties.keySet().stream().anyMatch(name -> name.startsWith("ladle."))) {
            throw new LadleException(IcebergFlags.PROPERTIES
                    + " cannot set the properties that start with ladle., which hold the cursors");
        }
        Optional<Codec> codec = command.text(Flag.COMPRESSION_CODEC)
                .map(name -> Codec.named(name.strip())
                        .requireAmong(
                                Set.of(Codec.NONE, Codec.GZIP, Codec.SNAPPY, Codec.ZSTD), "Iceberg's Parquet files"));
        return new IcebergLoadOptions(
                command.list(Flag.MERGE_KEY),
                command.has(Flag.REPLACE_ROWS),
                command.text(IcebergFlags.PARTITION_BY)
                        .filter(text -> !text.isBlank())
                        .map(IcebergImporter::partitioning),
                IcebergFlags.pairs(command, IcebergFlags.RENAME_COLUMNS),
                codec.map(given ->
                        given == Codec.NONE ? "uncompressed" : given.name().toLowerCase(Locale.ROOT)),
                properties,
                command.chooses(Flag.INCREMENTAL, "log"));
    }

    private static List<PartitionTerm> partitioning(String text) {
        return PartitionTerm.parse(text)
                .orElseThrow(() -> new LadleException(IcebergFlags.PARTITION_BY + " takes columns, and year(C),"
                        + " month(C), day(C), hour(C), bucket(N,C) or truncate(N,C) of a column C, with commas between them; not '"
                        + text + "'"));
    }

    @Override
    public TransferResult run(ImportRequest request) throws IOException {
        SqoopCommand command = request.context().command();
        TransferResult result = request.writeTo(tableOf(request));
        if (command.has(Flag.MERGE_KEY)) {
            request.environment()
                    .context()
                    .info("Rows inserted: " + result.count(TransferResult.INSERTED) + ", updated: "
                            + result.count(TransferResult.UPDATED) + ".");
        }
        return result;
    }

    @Override
    public Optional<ImportVerifier> verifier(ImportRequest request) throws IOException {
        return Optional.of(
                new IcebergVerifier(tableOf(request), request.sqlSource().deliversChangedRows()));
    }

    @Override
    public Optional<Destination> destination(ImportRequest request) throws IOException {
        return Optional.of(tableOf(request));
    }

    private IcebergDestination tableOf(ImportRequest request) throws IOException {
        CommandContext context = request.context();
        return new IcebergDestination(
                tables.table(context.command()),
                optionsOf(context.command()),
                request.environment(),
                tables::prepareForTasks);
    }

    @Override
    public void checkTables(List<SqoopCommand> commands) {
        Map<String, String> names = new HashMap<>();
        for (SqoopCommand table : commands) {
            String name = table.required(Flag.TABLE);
            String other = names.put(name.toLowerCase(Locale.ROOT), name);
            if (other != null) {
                throw new LadleException("The tables " + other + " and " + name
                        + " differ only in case, and could go to one table. Exclude one, and import it with "
                        + IcebergFlags.TABLE);
            }
        }
    }

    /** A replacement is always worth doing again. */
    @Override
    public Optional<String> batchName(SqoopCommand command) {
        return Optional.of(TableHandle.PREFIX
                        + command.text(IcebergFlags.CATALOG)
                                .or(() -> command.text(Flag.WAREHOUSE_DIR))
                                .orElseThrow() + " " + command.required(IcebergFlags.NAMESPACE))
                .filter(any -> !command.has(Flag.REPLACE_ROWS));
    }

    @Override
    public void close() throws IOException {
        tables.close();
    }
}
