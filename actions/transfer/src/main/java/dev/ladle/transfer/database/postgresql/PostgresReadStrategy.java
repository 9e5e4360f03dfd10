package dev.ladle.transfer.database.postgresql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Reading;
import dev.ladle.transfer.database.RowCursor;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Reads PostgreSQL in one snapshot, however many connections and processes take part. */
final class PostgresReadStrategy implements Reading {
    private static final Pattern ESTIMATE = Pattern.compile("\\.\\.[\\d.]+ rows=(\\d{1,18}) width=");

    /** With row security off, the server refuses to parse a query to which a policy applies, also through a view. */
    @Override
    public Optional<String> rowSecurity(Database database, String query) throws SQLException {
        if (!PostgresDialect.isModern(database)) {
            return Optional.empty();
        }
        database.execute("SET LOCAL row_security = off");
        Optional<String> finding = Optional.empty();
        try {
            database.describe(query);
        } catch (PSQLException e) {
            // Any other fault of the query shows again when it is run.
            finding = Optional.ofNullable(e.getServerErrorMessage())
                    .filter(error -> "check_enable_rls".equals(error.getRoutine()))
                    .map(ServerErrorMessage::getMessage);
        }
        database.connection().rollback();
        return finding;
    }

    @Override
    public void begin(Database database, Optional<TableName> table) throws SQLException {
        database.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        if (!PostgresDialect.isModern(database)) {
            return;
        }
        PostgresTransactionSettings.forReading(database);
        if (table.isPresent()) {
            lock(database, table.get());
        }
    }

    /**
     * A table that is rewritten or truncated between the snapshot and the first lock looks empty, so the lock comes
     * first. Where it is refused (materialised views, rights on columns only) the first query takes it.
     */
    private static void lock(Database database, TableName table) throws SQLException {
        Connection connection = database.connection();
        Savepoint before = connection.setSavepoint();
        try {
            database.execute("LOCK TABLE " + database.sql(table) + " IN ACCESS SHARE MODE");
        } catch (SQLException e) {
            if (!"42501".equals(e.getSQLState()) && !"42809".equals(e.getSQLState())) {
                throw e;
            }
            connection.rollback(before);
        }
        connection.releaseSavepoint(before);
    }

    /** A partitioned table or a view has no file of its own. */
    @Override
    public Optional<String> storageId(Database database, TableName table) throws SQLException {
        return PostgresDialect.isModern(database)
                ? database
                        .strings(
                                "SELECT relfilenode FROM pg_class WHERE oid = CAST(CAST(? AS text) AS regclass) AND relkind = 'r'",
                                database.sql(table))
                        .stream()
                        .findFirst()
                : Optional.empty();
    }

    /** The zone goes along: it decides what a time in the user's SQL means, and each JVM would bring its own. */
    @Override
    public Optional<String> share(Database database) throws SQLException {
        return PostgresDialect.isModern(database)
                ? database.strings("SELECT pg_export_snapshot() || ' ' || current_setting('TimeZone')").stream()
                        .findFirst()
                : Optional.empty();
    }

    @Override
    public void join(Database database, String shared) throws SQLException {
        String[] snapshotAndZone = shared.split(" ", 2);
        database.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;"
                + " SET TRANSACTION SNAPSHOT " + literal(snapshotAndZone[0]) + ";"
                + " SET LOCAL TimeZone = " + literal(snapshotAndZone[1]));
        PostgresTransactionSettings.forReading(database);
        // DDL that waits for the planning session also holds up this reader, for which that session waits. The server
        // cannot see that deadlock.
        database.execute("SET LOCAL lock_timeout = '30s'");
    }

    @Override
    public OptionalLong estimate(Database database, Sql query) throws SQLException {
        Matcher rows = ESTIMATE.matcher(database.strings("EXPLAIN " + query.textWith(PostgresReadStrategy::literal))
                .get(0));
        return rows.find() ? OptionalLong.of(Long.parseLong(rows.group(1))) : OptionalLong.empty();
    }

    @Override
    public Optional<RowCursor> bulk(
            Database database, List<ColumnType> types, List<String> names, Function<List<String>, Sql> query)
            throws SQLException {
        Connection connection = database.connection();
        if (!PostgresDialect.isModern(database) || !connection.isWrapperFor(PGConnection.class)) {
            return Optional.empty();
        }
        List<String> expressions = new ArrayList<>();
        for (int index = 0; index < types.size(); index++) {
            expressions.add(PostgresCopyRowCursor.expression(types.get(index), names.get(index)));
        }
        // COPY takes no parameters, and bypasses the driver's handling of JDBC escapes.
        String select = connection.nativeSQL(query.apply(expressions).textWith(PostgresReadStrategy::literal));
        return Optional.of(new PostgresCopyRowCursor(database, types, select));
    }

    @Override
    public boolean readsPastWriters() {
        return true;
    }

    @Override
    public Optional<String> encoding(Database database, List<ColumnType> types) throws SQLException {
        return PostgresDialect.isModern(database) && database.connection().isWrapperFor(PGConnection.class)
                ? BinaryCopyFormat.encoding(types)
                : Optional.empty();
    }

    /** An escape string means the same whatever {@code standard_conforming_strings} says. */
    private static String literal(String text) {
        return " E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }
}
