package dev.ladle.hive.load;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.task.Monitor;
import dev.ladle.hive.table.HiveCatalog;
import dev.ladle.hive.table.HiveGeneration;
import dev.ladle.hive.table.HiveTableName;
import dev.ladle.hive.table.TableDescription;
import dev.ladle.sqoop.host.Transfers;
import dev.ladle.sqoop.options.FormatFlags;
import dev.ladle.sqoop.options.ImportFlags;
import dev.ladle.sqoop.options.TableFlags;
import dev.ladle.sqoop.options.TextFlags;
import dev.ladle.sqoop.tools.TimeZoneCheck;
import dev.ladle.sqoop.tools.ToolInvocation;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.directory.DirectoryTarget;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.source.SourceSession;
import dev.ladle.transfer.sqlsource.CursorOwner;
import dev.ladle.transfer.sqlsource.SqlSourceSpec;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One import into one Hive table: finds or makes the table, then commits files into its directory. */
final class TableImport {
    /** Marks the tables that imports create, so that a retry does not stumble over its own. */
    private static final String COMMENT = "Imported by Ladle";

    private static final String SUCCESSOR = "_ladle_";
    private static final int SUCCESSOR_DIGITS = 8;

    private final ToolInvocation call;
    private final SqoopCommand command;
    private final ConnectionOptions connection;
    private final HiveCatalog catalog;
    private final HiveGeneration hive;
    private final Transfers transfers;
    private final Storage storage;
    private final Monitor monitor;
    private final FormatOptions format;

    TableImport(
            ToolInvocation call,
            Transfers transfers,
            ConnectionOptions connection,
            HiveCatalog catalog,
            HiveGeneration hive) {
        this.call = call;
        this.transfers = transfers;
        this.connection = connection;
        this.catalog = catalog;
        this.hive = hive;
        command = call.command();
        storage = transfers.context().storage();
        monitor = call.workplace().monitor();
        format = FormatFlags.of(
                command,
                TextFlags.output(command, CreateTableStatement.HIVES_TEXT),
                call.workplace().settings(),
                call.zones().files());
    }

    /** A table that does not exist yet has no directory to lease, so its name is leased as well. */
    static Lease lease(Transfers transfers, HiveTableName name) {
        return transfers.log().lease("Hive table " + name, Optional.empty());
    }

    /** Whether an import created the table. */
    static boolean created(TableDescription table) {
        return COMMENT.equals(table.properties().get("comment"));
    }

    static LadleException alreadyThere(HiveTableName name, Flag flag) {
        return new LadleException("The Hive table " + name + " already exists. Leave out " + flag + " to use it");
    }

    TransferResult run(HiveTableName name, Runnable prepare) throws IOException {
        new TimeZoneCheck(call).beforeImport(connection, TableFlags.source(command), Optional.of(format));
        try (Lease lease = lease(transfers, name)) {
            TransferResult result =
                    command.has(HiveFlags.HCATALOG_TABLE) && command.has(HiveFlags.DROP_AND_CREATE_HCATALOG_TABLE)
                            ? replace(name, lease, prepare)
                            : fillOrCreate(name, prepare);
            // Scripts take their row counts from these words of Sqoop's.
            monitor.info("Retrieved " + result.rows() + " records.");
            return result;
        }
    }

    TableDescription create(HiveTableName name, Optional<String> comment) throws IOException {
        Layout wanted;
        try (SourceSession source = SourceSession.open(connection, TableFlags.source(command), transfers.context())) {
            wanted = new Layout(source.schema(), format);
        }
        Optional<Location> external = externalDirectory();
        CreateTableStatement definition = new CreateTableStatement(command, wanted);
        String statement = definition.statement(name, comment, external);
        // Hive may make the directory as its own user. A local one is left to it, which shows whether both see one
        // disk.
        if (external.isPresent() && !external.get().local()) {
            storage.createDirectories(external.get());
        }
        TableDescription created;
        try {
            created = catalog.create(name, statement);
        } catch (HiveCatalog.ManagedTableRefused e) {
            created = createInPlaceOfManaged(name, definition.externalStatement(name, comment));
        }
        monitor.info("Created the Hive table " + name + " in " + created.location());
        return created;
    }

