package dev.ladle.transfer.load;

import dev.ladle.metastore.jobs.CursorMove;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.cursor.UncertainDeliveryPolicy;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Ddl;
import dev.ladle.transfer.database.Ddl.ForeignKey;
import dev.ladle.transfer.database.TableDefinition;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.RowFeed;
import dev.ladle.transfer.pipeline.SourceTable;
import dev.ladle.transfer.work.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gets a mirror's tables ready for one commit. It refuses what would lose rows, creates and alters tables where it may, and
 * says what the commit leaves behind.
 */
final class MirrorPreparer {
    private final Database database;
    private final CommitLog log;
    private final Destination.Request request;
    private final List<MirrorDestination.Table> tables;
    private final Map<String, MirrorState.Entry> known;
    private final StoredTables before;
    private final List<Target> targets = new ArrayList<>();
    private final Map<TableName, String> matchedDefinitions = new HashMap<>();
    private final Map<TableName, TableAlteration.Remainder> remainders = new LinkedHashMap<>();
    private @Nullable Map<String, String> tablesOfOtherJobs;

    /** An empty table that shows how this database declares a source's columns. It is dropped at once. */
    private final String modelName;

    /** A table that has work in this commit. */
    private record Target(MirrorDestination.Table table, SourceTable source, TableName name, boolean isNew) {}

    MirrorPreparer(
            Database database, CommitLog log, Destination.Request request, List<MirrorDestination.Table> tables) {
        this.database = database;
        this.log = log;
        this.request = request;
        this.tables = tables;
        String destination = request.lease().destination();
        known = request.source().cursor().stream()
                .flatMap(cursor -> log.moves(cursor, destination).stream())
                .filter(move -> move.destination().equals(Optional.of(destination)))
                .flatMap(move -> move.commit().flatMap(log::find).stream())
                .findFirst()
                .map(MirrorState::tablesAfter)
                .orElse(Map.of());
        before = new StoredTables(database);
        modelName = "ladle_" + request.commit().replace("-", "");
    }

    /** Returns a load for each of the scan's tables. No transaction may be open. */
    List<MirrorTableLoad> prepare(RowFeed rows) throws SQLException, IOException {
        for (SourceTable source : rows.tables()) {
            targets.add(targetOf(source));
        }
        requireHarmlessForeignKeys();
        List<TableName> models = targets.stream()
                .filter(target ->
                        target.table().options().create() && target.source().replacesRows())
                .map(this::modelOf)
                .distinct()
                .toList();
        List<TableName> noted =
                Stream.concat(created().stream(), models.stream()).toList();
        if (!noted.isEmpty()) {
            MirrorState begun = new MirrorState(Map.of(), noted, List.of());
            request.lease().note(request.commit(), Json.write(TableLoadCommitDetail.of(OptionalLong.empty(), begun)));
        }
        List<MirrorTableLoad> loads = new ArrayList<>();
        for (Target target : targets) {
            loads.add(rows.withTable(loads.size(), feed -> prepare(target, feed)));
        }
        return loads;
    }

    /** Call it in the transaction, after the last row. */
    MirrorState stateAfterLoad() throws SQLException {
        boolean altersLater = !database.dialect().ddl().altersInTransaction();
        StoredTables now = new StoredTables(database);
        Map<String, MirrorState.Entry> entries = new TreeMap<>(known);
        for (Target target : targets) {
            TableName name = target.name();
            MirrorState.Entry last = known.get(target.table().target());
            entries.put(
                    target.table().target(),
                    new MirrorState.Entry(
                            name,
                            now.generationOf(name).filter(any -> !(altersLater && remainders.containsKey(name))),
                            database.hasRows(name),
                            target.source().replacesRows() || last == null
                                    ? Optional.ofNullable(matchedDefinitions.get(name))
                                    : last.matchedDefinition()));
        }
        return new MirrorState(entries, created(), altersLater ? List.copyOf(remainders.values()) : List.of());
    }

    /** Where a transaction can alter tables, their new form shows together with their rows. Readers wait from here on. */
    void finishInTransaction() throws SQLException {
        if (database.dialect().ddl().altersInTransaction()) {
            for (TableAlteration.Remainder remainder : remainders.values()) {
                database.dialect().writing().limitLockWaits(database);
                remainder.finish(database);
            }
        }
    }

