package dev.ladle.hive.load;

import dev.ladle.connector.CommandContext;
import dev.ladle.connector.Flag;
import dev.ladle.connector.ImportRequest;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.task.Monitor;
import dev.ladle.hive.session.HiveLocations;
import dev.ladle.hive.table.HiveCatalog;
import dev.ladle.hive.table.HiveTableDescription;
import dev.ladle.hive.table.HiveTableName;
import dev.ladle.hive.table.HiveVersionFamily;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.directory.ImportTargetDirectory;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.source.SourceSnapshotSession;
import dev.ladle.transfer.sqlsource.DatabaseTableSourceSpec;
import dev.ladle.transfer.sqlsource.IncrementalCursorOwner;
import dev.ladle.transfer.sqlsource.IncrementalOptions;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One import into one Hive table: finds or makes the table, then commits files into its directory. */
final class HiveTableImport {
    /** Marks the tables that imports create, so that a retry does not refuse the table that its first attempt created. */
    private static final String COMMENT = "Imported by Ladle";

    private static final String SUCCESSOR = "_ladle_";
    private static final int SUCCESSOR_DIGITS = 8;

    private final ImportRequest request;
    private final CommandContext context;
    private final SqoopCommand command;

    private final HiveCatalog catalog;
    private final HiveVersionFamily hive;

    private final Storage storage;
    private final Monitor monitor;
    private final FormatOptions format;

    HiveTableImport(ImportRequest request, HiveCatalog catalog, HiveVersionFamily hive) {
        this.request = request;
        this.catalog = catalog;
        this.hive = hive;
        context = request.context();
        HiveLocations locations = new HiveLocations(context.workplace().files().remap(), Map.of(), Map.of());
        command = context.command()
                .text(HiveFlags.HCATALOG_STORAGE_STANZA)
                .map(stanza -> context.command().with(HiveFlags.HCATALOG_STORAGE_STANZA, locations.replacedIn(stanza)))
                .orElse(context.command());
        storage = request.environment().storage();
        monitor = request.environment().context().monitor();
        format = context.format(CreateTableStatement.HIVES_TEXT);
    }

    /** A table that does not exist yet has no directory to lease, so its name is leased as well. */
    static Lease lease(CommitLog log, HiveTableName name) {
        return log.lease("Hive table " + name, Optional.empty());
    }

    /** Whether an import created the table. */
    static boolean created(HiveTableDescription table) {
        return COMMENT.equals(table.properties().get("comment"));
    }

    static LadleException alreadyThere(HiveTableName name, Flag flag) {
        return new LadleException("The Hive table " + name + " already exists. Leave out " + flag + " to use it");
    }

    TransferResult run(HiveTableName name) throws IOException {
        try (Lease lease = lease(request.environment().log(), name)) {
            return command.has(HiveFlags.HCATALOG_TABLE) && command.has(HiveFlags.DROP_AND_CREATE_HCATALOG_TABLE)
                    ? replace(name, lease)
                    : fillOrCreate(name);
        }
    }

    HiveTableDescription create(HiveTableName name, Optional<String> comment) throws IOException {
        Layout wanted;
        try (SourceSnapshotSession source = request.sqlSource().open()) {
            wanted = new Layout(source.schema(), format);
        }
        Optional<Location> external = externalDirectory();
        CreateTableStatement definition = new CreateTableStatement(command, wanted);
        String statement = definition.statement(name, comment, external, false);
        // Hive would make the directory as its own user. It must make a local one, to show that both see the same disk.
        if (external.isPresent() && !external.get().local()) {
            storage.createDirectories(external.get());
        }
        HiveTableDescription created;
        try {
            created = catalog.create(name, statement);
        } catch (HiveCatalog.ManagedTableRefused e) {
            created = createInPlaceOfManaged(name, definition.statement(name, comment, Optional.empty(), true));
        }
        monitor.info("Created the Hive table " + name + " in " + created.location());
        return created;
    }

    /**
     * Creates an external table that owns its files. It must start empty: what lies in its directory was left by
     * another table, and would be read as this one's rows and deleted with it.
     */
    private HiveTableDescription createInPlaceOfManaged(HiveTableName name, String statement) throws IOException {
        HiveTableDescription created = catalog.create(name, statement);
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

    private TransferResult fillOrCreate(HiveTableName name) throws IOException {
        Flag creating =
                command.has(HiveFlags.HCATALOG_TABLE) ? HiveFlags.CREATE_HCATALOG_TABLE : HiveFlags.CREATE_HIVE_TABLE;
        Optional<HiveTableDescription> found = catalog.describe(name);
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
            return createAndFill(name);
        }
        HiveTableDescription table = found.get();
        if (externalDirectory()
                .filter(given -> !table.location().isEmpty() && !samePlace(given, new Location(table.location())))
                .isPresent()) {
            monitor.warn(HiveFlags.EXTERNAL_TABLE_DIR + " has no effect: " + name + " exists, and lies in "
                    + table.location());
        }
        // This check runs after earlier commits are settled, and is skipped if this step has already committed.
        HiveTableCommitHooks.Admission admission = used -> {
            if (command.has(creating) && (used || !created(table))) {
                throw alreadyThere(name, creating);
            }
        };
        return fill(name, table, admission);
    }

