package dev.ladle.transfer.database;

import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.vendors.VendorDatabase;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.source.KeyRangeSplit;
import dev.ladle.transfer.source.ReadThrottle;
import dev.ladle.transfer.source.SourceSnapshotSession;
import dev.ladle.transfer.source.SqlRowCondition;
import dev.ladle.transfer.source.TableReadOptions;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Options and readings that the tests of databases, sources and exports share. */
public final class Fixtures {
    public static final Map<String, String> PLAIN_JDBC = Map.of("ladle.bulk", "false");

    private Fixtures() {}

    public static ConnectionOptions options(TestDatabase database) {
        return options(database, Map.of());
    }

    public static ConnectionOptions options(TestDatabase database, Map<String, String> properties) {
        return new ConnectionOptions(
                database.url(),
                Optional.of(database.user()),
                Optional.of(database.password()),
                Optional.empty(),
                properties,
                Optional.empty(),
                OptionalInt.empty(),
                false);
    }

    public static ConnectionOptions options(VendorDatabase database) {
        return withDriver(ConnectionOptions.of(database.url()), VendorDatabase.DRIVER);
    }

    public static ConnectionOptions withDriver(ConnectionOptions options, String driver) {
        return new ConnectionOptions(
                options.url(),
                options.user(),
                options.password(),
                Optional.of(driver),
                options.properties(),
                options.schema(),
                options.fetchSize(),
                false);
    }

    /** A query for the numbers from 1 to the count, in order, as the column {@code n}. MySQL has no function for that. */
    public static String series(int count) {
        String digits = IntStream.range(0, 10)
                .mapToObj(digit -> "SELECT " + digit + " AS digit")
                .collect(Collectors.joining(" UNION ALL ", "(", ")"));
        List<Integer> places = IntStream.iterate(1, place -> place < Math.max(count, 2), place -> place * 10)
                .boxed()
                .toList();
        return places.stream()
                        .map(place -> "d" + place + ".digit * " + place)
                        .collect(Collectors.joining(" + ", "SELECT 1 + ", " AS n"))
                + places.stream().map(place -> digits + " d" + place).collect(Collectors.joining(", ", " FROM ", ""))
                + " ORDER BY n LIMIT " + count;
    }

    /** The rows of each split, which travels as JSON as it does to a task. */
    public static List<List<String>> splits(
            ConnectionOptions connection, TableReadOptions options, TransferContext site) {
        try (SourceSnapshotSession source = SourceSnapshotSession.open(connection, options, site)) {
            return splits(source, SqlRowCondition.ALL, site);
        }
    }

    public static List<List<String>> splits(
            SourceSnapshotSession source, SqlRowCondition condition, TransferContext site) {
        return source.splits(condition, List.of()).stream()
                .map(split ->
                        lines(Json.read(Json.write(split), KeyRangeSplit.class).open(site), split.columns()))
                .toList();
    }

    public static List<String> rows(ConnectionOptions connection, TableReadOptions options, TransferContext site) {
        return splits(connection, options, site).stream().flatMap(List::stream).toList();
    }

    /** Closes the reader. Values are joined by {@code |}, with NULL as {@code NULL} and bytes in hexadecimal. */
    public static List<String> lines(RowReader reader, List<Column> columns) {
        try (reader) {
            List<String> lines = new ArrayList<>();
            Row row = new Row(columns.size());
            while (reader.next(row)) {
                lines.add(IntStream.range(0, columns.size())
                        .mapToObj(index -> text(row, index, columns.get(index)))
                        .collect(Collectors.joining("|")));
            }
            return lines;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String text(Row row, int index, Column column) {
        if (row.isNull(index)) {
            return "NULL";
        }
        return column.kind() == Kind.BINARY
                ? HexFormat.of().formatHex(row.bytes(), row.offset(index), row.offset(index) + row.length(index))
                : row.text(index);
    }

    public static TableReadOptions tableOptions(String table, int mappers) {
        return new TableReadOptions(
                Optional.of(table),
                Optional.empty(),
                List.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                mappers,
                OptionalLong.empty(),
                Map.of(),
                ReadThrottle.NONE);
    }
}
