package dev.ladle.hive.load;

import dev.ladle.connector.Flag;
import dev.ladle.connector.ImportRequest;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.TableImporter;
import dev.ladle.engine.error.LadleException;
import dev.ladle.hive.table.HiveCatalog;
import dev.ladle.hive.table.HiveTableDescription;
import dev.ladle.hive.table.HiveTableName;
import dev.ladle.hive.table.HiveVersionFamily;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.storage.Location;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code import} and {@code import-all-tables} into Hive, and {@code create-hive-table}, over one session. */
record HiveImporter(HiveCatalog catalog, HiveVersionFamily hive, Closeable session) implements TableImporter {
    @Override
    public TransferResult run(ImportRequest request) throws IOException {
        SqoopCommand command = request.context().command();
        HiveTableName name = name(command);
        HiveTableImport table = new HiveTableImport(request, catalog, hive);
        if (!command.runs(HiveFlags.CREATE_TOOL)) {
            return table.run(name);
        }
        request.prepare().run();
        if (catalog.describe(name).isEmpty()) {
            table.create(name, Optional.empty());
        } else if (command.has(HiveFlags.CREATE_HIVE_TABLE)) {
            throw HiveTableImport.alreadyThere(name, HiveFlags.CREATE_HIVE_TABLE);
        } else {
            request.environment().context().info("The Hive table " + name + " exists, and is left as it is");
        }
        return new TransferResult(0, Optional.empty(), Map.of());
    }

    @Override
    public void checkTables(List<SqoopCommand> tables) {
        Map<HiveTableName, String> sources = new HashMap<>();
        for (SqoopCommand command : tables) {
            String table = command.required(Flag.TABLE);
            String other = sources.put(name(command), table);
            if (other != null) {
                throw new LadleException("The tables " + other + " and " + table
                        + " would both go into the Hive table " + name(command) + ". Leave one out with "
                        + Flag.EXCLUDE_TABLES
                        + ", and import it with " + HiveFlags.HIVE_TABLE);
            }
        }
    }

    @Override
    public Optional<String> batchName(SqoopCommand command) {
        if (command.has(HiveFlags.HIVE_OVERWRITE)) {
            return Optional.empty();
        }
        String database =
                catalog.name(command.text(HiveFlags.HIVE_DATABASE), "any").database();
        return Optional.of("Hive database " + database + " "
                + command.text(HiveFlags.HIVE_PARTITION_VALUE).orElse(""));
    }

    @Override
    public Optional<Location> directory(SqoopCommand table) {
        return catalog.describe(name(table))
                .map(HiveTableDescription::location)
                .filter(location -> !location.isEmpty())
                .map(Location::new);
    }

    @Override
    public void close() throws IOException {
        session.close();
    }

    private HiveTableName name(SqoopCommand command) {
        return catalog.name(HiveFlags.database(command), HiveFlags.table(command));
    }
}