    /**
     * An external table that owns its files. It must start empty: what lies in its directory was left by another table,
     * and would be read as this one's rows and deleted with it.
     */
    private TableDescription createInPlaceOfManaged(HiveTableName name, String statement) throws IOException {
        TableDescription created = catalog.create(name, statement);
        try {
            if (!CreateTableStatement.stanzaHas(command, "location")
                    && !storage.list(new Location(created.location())).isEmpty()) {
                throw new LadleException("Cannot create the Hive table " + name + ": Hive allows it only as an external"
                        + " table, and its directory " + created.location() + " holds the files of an earlier one."
                        + " Delete them, or keep them as its rows with " + HiveFlags.EXTERNAL_TABLE_DIR);
            }
        } catch (IOException | RuntimeException e) {
            dropKeepingFiles(name);
            throw e;
        }
        catalog.purgeOnDrop(name, true);
        catalog.setProperties(name, Map.of(CreateTableStatement.UNCHECKED, "false"));
        monitor.info("Hive allows only transactional tables to be managed, so " + name
                + " is an external table whose files are deleted when it is dropped");
        return created;
    }

    /** The user's storage stanza may have asked for a purge. */
    private void dropKeepingFiles(HiveTableName name) {
        catalog.purgeOnDrop(name, false);
        catalog.drop(name);
    }

    private TransferResult fillOrCreate(HiveTableName name, Runnable prepare) throws IOException {
        Flag creating =
                command.has(HiveFlags.HCATALOG_TABLE) ? HiveFlags.CREATE_HCATALOG_TABLE : HiveFlags.CREATE_HIVE_TABLE;
        Optional<TableDescription> found = catalog.describe(name);
        if (found.filter(table -> "true".equals(table.properties().get(CreateTableStatement.UNCHECKED)))
                .isPresent()) {
            // An earlier run died while it was creating this table.
            dropKeepingFiles(name);
            found = Optional.empty();
        }
        if (found.isEmpty()) {
            if (command.has(HiveFlags.HCATALOG_TABLE) && !command.has(creating)) {
                throw new LadleException("There is no Hive table " + name + ". Add " + creating + " to create it");
            }
            return createAndFill(name, prepare);
        }
        TableDescription table = found.get();
        if (externalDirectory()
                .filter(given -> !table.location().isEmpty() && !samePlace(given, new Location(table.location())))
                .isPresent()) {
            monitor.warn(HiveFlags.EXTERNAL_TABLE_DIR + " has no effect: " + name + " exists, and lies in "
                    + table.location());
        }
        // This is asked once earlier commits are settled, and not at all if this very step has made one of them.
        TableLoad.Admission admission = used -> {
            if (command.has(creating) && (used || !created(table))) {
                throw alreadyThere(name, creating);
            }
        };
        return fill(name, table, admission, prepare);
    }

    /** A failure takes the empty table away again, so that other flags can make a better one. */
    private TransferResult createAndFill(HiveTableName name, Runnable prepare) throws IOException {
        Optional<Location> external = externalDirectory();
        if (external.isPresent()) {
            storage.requireAtomicRename(external.get());
        }
        TableDescription table = create(name, Optional.of(COMMENT));
        try {
            return fill(name, table, used -> {}, prepare);
        } catch (IOException | RuntimeException e) {
            try {
                Location directory = new Location(table.location());
                if (storage.find(directory).isPresent()
                        && storage.list(directory).isEmpty()) {
                    catalog.drop(name);
                } else if (e instanceof FileColumns.Mismatch
                        && table.fact("Table Type").equals("EXTERNAL_TABLE")) {
                    dropKeepingFiles(name);
                }
            } catch (IOException | RuntimeException unremoved) {
                e.addSuppressed(unremoved);
            }
            throw e;
        }
    }

