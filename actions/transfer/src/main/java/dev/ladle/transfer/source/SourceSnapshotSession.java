package dev.ladle.transfer.source;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.transfer.database.Catalog;
import dev.ladle.transfer.database.ColumnDefinition;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Ddl;
import dev.ladle.transfer.database.JdbcCursor;
import dev.ladle.transfer.database.RowCursor;
import dev.ladle.transfer.database.SqoopDifferenceDetector;
import dev.ladle.transfer.database.Syntax;
import dev.ladle.transfer.database.Table;
import dev.ladle.transfer.database.TableDefinition;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.TableName.TableOverlap;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.TimeConversions;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table or query, seen in one snapshot. Values are given as rows hold them, and binary ones in hexadecimal. */
public final class SourceSnapshotSession implements AutoCloseable {
    private final Database database;
    private final SourceTableOrQuery relation;
    private final SelectList selected;
    private final List<String> primaryKey;
    private final TransferContext context;
    private final SessionConnection connection;
    private @Nullable Boolean derived;
    private boolean closed;

    private SourceSnapshotSession(SessionConnection connection, TableReadOptions options, TransferContext context)
            throws SQLException {
        this.connection = connection;
        database = connection.database();
        this.context = context;
        if (options.table().isPresent()) {
            Table table = database.table(options.table().get());
            connection.lockUnchanged(table.name(), options.label());
            relation = SourceTableOrQuery.ofTable(database, options, table, "");
            primaryKey = database.dialect().catalog().primaryKey(database, table.name());
        } else {
            relation = SourceTableOrQuery.ofQuery(database, options);
            primaryKey = List.of();
        }
        selected = SelectList.selected(relation);
        database.connection().setAutoCommit(false);
        warnOfRowSecurity();
        if (!database.keepsSnapshot()) {
            database.dialect().reading().begin(database, relation.table());
        }
    }

    private void warnOfRowSecurity() throws SQLException {
        // The query selects no rows, because in some modes the driver runs a query that it is asked to describe.
        Sql none = relation.selectNothing(selected.selections());
        database.dialect()
                .reading()
                .rowSecurity(database, none.text())
                .ifPresent(finding -> context.warn("Row-level security applies to " + relation.label()
                        + ", so only the rows that this user may see are read. The database says: " + finding + "."));
    }

    /** Takes a snapshot of its own, on a new connection. */
    public static SourceSnapshotSession open(
            ConnectionOptions connection, TableReadOptions options, TransferContext context) {
        return open(new OwnConnection(Database.connect(connection, context), context), options, context);
    }

    static SourceSnapshotSession open(SessionConnection connection, TableReadOptions options, TransferContext context) {
        try {
            if (options.mappers() > KeyRangeSplitter.MOST_SPLITS) {
                throw new TransferException("An import has at most " + KeyRangeSplitter.MOST_SPLITS + " mappers, not "
                        + options.mappers() + ".");
            }
            return SnapshotLostException.explained(
                    connection.database(),
                    "Cannot read " + options.label(),
                    () -> new SourceSnapshotSession(connection, options, context));
        } catch (RuntimeException e) {
            connection.release();
            throw e;
        }
    }

    /** The columns that an import writes. */
    public Schema schema() {
        return new Schema(relation.options().table(), selected.columns());
    }

    /** See {@link dev.ladle.transfer.database.Reading#encoding}. It holds for splits without extra columns. */
    public Optional<String> encoding() {
        return database.allowsBulk() && !selected.converts()
                ? ask(() -> database.dialect().reading().encoding(database, selected.types()))
                : Optional.empty();
    }

    /** How the rows that are read relate to a table that another connection is about to write. */
    public TableOverlap overlapWith(Database other, TableName table) {
        Catalog catalog = database.dialect().catalog();
        if (!database.dialectName().equals(other.dialectName())
                || !ask(() -> catalog.isSameDatabase(database, other))) {
            return TableOverlap.NONE;
        }
        if (relation.table().isPresent()
                && ask(() -> catalog.qualified(database, relation.table().orElseThrow())
                        .equals(catalog.qualified(other, table)))) {
            return TableOverlap.SAME_TABLE;
        }
        return derived() ? TableOverlap.POSSIBLE : TableOverlap.NONE;
    }

