package dev.ladle.transfer.load;

import dev.ladle.metastore.jobs.CursorMove;
import dev.ladle.transfer.cursor.UncertainDeliveryPolicy;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.JdbcCursor;
import dev.ladle.transfer.database.RowCursor;
import dev.ladle.transfer.database.TableDefinition;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.TableName.TableOverlap;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.load.TableDestination.CopyOptions;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.RowFeed;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.work.Json;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gets a table ready for a source that has columns of its own. It creates the table if it may, and stops a copy whose
 * cursor and table disagree, since that would skip or repeat rows.
 */
final class TableCopyTargetPreparer implements TableLoadHooks {
    private static final String CREATED = "Created by Ladle in commit ";

    private final TransferEnvironment environment;
    private final Destination.Request request;
    private final TableName table;
    private final CopyOptions options;
    private Optional<TableName> created = Optional.empty();
    private Optional<LastCopiedRowSample> delivered = Optional.empty();
    private @Nullable TableCopyRows input;
    private @Nullable RepeatedRowsCheck repeats;
    private boolean mayReadTable;
    private Optional<TableCopyAlterations.Advisor> advisor = Optional.empty();

    TableCopyTargetPreparer(
            TransferEnvironment environment, Destination.Request request, TableName table, CopyOptions options) {
        this.environment = environment;
        this.request = request;
        this.table = table;
        this.options = options;
    }

    /** Returns the source's rows, spelled for the table. The target's update key goes by the source's names. */
    TableCopyRows open(Database database, TargetTable target, RowFeed rows) throws SQLException, IOException {
        requireOtherSource(database, rows.overlapWith(database, table));
        List<CursorMove> moves = request.source()
                .cursor()
                .map(cursor -> environment.log().moves(cursor, request.lease().destination()))
                .orElse(List.of());
        requireDeliveredRows(database, moves);
        Schema source = rows.table().schema();
        List<String> mergeKey = target.updateKeyIn(source);
        if (options.create() && !database.lookup().exists(table)) {
            create(database, rows.definition(), mergeKey);
        }
        TableCopyColumnMapping columns = TableCopyColumnMapping.of(
                database, database.table(target.name()), source, mergeKey, Map.of(), rows::definition);
        advisor = Optional.of(TableCopyAlterations.Advisor.of(table, columns, rows));
        requireUsable(database, table, columns);
        input = new TableCopyRows(this, rows, columns);
        beforeLookups(database);
        // A table with a key refuses a row that it has already. One without would take it again.
        if (request.source().incremental()
                && columns.rowKey().isEmpty()
                && target.replaced().isEmpty()) {
            boolean stops = options.doubt() != UncertainDeliveryPolicy.IMPORT;
            Optional<ColumnType> check = input.checkType();
            if (check.isPresent()) {
                repeats = new RepeatedRowsCheck(table, check.get(), delivered, stops);
            } else if (stops && moves.isEmpty() && database.hasRows(table)) {
                throw new TransferException(table
                        + " has rows but no key, and its check column is missing or is text, so Ladle"
                        + " cannot tell whether this copy would add them again. Nothing was copied. If the rows after the"
                        + " last value are all new, give -D " + UncertainDeliveryPolicy.SETTING
                        + "=import for this first run.");
            }
        }
        database.lookup().endLimitedWaits();
        return input;
    }

    /** A load's failure, with the statement that mends it if a column has refused a value of its source's. */
    TransferException withAlteration(TransferException failure, Supplier<Database> target) {
        return advisor.map(known -> known.withAlteration(failure, target)).orElse(failure);
    }

    /** Refuses a table that cannot roll back, and warns of one whose rows cannot be found quickly. */
    static void requireUsable(Database database, TableName table, TableCopyColumnMapping columns) throws SQLException {
        if (!database.dialect().writing().rollsBack(database, table)) {
            throw new TransferException(
                    table + " cannot roll back, so a copy that fails would leave a part of its rows."
                            + " Give it a transactional engine, such as InnoDB.");
        }
        if (!columns.mergeKey().isEmpty()
                && !database.dialect().catalog().mayHaveIndex(database, table, columns.mergeKey())) {
            database.context().warn(table + " has no index on its merge key, so each changed row costs a scan.");
        }
    }

