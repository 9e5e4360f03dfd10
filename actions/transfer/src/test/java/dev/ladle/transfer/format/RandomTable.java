package dev.ladle.transfer.format;

import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.load.TargetTable;
import dev.ladle.transfer.load.TestExport;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.TestSite;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A real table of {@link RandomRows} after a key {@code id}, filled and compared by SQL alone. */
final class RandomTable {
    private static final int ROWS = 40;

    final String name;
    final Schema schema;
    final List<List<String>> rows;

    private final TestDatabase database;
    private final boolean postgresql;

    RandomTable(TestDatabase database, int seed, Schema schema, int fractionDigits) {
        this.database = database;
        this.schema = schema;
        postgresql = database.kind() == TestDatabase.Kind.POSTGRESQL;
        name = "t" + seed;
        rows = new RandomRows(seed)
                .rows(schema, ROWS, fractionDigits).stream()
                        .map(values -> IntStream.range(0, values.size())
                                .mapToObj(i -> storable(schema.columns().get(i), values.get(i)))
                                .toList())
                        .toList();
        String definition = " (id int PRIMARY KEY, " + join(column -> column.name() + " " + sqlType(column)) + ")";
        database.execute(
                postgresql ? "SET TIME ZONE 'UTC'" : "SET time_zone = '+00:00'",
                "CREATE TABLE " + name + definition,
                "CREATE TABLE " + name + "_back" + definition,
                "INSERT INTO " + name + " VALUES "
                        + IntStream.range(0, ROWS).mapToObj(this::tuple).collect(Collectors.joining(", ")));
    }

    void importTo(Path directory, FormatOptions options) throws IOException {
        TestSite site = new TestSite(directory);
        site.importTo(Location.of(directory), Fixtures.options(database), Fixtures.tableOptions(name, 2), options);
    }

    /** Exports to a second table, and returns its content. */
    List<String> exportFrom(Path directory, FormatOptions options) throws IOException {
        TestSite site = new TestSite(directory);
        database.execute("DELETE FROM " + name + "_back");
        new TestExport(
                        Fixtures.options(database),
                        TargetTable.ofTable(name + "_back"),
                        Location.of(directory),
                        options,
                        true)
                .run(site);
        return content(name + "_back");
    }

    List<String> content() {
        return content(name);
    }

    private List<String> content(String table) {
        return database.query("SELECT id, " + join(this::exactly) + " FROM " + table + " ORDER BY id");
    }

    private String exactly(Column column) {
        String value = column.name();
        if (postgresql) {
            return "quote_nullable(" + value + ")";
        }
        return switch (column.kind()) {
            case FLOAT -> "CAST(" + value + " AS double)";
            case STRING, BINARY -> "concat('x', hex(" + value + "))";
            case INSTANT -> "unix_timestamp(" + value + ")";
            default -> "CAST(" + value + " AS char)";
        };
    }

    /** MariaDB has no infinities, no NaN, no negative zero and no unbounded decimal, and a short range of instants. */
    private String storable(Column column, String value) {
        if (postgresql || value == null) {
            return value;
        }
        return switch (column.kind()) {
            case FLOAT, DOUBLE -> value.matches(".*(NaN|Infinity)|-0\\.0") ? "1.0" : value;
            case DECIMAL ->
                column.precision() == 0
                        ? new BigDecimal(value)
                                .remainder(BigDecimal.TEN.pow(40))
                                .setScale(25)
                                .toPlainString()
                        : value;
            case INSTANT -> value.compareTo("1971") > 0 && value.compareTo("2038") < 0 ? value : null;
            default -> value;
        };
    }

    private String sqlType(Column column) {
        boolean large = column.typeName().endsWith("lob");
        String size = "(" + column.precision() + "," + column.scale() + ")";
        return switch (column.kind()) {
            case BOOLEAN, INT, DATE -> column.typeName();
            case LONG -> "bigint";
            case FLOAT -> "float(24)";
            case DOUBLE -> "double precision";
            case DECIMAL -> "decimal" + (column.precision() > 0 ? size : postgresql ? "" : "(65,25)");
            case STRING -> (large ? "text" : "varchar(200)") + (postgresql ? "" : " CHARACTER SET utf8mb4");
            case BINARY -> postgresql ? "bytea" : large ? "blob" : "varbinary(100)";
            case TIME -> "time(6)";
            case TIMESTAMP -> postgresql ? "timestamp" : "datetime(6)";
            case INSTANT -> postgresql ? "timestamptz" : "timestamp(6) NULL";
        };
    }

    private String tuple(int id) {
        return IntStream.range(0, schema.columns().size())
                .mapToObj(i ->
                        literal(schema.columns().get(i).kind(), rows.get(id).get(i)))
                .collect(Collectors.joining(", ", "(" + id + ", ", ")"));
    }

    private String literal(Kind kind, String value) {
        if (value == null || kind == Kind.BOOLEAN) {
            return String.valueOf(value);
        }
        if (kind != Kind.STRING && kind != Kind.BINARY) {
            return "'" + value + "'";
        }
        String hex = kind == Kind.BINARY ? value : HexFormat.of().formatHex(value.getBytes(StandardCharsets.UTF_8));
        String bytes = postgresql ? "decode('" + hex + "', 'hex')" : "x'" + hex + "'";
        return postgresql && kind == Kind.STRING ? "convert_from(" + bytes + ", 'UTF8')" : bytes;
    }

    private String join(Function<Column, String> part) {
        return schema.columns().stream().map(part).collect(Collectors.joining(", "));
    }
}