    /** The selected columns as another database should define them, with the constraints that are sure to hold. */
    public TableDefinition definition() {
        Ddl ddl = database.dialect().ddl();
        boolean constrained = !derived()
                && ask(() -> ddl.constrainsAllRows(database, relation.table().orElseThrow()));
        List<ColumnDefinition> columns = new ArrayList<>();
        Set<String> notNull = new HashSet<>();
        List<String> unmapped = new ArrayList<>();
        for (Column column : selected.columns()) {
            ColumnDefinition standard = ColumnDefinition.of(column);
            boolean mapped = !column.equals(column(column.name()));
            columns.add(mapped ? standard : ask(() -> ddl.describe(database, relation.table(), standard)));
            if (!mapped) {
                unmapped.add(column.name());
            }
            if (constrained && !column.nullable()) {
                notNull.add(column.name());
            }
        }
        return new TableDefinition(
                columns,
                notNull,
                constrained && notNull.containsAll(primaryKey) && unmapped.containsAll(primaryKey)
                        ? primaryKey
                        : List.of());
    }

    /** Any column of the table or query, even if it is not selected, with the type that it has in the database. */
    public Column column(String name) {
        return relation.field(name).type().column();
    }

    public boolean hasColumn(String name) {
        return relation.names().names().contains(name);
    }

    /** The column that the user splits by, unless that is an expression or a column that the query hides. */
    public Optional<String> splitColumn() {
        return relation.options()
                .splitBy()
                .filter(name -> relation.names().find(name).isPresent())
                .map(name -> column(name).name());
    }

    /** Whether a query, view or condition filters the rows, so that a row may disappear and come back. */
    public boolean filtered() {
        return relation.options().where().isPresent() || derived();
    }

    /** Whether it is a query or a view, whose columns may be computed. */
    public boolean derived() {
        Boolean known = derived;
        if (known == null) {
            known = relation.table().isEmpty()
                    || (primaryKey.isEmpty()
                            && ask(() -> database.dialect()
                                    .catalog()
                                    .isView(database, relation.table().get())));
            derived = known;
        }
        return known;
    }

    /** See {@link dev.ladle.transfer.database.Reading#storageId}. */
    public Optional<String> storageId() {
        return relation.table()
                .flatMap(table -> ask(() -> database.dialect().reading().storageId(database, table)));
    }

    /** Empty for a query or a table without one. */
    public List<String> primaryKey() {
        return primaryKey;
    }

    /** The session's connection, inside the snapshot's transaction. */
    public Database database() {
        return database;
    }

    /**
     * Fails if the job may have run under Sqoop before, and would now write different values.
     *
     * @param foreignFiles whether the destination holds files that Ladle did not write
     */
    public void requireSqoopParity(ZoneId filesZone, boolean foreignFiles) {
        Optional<Sql> rows =
                relation.table().map(table -> relation.select(selected.names(), Optional.empty(), Optional.empty()));
        SqoopDifferenceDetector.Transfer transfer =
                new SqoopDifferenceDetector.Transfer(selected.columns(), rows, filesZone, foreignFiles);
        Optional<String> difference = ask(() -> database.dialect().sqoopParity().difference(database, transfer));
        if (difference.isPresent()) {
            throw new TransferException("Cannot import " + relation.label() + ". " + difference.get());
        }
    }

    /** The zone in which last values of a check column are written. */
    public ZoneId lastValueZone(String column, ZoneId filesZone) {
        return column(column).kind() == Kind.INSTANT
                ? ask(() -> database.dialect().sqoopParity().lastValueZone(database, filesZone))
                : filesZone;
    }

    public Optional<String> min(String column, SqlRowCondition condition) {
        return ask(() -> rows(condition).min(relation.field(column)));
    }

    public Optional<String> max(String column, SqlRowCondition condition) {
        return ask(() -> rows(condition).max(relation.field(column)));
    }

    /** The boundary query does not limit this count. */
    public long count(SqlRowCondition condition) {
        return ask(() -> rows(condition).count());
    }

    /**
     * The database's clock, rounded down to the column's precision, so that no later row gets a lower value. In a snapshot of
     * the whole database it is the time of that snapshot, which shows no row that was written since.
     */
    public String now(String name) {
        ColumnType type = relation.field(name).type();
        return type.roundedDown(connection.clock(type.kind()).orElseGet(() -> readClock(type)));
    }

