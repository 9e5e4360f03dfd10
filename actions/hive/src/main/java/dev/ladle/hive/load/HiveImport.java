package dev.ladle.hive.load;

import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.error.LadleException;
import dev.ladle.hive.table.Catalog;
import dev.ladle.hive.table.HiveGeneration;
import dev.ladle.hive.table.TableName;
import dev.ladle.sqoop.arguments.Command;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.options.HiveFlags;
import dev.ladle.sqoop.tools.Call;
import dev.ladle.sqoop.tools.ImportTool;
import dev.ladle.sqoop.tools.Results;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.importing.ImportResult;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** {@code import} and {@code import-all-tables} into Hive, and {@code create-hive-table}. */
final class HiveImport {
    private final Call call;
    private final Catalog catalog;
    private final HiveGeneration hive;
    private final ConnectionOptions connection;

    HiveImport(Call call, Catalog catalog, HiveGeneration hive) {
        this.call = call;
        this.catalog = catalog;
        this.hive = hive;
        this.connection = call.connection();
    }

    ActionResult one() throws IOException {
        ImportResult result = table(call.command()).run(name(call.command()), call.prepare());
        return Results.ofImport(call, result);
    }

    /** Each table is a commit of its own. */
    ActionResult all() throws IOException {
        Map<TableName, Command> commands = new LinkedHashMap<>();
        for (Command command : new ImportTool(call).tableCommands(connection)) {
            String table = command.required(Flag.TABLE);
            TableName name = name(command);
            Command rival = commands.put(name, command);
            if (rival != null) {
                throw new LadleException("The tables " + rival.required(Flag.TABLE) + " and " + table
                        + " would both go into the Hive table " + name + ". Leave one out with " + Flag.EXCLUDE_TABLES
                        + ", and import it with " + Flag.HIVE_TABLE);
            }
        }
        long rows = 0;
        long bytes = 0;
        Runnable prepare = call.prepare();
        for (Map.Entry<TableName, Command> table : commands.entrySet()) {
            call.workplace().monitor().info("Importing " + table.getValue().required(Flag.TABLE));
            ImportResult result = table(table.getValue()).run(table.getKey(), prepare);
            prepare = () -> {};
            rows += result.rows();
            bytes += result.bytes();
        }
        if (commands.isEmpty()) {
            call.workplace().monitor().warn(connection.address() + " has no table to import");
            prepare.run();
        }
        return Results.ofTransfer(rows, bytes, Optional.empty());
    }

    ActionResult definitionOnly() throws IOException {
        TableName name = name(call.command());
        call.prepare().run();
        if (catalog.describe(name).isEmpty()) {
            table(call.command()).create(name, Optional.empty());
        } else if (call.command().has(Flag.CREATE_HIVE_TABLE)) {
            throw TableImport.alreadyThere(name, Flag.CREATE_HIVE_TABLE);
        } else {
            call.workplace().monitor().info("The Hive table " + name + " exists, and is left as it is");
        }
        return Results.ofTransfer(0, 0, Optional.empty());
    }

    private TableImport table(Command command) {
        return new TableImport(
                new Call(command, call.workplace(), call.console(), call.origin(), call.prepare(), call.tracking()),
                connection,
                catalog,
                hive);
    }

    private TableName name(Command command) {
        return catalog.name(HiveFlags.database(command), HiveFlags.table(command));
    }
}