    /** After a failure the empty table is dropped, so that the next attempt can create it with other flags. */
    private TransferResult createAndFill(HiveTableName name) throws IOException {
        Optional<Location> external = externalDirectory();
        if (external.isPresent()) {
            requireSafeCommit(external.get());
        }
        HiveTableDescription table = create(name, Optional.of(COMMENT));
        try {
            return fill(name, table, used -> {});
        } catch (IOException | RuntimeException e) {
            try {
                Location directory = new Location(table.location());
                if (storage.find(directory).isPresent()
                        && storage.list(directory).isEmpty()) {
                    catalog.drop(name);
                } else if (e instanceof ColumnListFile.Mismatch
                        && table.fact("Table Type").equals("EXTERNAL_TABLE")) {
                    dropKeepingFiles(name);
                }
            } catch (IOException | RuntimeException unremoved) {
                e.addSuppressed(unremoved);
            }
            throw e;
        }
    }

    /** Hive's readers take every file that they find, and in S3 an overwrite cannot take the old ones away first. */
    private void requireSafeCommit(Location directory) throws IOException {
        if (directory.inS3()) {
            throw new LadleException("Ladle cannot import into a Hive table in S3, such as the one at " + directory
                    + ". Import into a directory there, and define an external table over it.");
        }
        storage.requireSafeCommit(directory);
    }

    /** The old table is dropped only once the new one is filled. After a crash, all of this is done again. */
    private TransferResult replace(HiveTableName name, Lease lease) throws IOException {
        if (CreateTableStatement.stanzaHas(command, "location")) {
            throw new LadleException(
                    HiveFlags.DROP_AND_CREATE_HCATALOG_TABLE + " fills the new table beside the old one, so "
                            + HiveFlags.HCATALOG_STORAGE_STANZA + " cannot name a LOCATION");
        }
        String stem = name.table() + SUCCESSOR;
        HiveTableName successor = new HiveTableName(
                name.database(), stem + UUID.randomUUID().toString().substring(0, SUCCESSOR_DIGITS));
        TransferResult result = createAndFill(successor);
        lease.renew();
        catalog.drop(name);
        // An external table's directory keeps the name under which it was filled.
        catalog.rename(successor, name);
        for (String other : catalog.tables(name.database())) {
            HiveTableName left = new HiveTableName(name.database(), other);
            if (other.matches(Pattern.quote(stem) + "\\p{XDigit}{" + SUCCESSOR_DIGITS + "}")
                    && catalog.describe(left).filter(HiveTableImport::created).isPresent()) {
                catalog.drop(left);
            }
        }
        return result;
    }

    private TransferResult fill(
            HiveTableName name, HiveTableDescription table, HiveTableCommitHooks.Admission admission)
            throws IOException {
        WritableHiveTable target =
                WritableHiveTable.of(name, table, catalog.serdeSettings(name, table), command, format, hive);
        target.overruled(command, format).forEach(monitor::warn);
        requireSafeCommit(target.directory());
        requireShared(target);
        boolean overwrite = overwrites(target);

        String basename = ImportTargetDirectory.basename(context.workplace().settings());
        DatabaseTableSourceSpec plan = overwrite ? withoutOwnCursor(request.source()) : request.source();
        Runnable guard =
                overwrite ? () -> {} : HiveTableCommitHooks.repetitionGuard(plan, target, request.environment());
        HiveTableCommitHooks.Admission unlessRepeated = used -> {
            guard.run();
            admission.check(used);
        };
        FileSystems files = context.workplace().files();
        TransferContext transfer = request.environment().context();
        HiveTableCommitHooks load =
                new HiveTableCommitHooks(target, plan, basename, overwrite, unlessRepeated, catalog, transfer, files);
        ImportTargetDirectory directory =
                new ImportTargetDirectory(target.directory(), ImportTargetDirectory.Mode.APPEND, List.of(), basename);
        return request.withSource(plan)
                .writeTo(request.directory(directory, format.withText(TextDialect.defaults()), Optional.of(load)));
    }

    /**
     * Outside a saved job, only --last-value decides what an overwrite reads, as for a directory that {@code <prepare>}
     * empties.
     */
    private static DatabaseTableSourceSpec withoutOwnCursor(DatabaseTableSourceSpec source) {
        Optional<IncrementalOptions> incremental = source.incremental()
                .map(given -> given.tracking() instanceof IncrementalCursorOwner.Saved
                        ? given
                        : new IncrementalOptions(
                                given.mode(),
                                given.checkColumn(),
                                given.lastValue(),
                                new IncrementalCursorOwner.None()));
        return new DatabaseTableSourceSpec(
                source.connection(), source.rows(), incremental, source.zone(), source.validate());
    }

    /**
     * Sqoop only staged files in --target-dir, so --delete-target-dir emptied the table only if it was the table's
     * directory.
     */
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
        Location staging = context.targetDirectory();
        return Stream.concat(
                        Stream.of(target.directory()),
                        target.onlyPartition().map(only -> target.directory().child(only.directory())).stream())
                .anyMatch(own -> samePlace(own, staging));
    }

    /** Hive may spell a directory otherwise than the command does: with the name node's port, or through a link. */
    private boolean samePlace(Location one, Location other) {
        return one.local() == other.local() && context.canonical(one).equals(context.canonical(other));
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
        return command.text(HiveFlags.EXTERNAL_TABLE_DIR).map(context::locate);
    }
}