    private Target targetOf(SourceTable source) throws SQLException {
        String sourceName = source.schema().table().orElseThrow();
        MirrorDestination.Table table = tables.stream()
                .filter(each -> each.source().equals(sourceName))
                .findFirst()
                .orElseThrow();
        TableName name = MirrorDestination.resolve(database, table.target());
        if (targets.stream().anyMatch(other -> other.name().equals(name))
                || tables.stream()
                        .anyMatch(
                                other -> !other.equals(table) && other.target().equals(table.target()))) {
            throw new TransferException(sourceName + " and another table would both go to " + name + ".");
        }
        boolean missing = before.find(name).isEmpty();
        if (missing && database.lookup().exists(name)) {
            throw new TransferException("A mirror cannot be kept in " + name + ", which is not an ordinary table.");
        }
        MirrorState.Entry last = known.get(table.target());
        // Rows without a key are only added. Readers may take such a history away.
        boolean buildsOnRows = !source.replacesRows() && !source.primaryKey().isEmpty();
        if (last != null && buildsOnRows && (!last.name().equals(name) || last.isLost(database, before))) {
            throw new TransferException(name + " has been dropped, made anew or emptied, so changes alone would not"
                    + " make it equal to its source. Nothing was copied. The next run reloads it.");
        }
        return new Target(table, source, name, missing && table.options().create());
    }

    private MirrorTableLoad prepare(Target target, RowFeed feed) throws SQLException {
        TableName name = target.name();
        TableCopyTargetPreparer.requireOtherTable(name, feed.overlapWith(database, name));
        if (feed.hasChanges() && target.source().primaryKey().isEmpty()) {
            throw new TransferException(
                    "The changes of " + target.table().source() + " have no key to find their rows by.");
        }
        if (target.isNew()) {
            TableDefinition definition = definitionOf(target, feed);
            TableCopyTargetPreparer.create(database, name, definition, request.commit());
            matchedDefinitions.put(name, digest(definition, name));
        } else if (target.source().replacesRows()) {
            Optional<String> creator =
                    before.find(name).flatMap(stored -> TableCopyTargetPreparer.creatorOf(stored.comment()));
            requireOwnRows(target, creator);
            if (creator.isPresent() && target.table().options().create()) {
                alter(target, definitionOf(target, feed));
            }
        }
        TableCopyColumnMapping columns = TableCopyColumnMapping.of(
                database,
                database.table(target.table().target()),
                feed.table().schema(),
                feed.hasChanges() ? target.source().primaryKey() : List.of(),
                Optional.ofNullable(remainders.get(name))
                        .map(TableAlteration.Remainder::standIns)
                        .orElse(Map.of()),
                feed::definition);
        TableCopyTargetPreparer.requireUsable(database, name, columns);
        TargetTable loaded = TargetTable.ofTable(target.table().target()).withColumns(columns.names());
        return new MirrorTableLoad(
                loaded,
                columns,
                ColumnMapping.of(database, loaded, columns, true),
                target.source().replacesRows(),
                target.table().rounds(),
                TableCopyAlterations.Advisor.of(name, columns, feed));
    }

    /** The key is the one by which changes name their rows, if there is one. */
    private static TableDefinition definitionOf(Target target, RowFeed feed) {
        TableDefinition source = feed.definition();
        return source.notNull().containsAll(target.source().primaryKey())
                        && !target.source().primaryKey().isEmpty()
                ? new TableDefinition(
                        source.columns(), source.notNull(), target.source().primaryKey())
                : source;
    }

    /** A mirror that is pointed at the wrong database must not empty its tables, nor those that another job fills. */
    private void requireOwnRows(Target target, Optional<String> creator) throws SQLException {
        if (known.containsKey(target.table().target())
                || target.table().options().doubt() == UncertainDeliveryPolicy.IMPORT
                || before.find(target.name()).isEmpty()) {
            return;
        }
        String remedy = " Nothing was copied. To have its rows replaced, give -D " + UncertainDeliveryPolicy.SETTING
                + "=import for this first run.";
        String rival = tablesOfOtherJobs().get(target.name().toString());
        if (rival != null) {
            throw new TransferException(
                    target.name() + " is written by " + rival + ", and a mirror needs a table of its own." + remedy);
        }
        if (creator.flatMap(log::find).isEmpty() && database.hasRows(target.name())) {
            throw new TransferException(
                    target.name() + " has rows that this job did not write, and a mirror would delete them." + remedy);
        }
    }