    /** The old table goes only when its successor is whole. After a crash all of this is simply done again. */
    private TransferResult replace(HiveTableName name, Lease lease, Runnable prepare) throws IOException {
        if (CreateTableStatement.stanzaHas(command, "location")) {
            throw new LadleException(
                    HiveFlags.DROP_AND_CREATE_HCATALOG_TABLE + " fills the new table beside the old one, so "
                            + HiveFlags.HCATALOG_STORAGE_STANZA + " cannot name a LOCATION");
        }
        String stem = name.table() + SUCCESSOR;
        HiveTableName successor = new HiveTableName(
                name.database(), stem + UUID.randomUUID().toString().substring(0, SUCCESSOR_DIGITS));
        TransferResult result = createAndFill(successor, prepare);
        lease.renew();
        catalog.drop(name);
        catalog.rename(successor, name);
        for (String other : catalog.tables(name.database())) {
            HiveTableName left = new HiveTableName(name.database(), other);
            if (other.matches(Pattern.quote(stem) + "\\p{XDigit}{" + SUCCESSOR_DIGITS + "}")
                    && catalog.describe(left).filter(TableImport::created).isPresent()) {
                catalog.drop(left);
            }
        }
        return result;
    }

    private TransferResult fill(
            HiveTableName name, TableDescription table, TableLoad.Admission admission, Runnable prepare)
            throws IOException {
        WritableHiveTable target =
                WritableHiveTable.of(name, table, catalog.serdeSettings(name, table), command, format, hive);
        target.overruled(command, format).forEach(monitor::warn);
        storage.requireAtomicRename(target.directory());
        requireShared(target);
        boolean overwrite = overwrites(target);
        // What an overwrite keeps depends on --last-value alone, as it does in a directory that <prepare> empties.
        CursorOwner tracking =
                overwrite && !(call.tracking() instanceof CursorOwner.Saved) ? new CursorOwner.None() : call.tracking();
        String basename =
                call.workplace().settings().text("mapreduce.output.basename").orElse(DirectoryTarget.DEFAULT_BASENAME);
        SqlSourceSpec plan = new SqlSourceSpec(
                connection,
                TableFlags.source(command),
                ImportFlags.incremental(command, tracking),
                format.zone(),
                command.has(Flag.VALIDATE));
        Runnable guard = overwrite ? () -> {} : RepeatedImportGuard.guard(plan, target, transfers);
        TableLoad.Admission unlessRepeated = used -> {
            guard.run();
            admission.check(used);
        };
        TableLoad load = new TableLoad(
                target,
                plan,
                basename,
                overwrite,
                unlessRepeated,
                catalog,
                transfers.context(),
                call.workplace().files());
        DirectoryTarget directory =
                new DirectoryTarget(target.directory(), DirectoryTarget.Mode.APPEND, List.of(), basename);
        return transfers.run(
                transfers.source(plan),
                transfers.directory(directory, format.withText(TextDialect.defaults()), Optional.of(load)),
                prepare::run);
    }

    /** Sqoop's directory was a stopover, and emptying it emptied the table only if the two were one. */
    private boolean overwrites(WritableHiveTable target) {
        if (command.has(HiveFlags.HCATALOG_TABLE)) {
            return false;
        }
        if (command.has(HiveFlags.HIVE_OVERWRITE)) {
            return true;
        }
        if (!command.has(Flag.DELETE_TARGET_DIR)
                || !(command.has(Flag.TARGET_DIR) || command.has(Flag.WAREHOUSE_DIR))) {
            return false;
        }
        Location stopover = ImportFlags.directory(command, transfers::locate);
        return Stream.concat(
                        Stream.of(target.directory()),
                        target.onlyPartition().map(only -> target.directory().child(only.directory())).stream())
                .anyMatch(own -> samePlace(own, stopover));
    }

    /** Hive may spell a directory otherwise than the command does: with the name node's port, or through a link. */
    private boolean samePlace(Location one, Location other) {
        return one.local() == other.local() && transfers.canonical(one).equals(transfers.canonical(other));
    }

    /** A {@code file:} location is on HiveServer2's disk, which may not be this machine's. */
    private void requireShared(WritableHiveTable target) throws IOException {
        Location directory = target.directory();
        if (directory.local() && storage.find(directory).isEmpty()) {
            catalog.makeDirectory(target.name(), directory.text());
            if (storage.find(directory).isEmpty()) {
                throw new LadleException(
                        "The Hive table " + target.name() + " lies in " + directory + " on HiveServer2's disk,"
                                + " which this machine does not see. Ladle writes a table's files itself: put it on a shared file system");
            }
        }
    }

    private Optional<Location> externalDirectory() {
        return command.text(HiveFlags.EXTERNAL_TABLE_DIR).map(transfers::locate);
    }
}
