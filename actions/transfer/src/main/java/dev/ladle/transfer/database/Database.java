package dev.ladle.transfer.database;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.work.TransferContext;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One open connection, for one thread at a time. Cancelling the work breaks it, and so does a dead peer. */
public final class Database implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Database.class);

    private final ConnectionOptions options;
    private final Dialect dialect;
    private final Connection connection;
    private final TransferContext context;
    private final ConnectionWatchdog watchdog;
    private final TableLookup lookup = new TableLookup(this);
    private final QueryCanceller canceller = new QueryCanceller(this);
    private final Cancellation.Registration watch;

    private volatile @Nullable Savepoint inSnapshot;

    private Database(
            ConnectionOptions options,
            Dialect dialect,
            Connection connection,
            ConnectionWatchdog watchdog,
            TransferContext context) {
        this.options = options;
        this.dialect = dialect;
        this.connection = connection;
        this.watchdog = watchdog;
        this.context = context;
        this.watch = context.cancellation().onRequest(this::cancel);
    }

    /** Connects in auto-commit mode. */
    public static Database connect(ConnectionOptions options, TransferContext context) {
        Dialect dialect = dialectOf(options.url(), context.classLoader());
        ConnectionWatchdog watchdog = new ConnectionWatchdog(dialect.connector(), options, context);
        Connection connection = JdbcConnectWithTimeout.connect(dialect.connector(), options, context);
        if (!watchdog.isNeeded()) {
            return new Database(options, dialect, connection, watchdog, context);
        }
        Database database = new Database(options, dialect, watchdog.start(connection), watchdog, context);
        watchdog.probeWith(database.probe());
        return database;
    }

    /** A failure is only logged. If the connection itself has failed, its next use reports that. */
    private DatabaseSessionProbe probe() {
        try {
            return dialect.connector().probe(this);
        } catch (SQLException e) {
            LOG.debug("Cannot identify the session at {}: {}", options.address(), answer(e));
            return DatabaseSessionProbe.NONE;
        }
    }

    /** A user's jars come after Ladle's, so the last dialect that serves a URL wins. */
    public static Dialect dialectOf(String url, ClassLoader loader) {
        Dialect chosen = new GenericDialect();
        for (Dialect dialect : ServiceLoader.load(Dialect.class, loader)) {
            chosen = dialect.serves(url) ? dialect : chosen;
        }
        return chosen;
    }

    public Connection connection() {
        return connection;
    }

    public TransferContext context() {
        return context;
    }

    public ConnectionWatchdog watchdog() {
        return watchdog;
    }

    public TableLookup lookup() {
        return lookup;
    }

    public QueryCanceller canceller() {
        return canceller;
    }

    public ConnectionOptions options() {
        return options;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** {@code postgresql}, {@code mysql} (also for MariaDB), {@code h2}, {@code generic} and so on. */
    public String dialectName() {
        return dialect.name();
    }

    /** Whether the dialect's fast paths may be used. A proxy or a look-alike database may not have them. */
    public boolean allowsBulk() {
        return options.flag("ladle.bulk", true);
    }

    public List<String> tables() {
        return explained(
                "Cannot list the tables",
                () -> dialect.catalog().tables(this).stream().sorted().toList());
    }

    /** See {@link Catalog#shares}. */
    public List<InheritedTableReadScope> shares(List<String> tables) {
        return explained(
                "Cannot list the tables' partitions", () -> dialect.catalog().shares(this, tables));
    }

    public List<String> databases() {
        return explained(
                "Cannot list the databases",
                () -> dialect.catalog().databases(this).stream().sorted().toList());
    }

    /** Runs a step, and turns the database's error into a {@link #failure}. */
    public <T> T explained(String doing, Query<T> step) {
        try {
            return step.run();
        } catch (SQLException e) {
            throw failure(doing, e);
        }
    }

    /** Finds the table or view that a user named. Call it outside a transaction, since trying a wrong spelling could abort one. */
    public Table table(String typed) {
        return explained("Cannot open the table " + typed, () -> lookup.table(typed));
    }

    /** As {@link #table}, for a procedure. */
    public Table procedure(String typed) {
        return explained("Cannot open the procedure " + typed, () -> lookup.procedure(typed));
    }

    public boolean hasRows(TableName table) throws SQLException {
        return hasRows(table, Sql.of("1 = 1"));
    }

    /** Whether any row meets a condition. The database stops at the first that does. */
    public boolean hasRows(TableName table, Sql condition) throws SQLException {
        // Counting nothing is the one way to a single row that all databases have.
        String oneRow = "SELECT 1 FROM (SELECT COUNT(*) AS ladle_rows FROM " + sql(table) + " WHERE 1 = 0) ladle_once";
        try (PreparedStatement statement =
                prepare(condition.within(oneRow + " WHERE EXISTS (SELECT 1 FROM " + sql(table) + " WHERE ", ")"))) {
            return !rows(statement.executeQuery(), row -> true).isEmpty();
        }
    }

    /** From now on {@link #rollback} stays in the present transaction, and {@link #table} may be called in it. */
    public void keepSnapshot() throws SQLException {
        inSnapshot = connection.setSavepoint("ladle_snapshot");
    }

    public boolean keepsSnapshot() {
        return inSnapshot != null;
    }

    /** Recovers from a failed statement, and lets go of the locks that the database allows it to. */
    public void rollback() throws SQLException {
        if (inSnapshot == null) {
            connection.rollback();
        } else {
            connection.rollback(inSnapshot);
        }
    }

    public String quote(String name) throws SQLException {
        return dialect.syntax().quote(name, connection);
    }

    public List<String> quote(List<ColumnType> columns) throws SQLException {
        List<String> names = new ArrayList<>();
        for (ColumnType column : columns) {
            names.add(quote(column.name()));
        }
        return names;
    }

    public String sql(TableName table) throws SQLException {
        StringJoiner parts = new StringJoiner(".");
        for (Optional<String> part : List.of(table.catalog(), table.schema(), Optional.of(table.name()))) {
            if (part.isPresent()) {
                parts.add(quote(part.get()));
            }
        }
        return parts.toString();
    }

    /** The name of an existing table as SQL, quoted and with its schema. */
    public String tableSql(String table) {
        return explained(
                "Cannot open the table " + table, () -> sql(table(table).name()));
    }

    /** The columns of a query's result. The query is run only if the driver has no other way to tell. */
    public List<DeclaredColumn> describe(String query) throws SQLException {
        try (PreparedStatement statement = prepare(Sql.of(query))) {
            ResultSetMetaData described;
            try {
                described = watchdog.awaiting(
                        "the columns of a query", () -> dialect.catalog().resultColumns(statement));
            } catch (SQLException e) {
                if (e.getSQLState() != null && !e.getSQLState().startsWith("0A")) {
                    throw e;
                }
                described = null;
            }
            if (described != null && described.getColumnCount() > 0) {
                return DeclaredColumn.of(described);
            }
            statement.setMaxRows(1);
            try (ResultSet result = statement.executeQuery()) {
                return DeclaredColumn.of(result.getMetaData());
            }
        }
    }

    /** A statement with its parameters set, which cancelling the work will stop. */
    public PreparedStatement prepare(Sql sql) throws SQLException {
        return prepare(connection, sql);
    }

    /** As {@link #prepare}, for a second thread. The watchdog follows only the first, which must wait for this one. */
    public PreparedStatement prepareInBackground(Sql sql) throws SQLException {
        return prepare(JdbcWatchdogProxies.unwatched(Connection.class, connection), sql);
    }

    private PreparedStatement prepare(Connection through, Sql sql) throws SQLException {
        checkNotCancelled();
        PreparedStatement statement = canceller.track(through.prepareStatement(sql.text()));
        try {
            sql.bind(statement);
            return statement;
        } catch (SQLException | RuntimeException e) {
            closeAfter(e, statement);
            throw e;
        }
    }

    /** A statement which cancelling the work will stop on the server, before it breaks the connection. */
    public Statement createStatement() throws SQLException {
        checkNotCancelled();
        return canceller.track(connection.createStatement());
    }

    /** Returns the number of rows changed. */
    public long execute(String sql) throws SQLException {
        try (Statement statement = createStatement()) {
            return statement.executeUpdate(sql);
        }
    }

    /** The values of a small result's first column, without NULLs. */
    public List<String> strings(String query, String... parameters) throws SQLException {
        return rows(query, row -> Optional.ofNullable(row.getString(1)), parameters).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    /** A value for each row of a small result. */
    public <T> List<T> rows(String query, RowMapper<T> mapper, String... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(Sql.of(query))) {
            for (int index = 0; index < parameters.length; index++) {
                statement.setString(index + 1, parameters[index]);
            }
            return rows(statement.executeQuery(), mapper);
        }
    }

    /** A value for each row of a result, which is then closed. */
    public static <T> List<T> rows(ResultSet result, RowMapper<T> mapper) throws SQLException {
        try (result) {
            List<T> values = new ArrayList<>();
            while (result.next()) {
                values.add(mapper.map(result));
            }
            return values;
        }
    }

    /** For loops over rows: an embedded database has no socket for a cancellation to close. */
    public void checkNotCancelled() throws SQLException {
        if (canceller.isCancelled()) {
            throw new SQLException("cancelled");
        }
    }

    /** An error that says what could not be done and what the database answered, without any password. */
    public TransferException failure(String doing, SQLException cause) {
        // The cause is not attached, since a stack trace would show its message unmasked.
        return new TransferException(doing + " (" + options.address() + "): " + answer(cause));
    }

    /** What the database said, as a sentence without any password. */
    public String answer(SQLException cause) {
        return canceller.isCancelled()
                ? "cancelled."
                : SqlErrorMessages.shortened(JdbcUrlPasswordMasker.hide(SqlErrorMessages.of(cause), options));
    }

    /** Breaks the connection, from any thread. */
    public void cancel() {
        canceller.cancel();
    }

    /** Rolls back what was not committed. It cannot fail: a connection that is lost has rolled back too. */
    @Override
    public void close() {
        watch.close();
        watchdog.shortenForClose();
        quietly(() -> {
            if (!connection.isClosed() && !connection.getAutoCommit()) {
                // Some drivers commit when they are closed.
                connection.rollback();
            }
        });
        quietly(connection::close);
        watchdog.stop();
    }

    /** For a step whose failure changes nothing for the caller. */
    void quietly(Step step) {
        try {
            step.run();
        } catch (SQLException e) {
            LOG.debug("While leaving {}: {}", options.address(), answer(e));
        } catch (AbstractMethodError e) {
            LOG.debug("The driver of {} is too old to be interrupted", options.address());
        }
    }

    /** Whether the connection failed, as opposed to the statement. */
    public static boolean isConnectionFailure(SQLException failure) {
        return String.valueOf(failure.getSQLState()).startsWith("08");
    }

    /** Closes what a failure has left open, keeping that failure the one to report. */
    public static void closeAfter(Exception failure, Statement statement) {
        try {
            statement.close();
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
    }

    /** Something that is asked of the database. */
    @FunctionalInterface
    public interface Query<T> {
        T run() throws SQLException;
    }

    /** Makes a value of a result's current row. */
    @FunctionalInterface
    public interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    interface Step {
        void run() throws SQLException;
    }

    /** Prepares what every connection needs, for a caller that has a thread to spare. */
    public static void preload() {
        JdbcWatchdogProxies.preload();
    }
}
