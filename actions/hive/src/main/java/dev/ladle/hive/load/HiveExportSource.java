package dev.ladle.hive.load;

import dev.ladle.connector.CommandContext;
import dev.ladle.connector.ExportRequest;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.error.LadleException;
import dev.ladle.hive.session.HiveAddress;
import dev.ladle.hive.session.ReconnectingHiveSession;
import dev.ladle.hive.table.HiveCatalog;
import dev.ladle.hive.table.HiveTableDescription;
import dev.ladle.hive.table.HiveTableName;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.cursor.RowFingerprinter;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Table;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.directory.OutputGuard;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.load.TargetTable;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.Scan;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/**
 * A Hive table as the input of an export. Hive reads the table, whatever its format, and the rows go into a scratch file.
 * An export may have to read its input twice, and must find it the same.
 */
record HiveExportSource(ExportRequest export, HiveAddress address) implements Source {
    @Override
    public Identity identify(Destination.Traits destination) {
        return Identity.withoutCursor(HiveFlags.table(export.context().command()));
    }

    @Override
    public Scan plan(Request request) throws IOException {
        Location scratch = scratchDirectory();
        Closeable removal = () -> export.environment().storage().delete(scratch);
        try {
            FormatOptions format = export.context().format(TextDialect.defaults());
            try (Scan file =
                    export.files(copyInto(scratch, format.zone()), format).plan(request)) {
                return Scan.ofRecords(file.splits().get(0), removal);
            }
        } catch (IOException | RuntimeException e) {
            try (removal) {
                throw e;
            }
        }
    }

    private Location copyInto(Location scratch, ZoneId zone) throws IOException {
        SqoopCommand command = export.context().command();
        Storage storage = export.environment().storage();
        try (ReconnectingHiveSession session =
                new ReconnectingHiveSession(address, export.context().workplace())) {
            HiveCatalog catalog = new HiveCatalog(session::lookUp);
            HiveTableName name = catalog.name(HiveFlags.database(command), HiveFlags.table(command));
            List<String> wanted = targetColumns();
            Location file = scratch.child(name.toString());
            storage.delete(file);
            try (Lease unchanging = HiveTableImport.lease(export.environment().log(), name)) {
                HiveTableDescription table =
                        catalog.describe(name).orElseThrow(() -> new LadleException("There is no Hive table " + name));
                HiveTableToParquetCopier copy =
                        new HiveTableToParquetCopier(name, table, wanted, HiveFlags.partition(command));
                try (Closeable ignored = holdWhole(name, table)) {
                    copy.write(session.current(), storage, file, zone);
                }
                unchanging.renew();
            }
            return file;
        }
    }

    /** Refuses a table that an import has left half loaded, and keeps other runs from replacing this run's rows. */
    private Closeable holdWhole(HiveTableName name, HiveTableDescription table) throws IOException {
        CommitLog log = export.environment().log();
        List<CommitRecord> open = log.pendingBelow("").stream()
                .filter(commit -> commit.state() == CommitState.INTENDED || commit.state() == CommitState.UNKNOWN)
                .toList();
        Optional<Location> directory =
                open.isEmpty() && log.ofRun().isEmpty() ? Optional.empty() : directory(name, table);
        if (directory.isEmpty()) {
            return () -> {};
        }
        for (CommitRecord commit : open) {
            if (commit.destination().equals(directory.get().text())) {
                throw new LadleException("The Hive table " + name + " may show only part of its rows, as commit "
                        + commit.id() + " into it is still open. "
                        + (commit.state() == CommitState.UNKNOWN ? "Settle it with 'ladle resolve', and run" : "Run")
                        + " that import again first");
            }
        }
        return new OutputGuard(export.environment()).hold(directory.get());
    }

    /** Absent where no import can have written: for a view, and for a table whose files only Hive can reach. */
    private Optional<Location> directory(HiveTableName name, HiveTableDescription table) {
        try {
            return Optional.of(table.location())
                    .filter(location -> !location.isEmpty())
                    .map(location -> export.context().canonical(new Location(location)));
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(HiveExportSource.class).debug("Cannot reach the files of {}", name, e);
            return Optional.empty();
        }
    }

    private List<String> targetColumns() {
        TargetTable target = export.target();
        if (target.table().isPresent() && !target.columns().isEmpty()) {
            return target.columns();
        }
        try (Database database =
                Database.connect(export.connection(), export.environment().context())) {
            Table found = target.findIn(database);
            return found.columns().stream().map(DeclaredColumn::name).toList();
        }
    }

    /** A task on a cluster must see it. There it is named after the step, so that a retry removes what a crash has left. */
    private Location scratchDirectory() throws IOException {
        CommandContext context = export.context();
        if (context.workplace().tasks().remote()) {
            return context.locate(".ladle-export-"
                    + RowFingerprinter.of(export.environment().log().origin().step()));
        }
        return Location.of(
                context.origin().isPresent()
                        ? Files.createTempDirectory(context.workplace().workingDirectory(), "hive")
                        : Files.createTempDirectory("ladle-hive"));
    }
}
