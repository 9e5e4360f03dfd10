package dev.ladle.transfer.database.postgresql;

import dev.ladle.transfer.database.Catalog;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableCoverage;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.column.DeclaredColumn;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.QueryExecutor;

/** PostgreSQL's catalog, asked directly so that names follow the search path as they do in SQL. */
final class PostgresCatalog implements Catalog {
    private static final int FIRST_WITH_GENERATED_COLUMNS = 12;

    @Override
    public List<String> databases(Database database) throws SQLException {
        return database.strings("SELECT datname FROM pg_catalog.pg_database");
    }

    @Override
    public List<String> tables(Database database) throws SQLException {
        Optional<String> schema = database.options().schema();
        if (schema.isPresent()
                && database.strings("SELECT 1 FROM pg_catalog.pg_namespace WHERE nspname = ?", schema.get())
                        .isEmpty()) {
            throw new SQLException("there is no schema " + schema.get());
        }
        return database.strings("SELECT tablename FROM pg_catalog.pg_tables WHERE schemaname = ?", schema(database));
    }

    @Override
    public List<TableCoverage> shares(Database database, List<String> tables) throws SQLException {
        return PostgresDialect.isModern(database)
                ? TableInheritance.shares(database, schema(database), tables)
                : Catalog.super.shares(database, tables);
    }

    private String schema(Database database) throws SQLException {
        Optional<String> named = database.options().schema();
        return named.isPresent() ? named.get() : defaultSchema(database);
    }

    /**
     * The driver's own method makes a named statement whatever {@code prepareThreshold} says, and that would stay in a
     * pooled session. This sends the same request for an unnamed one. Running the query would need the right to SELECT.
     */
    @Override
    public @Nullable ResultSetMetaData resultColumns(PreparedStatement query) throws SQLException {
        if (!query.isWrapperFor(BaseStatement.class)) {
            return Catalog.super.resultColumns(query);
        }
        query.unwrap(BaseStatement.class)
                .executeWithFlags(QueryExecutor.QUERY_ONESHOT
                        | QueryExecutor.QUERY_DESCRIBE_ONLY
                        | QueryExecutor.QUERY_SUPPRESS_BEGIN);
        ResultSet description = query.getResultSet();
        return description == null ? null : description.getMetaData();
    }

    @Override
    public Set<String> generatedColumns(Database database, TableName table) throws SQLException {
        if (!PostgresDialect.isModern(database)
                || database.connection().getMetaData().getDatabaseMajorVersion() < FIRST_WITH_GENERATED_COLUMNS) {
            return Set.of();
        }
        return Set.copyOf(database.strings(
                "SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = CAST(? AS regclass) AND attgenerated <> ''",
                database.sql(table)));
    }

    @Override
    public Set<String> unchangeableColumns(Database database, TableName table) throws SQLException {
        return !PostgresDialect.isModern(database)
                ? Set.of()
                : Set.copyOf(database.strings(
                        "SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = CAST(? AS regclass) AND attidentity = 'a'",
                        database.sql(table)));
    }

    @Override
    public List<String> primaryKey(Database database, TableName table) throws SQLException {
        if (!PostgresDialect.isModern(database)) {
            return Catalog.super.primaryKey(database, table);
        }
        return database.strings("""
                SELECT a.attname
                FROM pg_catalog.pg_constraint c
                CROSS JOIN unnest(c.conkey) WITH ORDINALITY k (number, place)
                JOIN pg_catalog.pg_attribute a ON a.attrelid = c.conrelid AND a.attnum = k.number
                WHERE c.conrelid = CAST(? AS regclass) AND c.contype = 'p'
                AND true = ALL (SELECT has_column_privilege(c.conrelid, n, 'SELECT') FROM unnest(c.conkey) n)
                ORDER BY k.place""", database.sql(table));
    }

    @Override
    public TableName qualified(Database database, TableName table) throws SQLException {
        List<String> found =
                !PostgresDialect.isModern(database) ? List.of() : database.strings("""
                SELECT nspname FROM pg_catalog.pg_namespace n JOIN pg_catalog.pg_class c ON relnamespace = n.oid
                WHERE c.oid = to_regclass(?)""", database.sql(table));
        return found.isEmpty()
                ? Catalog.super.qualified(database, table)
                : new TableName(Optional.empty(), Optional.of(found.get(0)), table.name());
    }

    @Override
    public String identity(Database database) throws SQLException {
        return PostgresDialect.isModern(database)
                ? database.strings("SELECT extract(epoch FROM pg_postmaster_start_time()) || ' ' || current_database()")
                        .get(0)
                : Catalog.super.identity(database);
    }

    /** A DELETE reaches the table's partitions and children too. */
    @Override
    public List<String> changedByDeleting(Database database, TableName table, boolean allRows) throws SQLException {
        return database.strings("""
                WITH RECURSIVE tree (member) AS (SELECT CAST(CAST(? AS regclass) AS oid)
                  UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN tree ON inhparent = member)
                SELECT DISTINCT CAST(conrelid AS regclass) FROM pg_catalog.pg_constraint
                WHERE confrelid IN (TABLE tree) AND confdeltype IN ('c', 'n', 'd')""" + (allRows ? " AND conrelid NOT IN (TABLE tree)" : ""), database.sql(table));
    }

    /** Functions and procedures alike. A parameter has no declared size, so the server keeps all it is given. */
    @Override
    public List<DeclaredColumn> parameters(Database database, TableName procedure) throws SQLException {
        List<String> query = database.strings("""
                SELECT 'SELECT ' || string_agg(
                    format('CAST(NULL AS %s) AS %I', format_type(a.type, -1),
                        coalesce(nullif(CASE WHEN p.proargmodes IS NULL THEN p.proargnames[a.place] END, ''),
                            'parameter' || a.place)),
                    ', ' ORDER BY a.place)
                FROM pg_catalog.pg_proc p, unnest(p.proargtypes) WITH ORDINALITY a (type, place)
                WHERE p.oid = CAST(? AS regproc)""", database.sql(procedure));
        if (query.isEmpty()) {
            throw new SQLException("it takes no parameters");
        }
        return database.describe(query.get(0));
    }
}