    private LocalDateTime readClock(ColumnType type) {
        Syntax syntax = database.dialect().syntax();
        String clock = type.kind() == Kind.INSTANT ? syntax.instantClock() : syntax.wallClock();
        // Selecting from a COUNT of no rows is the only way to get a single row that works on every database.
        String query = relation.selectNothing(List.of("COUNT(*) AS ladle_rows"))
                .within("SELECT " + clock + " AS ladle_clock FROM (", ") ladle_once")
                .text();
        return TimeConversions.parse(
                ask(() -> SourceTableOrQuery.firstRow(database, query)).get(0).orElseThrow());
    }

    /**
     * At least one split. Each row that meets the condition is in exactly one of them.
     *
     * @param extraColumns are read after the schema's columns, and are never converted
     */
    public List<KeyRangeSplit> splits(SqlRowCondition condition, List<String> extraColumns) {
        TableReadOptions options = relation.options();
        Optional<String> key = options.splitBy().or(() -> primaryKey.stream().findFirst());
        if (key.isEmpty() && options.boundaryQuery().isPresent()) {
            throw new TransferException(TransferOption.BOUNDARY_QUERY + " needs " + TransferOption.SPLIT_BY + ", since "
                    + options.label() + " has no primary key.");
        }
        Optional<Sql> where = relation.where(condition);
        Optional<String> snapshot = ask(connection::export);
        List<SqlRowCondition> ranges = key.isPresent()
                ? ask(() -> new KeyRangeSplitter(relation, key.get(), primaryKey, context).ranges(where))
                : List.of(SqlRowCondition.ALL);
        List<Column> columns = selected.plus(relation, extraColumns).columns();
        return ranges.stream()
                .map(range -> new KeyRangeSplit(
                        database.options(), options, relation.table(), columns, condition, key, range, snapshot))
                .toList();
    }

    /**
     * Reads the splits on threads of this process, where they need that to share a snapshot or to keep within the throttle.
     *
     * @return absent, with nothing read, if the splits can just as well be opened separately
     */
    public <T> Optional<List<T>> readTogether(
            List<KeyRangeSplit> splits, TransferContext poolContext, KeyRangeSplit.Task<T> task) throws IOException {
        return connection.readTogether(relation, splits, poolContext, task);
    }

    /** Reads unconverted columns on this session's connection, which can do nothing else until the reader is closed. */
    public RowReader read(List<String> columns, SqlRowCondition condition) {
        SelectList selectList = new SelectList(List.of()).plus(relation, columns);
        return read(selectList, relation.where(condition));
    }

    /**
     * Reads the schema's columns of the rows that have these keys, in no order, on this session's connection.
     *
     * @param keys about a thousand at most, each with the unconverted values of the key's columns, none of which is NULL
     */
    public RowReader readByKeys(List<String> key, List<Row> keys) {
        List<SourceColumnExpression> fields = key.stream().map(relation::field).toList();
        List<Sql> matches = new ArrayList<>();
        for (Row row : keys) {
            List<Sql> tests = new ArrayList<>();
            for (SourceColumnExpression field : fields) {
                tests.add(field.isEqualTo(field.type().text(row, tests.size())));
            }
            matches.add(Sql.join(" AND ", tests).within("(", ")"));
        }
        return read(
                selected,
                keys.isEmpty()
                        ? relation.where(SqlRowCondition.or(List.of()))
                        : Optional.of(Sql.join(" OR ", matches).within("(", ")")));
    }

    private RowReader read(SelectList selectList, Optional<Sql> where) {
        Sql query = relation.select(selectList.selections(), where, Optional.empty());
        RowCursor cursor = ask(() -> new JdbcCursor(database, selectList.types(), query));
        return new QueryRowReader(
                relation, selectList, cursor, primaryKey.stream().findFirst(), new Cancellation(), () -> {});
    }

    private SourceTableStatistics rows(SqlRowCondition condition) {
        return new SourceTableStatistics(relation, relation.where(condition));
    }

    private <T> T ask(Database.Query<T> query) {
        return SnapshotLostException.explained(database, "Cannot read " + relation.label(), query);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            connection.release();
        }
    }
}