    static void requireOtherTable(TableName table, TableOverlap overlap) {
        if (overlap == TableOverlap.SAME_TABLE) {
            throw new TransferException(table + " is both the source and the target. Name another target table.");
        }
    }

    /** Runs before a session touches the table once the source is being read, since even a lookup waits behind DDL. */
    @Override
    public void beforeLookups(Database database) throws SQLException {
        if (mayReadTable) {
            database.lookup().beginLimitedWaits();
        }
    }

    @Override
    public void limitLockWaits(Database database) throws SQLException {
        if (mayReadTable) {
            // DDL that waits for the readers also holds up the writer, which they wait for. The server cannot see that
            // deadlock.
            database.dialect().writing().limitLockWaits(database);
        }
    }

    @Override
    public void beforeLoad(Database database) throws SQLException {
        if (repeats != null) {
            repeats.beforeLoad(database);
        }
    }

    @Override
    public void afterLoad(Database database) throws SQLException {
        if (repeats != null) {
            repeats.afterLoad(database);
        }
    }

    /** The comment by which a table is known as the one that a commit created. */
    static String commentOf(String commit) {
        return CREATED + commit;
    }

    /** The commit that a table's comment names as its creator. */
    static Optional<String> creatorOf(String comment) {
        return comment.startsWith(CREATED) ? Optional.of(comment.substring(CREATED.length())) : Optional.empty();
    }

    /** What the commit log keeps of a load. A load without rows passes on the sample of the one before. */
    TableLoadCommitDetail detail(TableLoadResult loaded) {
        TableCopyRows read = request.source().incremental() && loaded.records() > 0 ? input : null;
        return TableLoadCommitDetail.of(
                loaded.evidence(),
                created,
                read == null
                        ? delivered
                        : Optional.of(
                                repeats == null
                                        ? read.sample(Optional.empty(), Optional.empty())
                                        : repeats.sampleOf(read)));
    }

    private void requireOtherSource(Database database, TableOverlap overlap) {
        requireOtherTable(table, overlap);
        mayReadTable = overlap == TableOverlap.POSSIBLE;
        if (mayReadTable && !database.dialect().reading().readsPastWriters()) {
            throw new TransferException("A query or view cannot be copied within this database: if it reads " + table
                    + ", it waits for ever for the rows that the copy writes. Use INSERT ... SELECT.");
        }
    }

    /** Most databases commit a CREATE TABLE. So it is noted first, and the table is dropped if the commit fails. */
    private void create(Database database, TableDefinition source, List<String> mergeKey) throws SQLException {
        List<String> key = mergeKey.isEmpty() && !options.keepsVersions() ? source.key() : mergeKey;
        database.dialect().writing().prepare(database);
        created = Optional.of(database.dialect().catalog().qualified(database, table));
        request.lease()
                .note(
                        request.commit(),
                        Json.write(TableLoadCommitDetail.of(OptionalLong.empty(), created, Optional.empty())));
        create(database, table, new TableDefinition(source.columns(), source.notNull(), key), request.commit());
    }

    /** Creates a table that the commit has noted. */
    static void create(Database database, TableName table, TableDefinition definition, String commit) {
        try {
            database.dialect().ddl().createTable(database, table, definition, commentOf(commit));
        } catch (SQLException e) {
            throw database.failure("Cannot create " + table, e);
        }
        database.context().info("Created the table " + table);
    }

