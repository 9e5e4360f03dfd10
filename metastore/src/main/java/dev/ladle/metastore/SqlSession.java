package dev.ladle.metastore;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A connection to the metastore's database, for one thread at a time. It uses JDBC directly, because setting up an SQL
 * library takes a tenth of a short command's time.
 */
public final class SqlSession implements SqlStatements, AutoCloseable {
    private final Connection connection;
    private final UnaryOperator<String> storable;
    private boolean onlyQueries;

    public SqlSession(Connection connection) {
        this(connection, UnaryOperator.identity());
    }

    /** {@code storable} turns a text argument into one that the database can hold. */
    SqlSession(Connection connection, UnaryOperator<String> storable) {
        this.connection = connection;
        this.storable = storable;
    }

    public Connection connection() {
        return connection;
    }

    @Override
    public int execute(String sql, @Nullable Object... arguments) {
        try (PreparedStatement statement = prepare(sql)) {
            bind(statement, arguments);
            statement.execute();
            return statement.getUpdateCount();
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }

    @Override
    public <T> List<T> rows(RowMapper<T> mapper, String sql, @Nullable Object... arguments) {
        try (PreparedStatement statement = prepare(sql)) {
            bind(statement, arguments);
            List<T> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    rows.add(mapper.map(result));
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }

    /** Commits the work, or rolls it back if it fails. */
    public <T> T inTransaction(Function<SqlSession, T> work) {
        begin();
        try {
            T result = work.apply(this);
            commit();
            return result;
        } catch (RuntimeException | Error e) {
            try {
                connection.rollback();
                connection.setAutoCommit(true);
            } catch (SQLException alsoFailed) {
                e.addSuppressed(alsoFailed);
            }
            throw e;
        }
    }

    void begin() {
        try {
            connection.setAutoCommit(false);
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }

    void commit() {
        try {
            connection.commit();
            connection.setAutoCommit(true);
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }

    /** Refuses all other statements from now on. H2 has no read-only connections that could do that. */
    void allowOnlyQueries() {
        onlyQueries = true;
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }

    private PreparedStatement prepare(String sql) throws SQLException {
        if (onlyQueries && !sql.startsWith("SELECT")) {
            throw new IllegalStateException("a snapshot takes only queries, not: " + sql);
        }
        return connection.prepareStatement(sql);
    }

    private void bind(PreparedStatement statement, @Nullable Object[] arguments) throws SQLException {
        for (int index = 0; index < arguments.length; index++) {
            Object argument = arguments[index];
            if (argument instanceof String text) {
                statement.setString(index + 1, storable.apply(text));
            } else if (argument == null
                    || argument instanceof Number
                    || argument instanceof Boolean
                    || argument instanceof byte[]) {
                statement.setObject(index + 1, argument);
            } else {
                // H2 would store it as a serialized Java object.
                throw new IllegalArgumentException(
                        "no SQL argument can be a " + argument.getClass().getName());
            }
        }
    }
}
