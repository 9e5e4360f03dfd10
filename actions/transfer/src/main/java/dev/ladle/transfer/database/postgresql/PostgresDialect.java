package dev.ladle.transfer.database.postgresql;

import dev.ladle.transfer.database.Catalog;
import dev.ladle.transfer.database.Connector;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Ddl;
import dev.ladle.transfer.database.Dialect;
import dev.ladle.transfer.database.Reading;
import dev.ladle.transfer.database.Syntax;
import dev.ladle.transfer.database.Writing;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.sql.Sql;
import java.sql.SQLException;
import java.util.Optional;

/** PostgreSQL, through its own driver. */
public final class PostgresDialect implements Dialect {
    @Override
    public String name() {
        return "postgresql";
    }

    @Override
    public boolean serves(String url) {
        return url.startsWith("jdbc:postgresql:");
    }

    @Override
    public ColumnType columnType(DeclaredColumn declared, Database database) throws SQLException {
        return PostgresTypes.of(declared, database);
    }

    @Override
    public ColumnType textType(DeclaredColumn declared, Database database) {
        return PostgresTypes.asText(declared);
    }

    @Override
    public Connector connector() {
        return new PostgresConnector();
    }

    @Override
    public Syntax syntax() {
        return new Syntax() {
            @Override
            public boolean renamesColumns() {
                return true;
            }

            @Override
            public Optional<Sql> rowAt(Sql ordered, long skipped) {
                return Optional.of(ordered.plus(" LIMIT 1 OFFSET " + skipped));
            }

            @Override
            public String wallClock() {
                return "LOCALTIMESTAMP";
            }
        };
    }

    @Override
    public Catalog catalog() {
        return new PostgresCatalog();
    }

    @Override
    public Ddl ddl() {
        return new PostgresDdl();
    }

    @Override
    public Writing writing() {
        return new PostgresWriteStrategy();
    }

    @Override
    public Reading reading() {
        return new PostgresReadStrategy();
    }

    /** Whether a pooler stands between the connection and the server. */
    public static boolean isPooled(Database database) throws SQLException {
        return PostgresConnector.isPooled(database);
    }

    /**
     * Whether PostgreSQL's own locks, snapshots, transaction numbers and {@code COPY} may be used. Of the databases that
     * only speak its protocol, some report a version below 10, and for the others the user sets a property.
     */
    public static boolean isModern(Database database) throws SQLException {
        return database.options().flag("ladle.postgresql.native", true)
                && database.connection().getMetaData().getDatabaseMajorVersion() >= 10;
    }
}