    /** Fails if the table has been dropped, emptied or restored since the cursor last delivered rows to it. */
    private void requireDeliveredRows(Database database, List<CursorMove> moves) throws SQLException {
        List<CursorMove> sinceSet =
                moves.stream().takeWhile(move -> move.destination().isPresent()).toList();
        Optional<String> here = Optional.of(request.lease().destination());
        if (!sinceSet.isEmpty() && !sinceSet.get(0).destination().equals(here)) {
            environment
                    .context()
                    .warn("The job's last run wrote to "
                            + sinceSet.get(0).destination().orElseThrow() + ". " + table
                            + " gets only the rows after those.");
        }
        Optional<CursorMove> last = sinceSet.stream()
                .filter(move -> move.destination().equals(here))
                .findFirst();
        // If the commit or its detail has been purged, all that is known is that the table should not be empty.
        Optional<LastCopiedRowSample> sample = last.flatMap(move -> move.commit()
                .flatMap(environment.log()::find)
                .filter(commit -> !commit.detail().isEmpty())
                .map(commit -> TableLoadCommitDetail.of(commit).sample())
                .orElse(Optional.of(LastCopiedRowSample.ANY_ROW)));
        if (sample.isEmpty() || (database.lookup().exists(table) && sample.get().isFoundIn(database, table))) {
            delivered = sample;
        } else if (options.doubt() != UncertainDeliveryPolicy.SKIP) {
            throw new TransferException(table + " no longer has the rows that were last copied to it, as if it had been"
                    + " dropped, emptied or restored. The cursor has passed them, so this run would not bring them back."
                    + " Nothing was copied. To copy them again, run 'ladle cursors set "
                    + last.orElseThrow().name()
                    + " VALUE' with the highest check value that the table still has, or one below the source's lowest."
                    + " To go on without them, give -D " + UncertainDeliveryPolicy.SETTING + "=skip.");
        }
    }

    /**
     * Stops an incremental copy into a table without a key if it adds rows among ones that its cursor does not know of. Those
     * may be the same rows, brought under another cursor or before the job store was restored.
     */
    private static final class RepeatedRowsCheck {
        private final TableName table;
        private final ColumnType check;
        private final Optional<LastCopiedRowSample> delivered;
        private final boolean stops;
        private Optional<String> highest = Optional.empty();
        private Optional<String> foreignUpTo = Optional.empty();
        private long unknownRows;

        /** A check that never stops the copy still finds the values that the next run's check needs. */
        RepeatedRowsCheck(TableName table, ColumnType check, Optional<LastCopiedRowSample> delivered, boolean stops) {
            this.table = table;
            this.check = check;
            this.delivered = delivered;
            this.stops = stops;
        }

        void beforeLoad(Database database) throws SQLException {
            highest = findHighest(database);
            foreignUpTo = delivered.map(LastCopiedRowSample::foreignUpTo).orElse(highest);
            unknownRows = stops ? countUnknown(database) : 0;
        }

        void afterLoad(Database database) throws SQLException {
            if (unknownRows > 0 && countUnknown(database) > unknownRows) {
                throw new TransferException(
                        table + " has no key, and has rows that this copy may add again, since its cursor did not bring"
                                + " them. Nothing was copied. Give the table's highest check value as the last value, or -D "
                                + UncertainDeliveryPolicy.SETTING + "=import if the source's rows are all new.");
            }
            highest = findHighest(database);
        }

        LastCopiedRowSample sampleOf(TableCopyRows read) {
            return read.sample(highest, foreignUpTo);
        }

        /** The cursor knows of the rows above those that it first found in the table, up to its last delivery. */
        private long countUnknown(Database database) throws SQLException {
            Optional<String> known = delivered.flatMap(LastCopiedRowSample::highest);
            if (highest.isEmpty() || (highest.equals(known) && foreignUpTo.isEmpty())) {
                return 0;
            }
            String name = database.quote(check.name());
            ColumnType.Comparison test = check.comparison().orElseThrow();
            Sql query = test.sql(check, name, "<=", highest.get())
                    .within(
                            "SELECT " + database.dialect().syntax().countRows() + " FROM " + database.sql(table)
                                    + " WHERE ",
                            "");
            if (known.isPresent()) {
                Sql later = test.sql(check, name, ">", known.get());
                Sql unknown = foreignUpTo
                        .map(value -> later.plus(" OR ").plus(test.sql(check, name, "<=", value)))
                        .orElse(later);
                query = query.plus(unknown.within(" AND (", ")"));
            }
            try (PreparedStatement statement = database.prepare(query)) {
                return Database.rows(statement.executeQuery(), row -> row.getLong(1))
                        .get(0);
            }
        }

        private Optional<String> findHighest(Database database) throws SQLException {
            String selected = check.selection().apply("MAX(" + database.quote(check.name()) + ")");
            try (RowCursor rows = new JdbcCursor(
                    database, List.of(check), Sql.of("SELECT " + selected + " FROM " + database.sql(table)))) {
                Row row = new Row(1);
                return rows.next(row) && !row.isNull(0) ? Optional.of(check.text(row, 0)) : Optional.empty();
            }
        }
    }
}
