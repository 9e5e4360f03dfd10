package dev.ladle.transfer.database.sqlserver;

import dev.ladle.transfer.database.Catalog;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Connector;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Dialect;
import dev.ladle.transfer.database.Drivers;
import dev.ladle.transfer.database.Reading;
import dev.ladle.transfer.database.Syntax;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.Writing;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.column.StandardTypes;
import dev.ladle.transfer.database.column.ValueChecks;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.database.sql.SqlKeywordScanner;
import dev.ladle.transfer.work.Site;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * SQL Server 2012 or later, through Microsoft's driver.
 *
 * <p>This dialect has not run against a server. Its types and connection properties follow the driver's source, and
 * its statements follow the Transact-SQL reference. Unchecked are {@code sql_variant}, spatial types and the rounding
 * of {@code money}.
 */
public final class SqlServerDialect implements Dialect {
    /** The connection property that holds the user's table hints. */
    public static final String TABLE_HINTS = "ladle.sqlserver.table-hints";

    /** The connection property that is true if identity columns take the records' own values. */
    public static final String IDENTITY_INSERT = "ladle.sqlserver.identity-insert";

    @Override
    public String name() {
        return "sqlserver";
    }

    @Override
    public boolean serves(String url) {
        return url.startsWith("jdbc:sqlserver:");
    }

    @Override
    public ColumnType columnType(DeclaredColumn declared, Database database) {
        return switch (declared.typeName().toLowerCase(Locale.ROOT)) {
            // The second name is the one that jTDS reports for an identity column.
            case "tinyint", "tinyint identity" -> StandardTypes.of(declared).checkedBy(ValueChecks.unsigned(8));
            case "datetimeoffset" -> StandardTypes.instant(declared);
            // It counts 300ths of a second, and so equals no datetime2 parameter that ends in 3 or 7.
            case "datetime" ->
                StandardTypes.timestamp(declared)
                        .writtenAs("CAST(? AS datetime)")
                        .checkedBy(ValueChecks.that(
                                        text -> text.matches(".*\\.(\\d|\\d\\d|\\d\\d[37])"),
                                        "would be rounded: a datetime keeps milliseconds that end in 0, 3 or 7")
                                .roundedByDatabase());
            case "smalldatetime" ->
                StandardTypes.timestamp(declared)
                        .checkedBy(ValueChecks.that(
                                        text -> text.endsWith(":00.0"),
                                        "would be rounded: a smalldatetime keeps whole minutes")
                                .roundedByDatabase());
            case "geometry", "geography", "hierarchyid" ->
                StandardTypes.bytes(declared.sized(0, 0)).unordered();
            case "sql_variant" -> StandardTypes.text(declared.sized(0, 0)).unordered();
            default -> StandardTypes.of(declared);
        };
    }

    @Override
    public Connector connector() {
        return new Connector() {
            @Override
            public Driver driver(ConnectionOptions options, ClassLoader loader) throws SQLException {
                return Drivers.find(options, loader, "com.microsoft.sqlserver.jdbc.SQLServerDriver");
            }

            @Override
            public Connection connect(ConnectionOptions options, Site site) throws SQLException {
                Properties properties = Drivers.properties(options);
                // The driver would send a time as a datetime, rounded.
                properties.setProperty("sendTimeAsDatetime", "false");
                // It would also retry a refused connection for 30 seconds.
                suggest("loginTimeout", "10", options, properties);
                suggest("applicationName", "Ladle", options, properties);
                return Drivers.connect(driver(options, site.classLoader()), options.url(), properties);
            }
        };
    }

    /** The driver takes names in any case, and prefers a property to the URL. */
    private static void suggest(String name, String value, ConnectionOptions options, Properties properties) {
        boolean stated = Stream.concat(Stream.of(options.url().split(";", -1)), options.properties().keySet().stream())
                .anyMatch(setting -> setting.split("=", 2)[0].strip().equalsIgnoreCase(name));
        if (!stated) {
            properties.setProperty(name, value);
        }
    }

