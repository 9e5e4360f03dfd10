package dev.ladle.hive.load;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.error.LadleException;
import dev.ladle.hive.table.HiveCatalog;
import dev.ladle.hive.table.HiveGeneration;
import dev.ladle.hive.table.HiveTableName;
import dev.ladle.hive.table.TableDescription;
import dev.ladle.sqoop.host.Transfers;
import dev.ladle.sqoop.tools.AllTablesImport;
import dev.ladle.sqoop.tools.ImportTool;
import dev.ladle.sqoop.tools.ToolInvocation;
import dev.ladle.sqoop.tools.ToolResults;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.storage.Location;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code import} and {@code import-all-tables} into Hive, and {@code create-hive-table}. */
final class HiveImport {
    private final ToolInvocation call;
    private final HiveCatalog catalog;
    private final HiveGeneration hive;
    private final ConnectionOptions connection;

    HiveImport(ToolInvocation call, HiveCatalog catalog, HiveGeneration hive) {
        this.call = call;
        this.catalog = catalog;
        this.hive = hive;
        this.connection = call.connection();
    }

    ActionResult one() throws IOException {
        TransferResult result = table(call.command(), call.transfers()).run(name(call.command()), call.prepare());
        return ToolResults.ofImport(call, result);
    }

    ActionResult all() {
        Map<HiveTableName, SqoopCommand> commands = new LinkedHashMap<>();
        for (SqoopCommand command : new ImportTool(call).tableCommands(connection)) {
            String table = command.required(Flag.TABLE);
            HiveTableName name = name(command);
            SqoopCommand rival = commands.put(name, command);
            if (rival != null) {
                throw new LadleException("The tables " + rival.required(Flag.TABLE) + " and " + table
                        + " would both go into the Hive table " + name + ". Leave one out with " + Flag.EXCLUDE_TABLES
                        + ", and import it with " + HiveFlags.HIVE_TABLE);
            }
        }
        return new AllTablesImport(call, connection, new IntoTables()).run(List.copyOf(commands.values()));
    }

    ActionResult definitionOnly() throws IOException {
        HiveTableName name = name(call.command());
        call.prepare().run();
        if (catalog.describe(name).isEmpty()) {
            table(call.command(), call.transfers()).create(name, Optional.empty());
        } else if (call.command().has(HiveFlags.CREATE_HIVE_TABLE)) {
            throw TableImport.alreadyThere(name, HiveFlags.CREATE_HIVE_TABLE);
        } else {
            call.workplace().monitor().info("The Hive table " + name + " exists, and is left as it is");
        }
        return ToolResults.ofTransfer(0, 0, Optional.empty());
    }

    private TableImport table(SqoopCommand command, Transfers transfers) {
        return new TableImport(
                new ToolInvocation(
                        command, call.workplace(), call.console(), call.origin(), call.prepare(), call.tracking()),
                transfers,
                connection,
                catalog,
                hive);
    }

    private HiveTableName name(SqoopCommand command) {
        return catalog.name(HiveFlags.database(command), HiveFlags.table(command));
    }

    private final class IntoTables implements AllTablesImport.TableImporter {
        @Override
        public Optional<String> lastingDestination() {
            SqoopCommand command = call.command();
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
                    .map(TableDescription::location)
                    .filter(location -> !location.isEmpty())
                    .map(Location::new);
        }

        @Override
        public TransferResult run(SqoopCommand table, Transfers transfers, Runnable prepare) throws IOException {
            return table(table, transfers).run(name(table), prepare);
        }
    }
}
