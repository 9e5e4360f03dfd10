package dev.ladle.transfer.database.postgresql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Loader;
import dev.ladle.transfer.database.Signals;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.Transactions;
import dev.ladle.transfer.database.Writing;
import dev.ladle.transfer.database.column.ColumnType;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.postgresql.PGConnection;

/** Loads PostgreSQL, which remembers the outcome of each transaction and tells anyone who asks. */
final class PostgresWriting implements Writing {
    @Override
    public void prepare(Database database) throws SQLException {
        if (PostgresDialect.isModern(database)) {
            PostgresConnector.reuseStatements(database);
        }
    }

    @Override
    public Transactions transactions(Database database) throws SQLException {
        return PostgresDialect.isModern(database) ? new NumberedTransactions() : new Transactions() {};
    }

    @Override
    public Optional<Signals> signals(Database database) throws SQLException {
        return PostgresDialect.isModern(database) ? Optional.of(new AdvisoryLocks()) : Optional.empty();
    }

    @Override
    public boolean insertsFromSelect() {
        return true;
    }

    /** As in {@code COPY}, an identity column takes the record's number even if it is {@code GENERATED ALWAYS}. */
    @Override
    public String overridingClause(Database database) throws SQLException {
        return PostgresDialect.isModern(database) ? " OVERRIDING SYSTEM VALUE" : "";
    }

    /** The driver makes a SELECT of JDBC's escape, which suits a function but not a procedure. */
    @Override
    public String call(Database database, TableName procedure, String arguments) throws SQLException {
        String name = database.sql(procedure);
        boolean isFunction = !database.strings("SELECT pg_get_function_result(CAST(? AS regproc))", name)
                .isEmpty();
        return isFunction ? "{call " + name + "(" + arguments + ")}" : "CALL " + name + "(" + arguments + ")";
    }

    /** COPY ignores rules, and refuses views and row security. INSERT does not. */
    @Override
    public Optional<Loader> bulk(Database database, TableName table, List<ColumnType> types) throws SQLException {
        if (!PostgresDialect.isModern(database)
                || !database.connection().isWrapperFor(PGConnection.class)
                || !types.stream().allMatch(type -> type.placeholder().equals(ColumnType.PLAIN_PLACEHOLDER))) {
            return Optional.empty();
        }
        String name = database.sql(table);
        List<String> plainTable = database.strings("""
                SELECT 1 FROM pg_catalog.pg_class WHERE oid = CAST(? AS regclass)
                AND relkind IN ('r', 'p') AND NOT relhasrules AND NOT relrowsecurity""", name);
        return plainTable.isEmpty() ? Optional.empty() : Optional.of(new CopyLoader(database, name, types));
    }
}
