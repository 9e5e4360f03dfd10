package dev.ladle.transfer.database.embedded;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Connector;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Ddl;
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
import dev.ladle.transfer.database.column.ValueReader;
import dev.ladle.transfer.database.column.ValueWriter;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.work.Site;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Optional;

/** H2, embedded or as a server. */
public final class H2Dialect implements Dialect {
    private static final String SCHEME = "jdbc:h2:";

    /** The length that H2 reports where none was declared. */
    private static final int UNLIMITED = 1_000_000_000;

    @Override
    public String name() {
        return "h2";
    }

    @Override
    public boolean serves(String url) {
        return url.startsWith(SCHEME);
    }

    @Override
    public ColumnType columnType(DeclaredColumn declared, Database database) {
        return switch (declared.typeName()) {
            case "UUID" ->
                ColumnType.of(declared.sized(0, 0).as(Kind.STRING, Types.VARCHAR), ValueReader.TEXT, ValueWriter.TEXT);
            case "JSON" ->
                StandardTypes.text(declared.sized(0, 0))
                        .writtenAs("? FORMAT JSON")
                        .unordered();
            case "DECFLOAT" ->
                StandardTypes.decimal(declared.sized(0, 0))
                        .checkedBy(ValueChecks.that(
                                text -> text.endsWith("y")
                                        || text.endsWith("N")
                                        || new BigDecimal(text)
                                                        .stripTrailingZeros()
                                                        .precision()
                                                <= declared.precision(),
                                "has more than the column's " + declared.precision() + " digits"));
            case "TINYINT" -> StandardTypes.of(declared).checkedBy(ValueChecks.signed(8));
            default -> StandardTypes.of(declared.precision() >= UNLIMITED ? declared.sized(0, 0) : declared);
        };
    }

    @Override
    public Connector connector() {
        return new Connector() {
            @Override
            public Driver driver(ConnectionOptions options, ClassLoader loader) throws SQLException {
                return Drivers.find(options, loader, "org.h2.Driver");
            }

            @Override
            public Connection connect(ConnectionOptions options, Site site) throws SQLException {
                return Drivers.connect(
                        driver(options, site.classLoader()),
                        FileUrls.resolve(options.url(), SCHEME, site.workingDirectory()),
                        Drivers.properties(options));
            }
        };
    }

    @Override
    public Ddl ddl() {
        return new H2Ddl();
    }

    @Override
    public Writing writing() {
        return new Writing() {
            @Override
            public String overridingClause(Database database) {
                return " OVERRIDING SYSTEM VALUE";
            }

            @Override
            public boolean insertsFromSelect() {
                return true;
            }
        };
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
                return Optional.of(ordered.plus(" OFFSET " + skipped + " ROWS FETCH NEXT 1 ROWS ONLY"));
            }

            @Override
            public String wallClock() {
                return "LOCALTIMESTAMP";
            }
        };
    }

    @Override
    public Reading reading() {
        return new Reading() {
            @Override
            public boolean readsPastWriters() {
                return true;
            }

            @Override
            public void begin(Database database, Optional<TableName> table) throws SQLException {
                database.connection()
                        .setTransactionIsolation(
                                database.options().relaxedIsolation()
                                        ? Connection.TRANSACTION_READ_UNCOMMITTED
                                        : Connection.TRANSACTION_REPEATABLE_READ);
            }
        };
    }
}
