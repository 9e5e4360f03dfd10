package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Catalog;
import dev.ladle.transfer.database.Connector;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Ddl;
import dev.ladle.transfer.database.Dialect;
import dev.ladle.transfer.database.Reading;
import dev.ladle.transfer.database.SqoopDifferenceDetector;
import dev.ladle.transfer.database.Syntax;
import dev.ladle.transfer.database.Writing;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.column.ValueCheck;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.database.sql.SqlKeywordScanner;
import dev.ladle.transfer.row.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** MySQL and MariaDB. */
public final class MySqlDialect implements Dialect {
    @Override
    public String name() {
        return "mysql";
    }

    @Override
    public boolean serves(String url) {
        return url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:");
    }

    @Override
    public ColumnType columnType(DeclaredColumn declared, Database database) throws SQLException {
        ColumnType type = new MySqlTypes(database.options()).of(declared);
        boolean timed = type.kind() == Kind.TIME || type.kind() == Kind.TIMESTAMP || type.kind() == Kind.INSTANT;
        if (!timed
                || !database.connection()
                        .getMetaData()
                        .getDatabaseProductVersion()
                        .contains("MariaDB")) {
            return type;
        }
        // MariaDB cuts a fraction where MySQL rounds it, and warns of digits beyond the sixth.
        ValueCheck exact = (bytes, start, end) -> type.check().problem(bytes, start, end);
        return type.checkedBy(
                exact.roundedBy(text -> type.check().rounded(text.replaceFirst("(\\.\\d{6})\\d+", "$1"))));
    }

    @Override
    public ColumnType textType(DeclaredColumn declared, Database database) {
        return new MySqlTypes(database.options()).asText(declared);
    }

    @Override
    public Connector connector() {
        return new MySqlConnector();
    }

    @Override
    public Syntax syntax() {
        return new Syntax() {
            @Override
            public String quote(String name, Connection connection) {
                return "`" + name.replace("`", "``") + "`";
            }

            /** MariaDB ignores a subquery's order unless it has a limit. */
            @Override
            public String subqueryEnding(String query, boolean whole) {
                SqlKeywordScanner keywords = new SqlKeywordScanner(query);
                return whole && keywords.hasAtTop("ORDER\\s+BY") && !keywords.hasAtTop("LIMIT|FETCH|OFFSET|FOR|LOCK")
                        ? "LIMIT " + Long.MAX_VALUE
                        : "";
            }

            @Override
            public Optional<Sql> rowAt(Sql ordered, long skipped) {
                return Optional.of(ordered.plus(" LIMIT 1 OFFSET " + skipped));
            }

            /** {@code IS NULL} also finds the zero dates of a NOT NULL column. */
            @Override
            public String isNull(String expression) {
                return expression + " <=> NULL";
            }

            @Override
            public String wallClock() {
                return "NOW(6)";
            }

            @Override
            public String instantClock() {
                return "UTC_TIMESTAMP(6)";
            }
        };
    }

    @Override
    public Catalog catalog() {
        return new MySqlCatalog();
    }

    @Override
    public SqoopDifferenceDetector sqoopParity() {
        return new MySqlSqoopDifferences();
    }

    @Override
    public Ddl ddl() {
        return new MySqlDdl();
    }

    @Override
    public Writing writing() {
        return new MySqlWriteStrategy();
    }

    @Override
    public Reading reading() {
        return new MySqlReadStrategy();
    }
}
