package dev.ladle.hive.load;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.error.LadleException;
import dev.ladle.hive.session.ReconnectingSession;
import dev.ladle.hive.table.HiveCatalog;
import dev.ladle.hive.table.HiveTableName;
import dev.ladle.hive.table.TableDescription;
import dev.ladle.sqoop.host.Transfers;
import dev.ladle.sqoop.tools.ToolDispatcher;
import dev.ladle.sqoop.tools.ToolInvocation;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.cursor.Fingerprinter;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Table;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/**
 * {@code export --hcatalog-table}. Hive reads the table, whatever its format, and the rows go into a scratch file. An
 * export may have to read its input twice, and must find it the same.
 */
final class HiveExport {
    private final ToolInvocation call;
    private final SqoopCommand command;
    private final Transfers transfers;
    private final ReconnectingSession session;
    private final HiveCatalog catalog;

    HiveExport(ToolInvocation call, ReconnectingSession session, HiveCatalog catalog) {
        this.call = call;
        this.session = session;
        this.catalog = catalog;
        command = call.command();
        transfers = call.transfers();
    }

    ActionResult run() throws IOException {
        HiveTableName name = catalog.name(HiveFlags.database(command), HiveFlags.table(command));
        ConnectionOptions connection = call.connection();
        List<String> wanted = targetColumns(connection);
        Storage storage = transfers.context().storage();
        Location scratch = scratchDirectory();
        try (Closeable ignored = () -> storage.delete(scratch)) {
            Location file = scratch.child(name.toString());
            storage.delete(file);
            try (Lease unchanging = TableImport.lease(transfers, name)) {
                TableDescription table =
                        catalog.describe(name).orElseThrow(() -> new LadleException("There is no Hive table " + name));
                TableSnapshotWriter copy = new TableSnapshotWriter(name, table, wanted, HiveFlags.partition(command));
                new PartialLoadGuard(transfers, name, table)
                        .reading(() -> copy.write(
                                session.current(), storage, file, call.zones().files()));
                unchanging.renew();
            }
            return ToolDispatcher.run(new ToolInvocation(
                    fromFile(file, connection),
                    call.workplace(),
                    call.console(),
                    call.origin(),
                    call.prepare(),
                    call.tracking()));
        }
    }

    private List<String> targetColumns(ConnectionOptions connection) {
        if (command.has(Flag.TABLE) && command.has(Flag.COLUMNS)) {
            return command.list(Flag.COLUMNS);
        }
        try (Database database = Database.connect(connection, transfers.context())) {
            Table target = command.has(Flag.TABLE)
                    ? database.table(command.required(Flag.TABLE))
                    : database.procedure(command.required(Flag.CALL));
            return target.columns().stream().map(DeclaredColumn::name).toList();
        }
    }

    /** A task on a cluster must see it. There its name is the step's, so that a retry removes what a crash has left. */
    private Location scratchDirectory() throws IOException {
        if (call.workplace().tasks().remote()) {
            return transfers.locate(
                    ".ladle-export-" + Fingerprinter.of(transfers.log().origin().step()));
        }
        return Location.of(
                call.origin().isPresent()
                        ? Files.createTempDirectory(call.workplace().workingDirectory(), "hive")
                        : Files.createTempDirectory("ladle-hive"));
    }

    /** The same export from a file, which does not ask for the password again. */
    private SqoopCommand fromFile(Location file, ConnectionOptions connection) {
        SqoopCommand plain = command.without(command.flags().keySet().stream()
                        .filter(HiveFlags::owns)
                        .toArray(Flag[]::new))
                .with(Flag.EXPORT_DIR, file.text());
        return plain.has(Flag.P)
                ? plain.without(Flag.P)
                        .with(Flag.PASSWORD, connection.password().orElse(""))
                : plain;
    }
}