    /** The cursors of other jobs that last wrote to this database, by the names of their tables. */
    private Map<String, String> tablesOfOtherJobs() {
        if (tablesOfOtherJobs != null) {
            return tablesOfOtherJobs;
        }
        Map<String, String> writers = new HashMap<>();
        String here = database.options().address() + " ";
        for (CursorMove move : log.lastMoves("", request.lease().destination())) {
            Optional<String> destination = move.destination().filter(name -> name.startsWith(here));
            if (destination.isPresent()
                    && log.isOfOtherJob(move.name(), request.source().cursor())) {
                writers.put(destination.get().substring(here.length()), move.name());
                move.commit()
                        .flatMap(log::find)
                        .map(MirrorState::tablesAfter)
                        .orElse(Map.of())
                        .values()
                        .forEach(entry -> writers.put(entry.name().toString(), move.name()));
            }
        }
        tablesOfOtherJobs = writers;
        return writers;
    }

    private void alter(Target target, TableDefinition definition) throws SQLException {
        String digest = digest(definition, target.name());
        MirrorState.Entry last = known.get(target.table().target());
        if (last == null || !last.matchedDefinition().equals(Optional.of(digest))) {
            TableName model = modelOf(target);
            try {
                database.dialect()
                        .ddl()
                        .createTable(database, model, definition, TableCopyTargetPreparer.commentOf(request.commit()));
            } catch (TransferException e) {
                throw new TransferException(
                        String.valueOf(e.getMessage()).replace("create " + model, "alter " + target.name()), e);
            }
            TableAlteration.Shape wanted = TableAlteration.Shape.of(database, model);
            database.execute("DROP TABLE " + database.sql(model));
            new TableAlteration(database, target.name(), wanted)
                    .begin()
                    .ifPresent(remainder -> remainders.put(target.name(), remainder));
        }
        // Once the table has been altered, this no longer matches, and its next reload compares it again.
        matchedDefinitions.put(target.name(), digest);
    }

    private String digest(TableDefinition definition, TableName table) throws SQLException {
        String both = Json.write(List.of(
                definition.columns(),
                new TreeSet<>(definition.notNull()),
                definition.key(),
                database.dialect().ddl().declarations(database, table),
                database.dialect().catalog().primaryKey(database, table)));
        return UUID.nameUUIDFromBytes(both.getBytes(StandardCharsets.UTF_8)).toString();
    }

    /** A changed row is deleted and added again, which a foreign key would refuse, or pass on to other rows. */
    private void requireHarmlessForeignKeys() throws SQLException {
        Map<String, List<ForeignKey>> bySchema = new HashMap<>();
        for (Target target : targets) {
            String schema = target.name().schema().orElse("");
            if (!bySchema.containsKey(schema)) {
                bySchema.put(schema, database.dialect().ddl().foreignKeysInto(database, schema));
            }
            for (ForeignKey key : bySchema.getOrDefault(schema, List.of())) {
                if (key.to().equals(StoredTables.listedName(database, target.name())) && !isHarmless(key)) {
                    throw new TransferException("The foreign key " + key.name() + " of " + key.from() + " refers to "
                            + target.name()
                            + ", whose rows a mirror deletes and adds again when they change. Nothing was"
                            + " copied. Drop that key or, on PostgreSQL, make it DEFERRABLE with ON DELETE NO ACTION.");
                }
            }
        }
    }

    /** A key that goes unchecked must lie between two of the mirror's tables, which then are as consistent as the source. */
    private boolean isHarmless(ForeignKey key) throws SQLException {
        if (key.deferral() != Ddl.Deferral.UNCHECKED) {
            return key.deferral() == Ddl.Deferral.UNTIL_COMMIT;
        }
        for (TableName mirrored : Stream.concat(
                        targets.stream().map(Target::name),
                        known.values().stream().map(MirrorState.Entry::name))
                .toList()) {
            if (mirrored.schema().equals(key.from().schema())
                    && StoredTables.listedName(database, mirrored)
                            .equals(key.from().name())) {
                return true;
            }
        }
        return false;
    }

    private List<TableName> created() {
        return targets.stream().filter(Target::isNew).map(Target::name).toList();
    }

    private TableName modelOf(Target target) {
        return new TableName(target.name().catalog(), target.name().schema(), modelName);
    }
}