    @Override
    public Catalog catalog() {
        return new Catalog() {
            @Override
            public String identity(Database database) throws SQLException {
                return database.strings("SELECT CONCAT(@@SERVERNAME, ' ', DB_NAME())")
                        .get(0);
            }
        };
    }

    @Override
    public Reading reading() {
        return new Reading() {
            @Override
            public String tableHints(Database database) {
                String hints = database.options().properties().get(TABLE_HINTS);
                return hints == null ? "" : TableHints.forReading(hints).clause();
            }

            @Override
            public boolean drainsOnClose() {
                return true;
            }
        };
    }

    @Override
    public Writing writing() {
        return new SqlServerWriting();
    }

    @Override
    public Syntax syntax() {
        return new Syntax() {
            @Override
            public String quote(String name, Connection connection) {
                return "[" + name.replace("]", "]]") + "]";
            }

            /** A subquery may be ordered only for the sake of TOP or OFFSET. */
            @Override
            public String subqueryEnding(String query, boolean whole) {
                SqlKeywordScanner keywords = new SqlKeywordScanner(query);
                return keywords.hasAtTop("ORDER\\s+BY") && !keywords.hasAtTop("TOP|OFFSET") ? "OFFSET 0 ROWS" : "";
            }

            @Override
            public boolean renamesColumns() {
                return true;
            }

            @Override
            public Optional<Sql> rowAt(Sql ordered, long skipped) {
                return Optional.of(ordered.plus(" OFFSET " + skipped + " ROWS FETCH NEXT 1 ROWS ONLY"));
            }

            /** COUNT gives an int, and fails when there are more rows. */
            @Override
            public String countRows() {
                return "COUNT_BIG(*)";
            }

            @Override
            public String instantClock() {
                return "SYSUTCDATETIME()";
            }
        };
    }

    /** How SQL Server is loaded, through either driver. */
    private static final class SqlServerWriting implements Writing {
        @Override
        public boolean insertsFromSelect() {
            return true;
        }

        @Override
        public String tableHints(Database database) {
            String hints = database.options().properties().get(TABLE_HINTS);
            return hints == null ? "" : TableHints.forInserting(hints).clause();
        }

        /** A session can have IDENTITY_INSERT on for one table at a time, and must then give that column's values. */
        @Override
        public Inserting startInserting(Database database, TableName table, List<ColumnType> types)
                throws SQLException {
            if (!database.options().flag(IDENTITY_INSERT, false) || !includeIdentity(database, table, types)) {
                return () -> {};
            }
            // As a prepared statement it would run in a procedure, and the setting would end with that.
            String setting = "SET IDENTITY_INSERT " + database.sql(table);
            database.execute(setting + " ON");
            return () -> database.execute(setting + " OFF");
        }

        /** An argument of EXECUTE cannot be an expression. The server converts each value to its parameter's type. */
        @Override
        public String call(Database database, TableName procedure, String arguments) throws SQLException {
            int parameters = (int) arguments.chars().filter(mark -> mark == '?').count();
            return Writing.super.call(database, procedure, String.join(", ", Collections.nCopies(parameters, "?")));
        }

        private static boolean includeIdentity(Database database, TableName table, List<ColumnType> types)
                throws SQLException {
            String query = "SELECT " + String.join(", ", database.quote(types)) + " FROM " + database.sql(table)
                    + " WHERE 1 = 0";
            try (PreparedStatement statement = database.prepare(Sql.of(query));
                    ResultSet result = statement.executeQuery()) {
                ResultSetMetaData columns = result.getMetaData();
                for (int column = 1; column <= columns.getColumnCount(); column++) {
                    if (columns.isAutoIncrement(column)) {
                        return true;
                    }
                }
                return false;
            }
        }
    }
}
