package dev.ladle.hive.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.ladle.engine.error.LadleException;
import dev.ladle.hive.encode.PartitionValueValidator;
import dev.ladle.hive.session.HiveSession;
import dev.ladle.hive.table.HiveColumn;
import dev.ladle.hive.table.HiveTableDescription;
import dev.ladle.hive.table.HiveTableName;
import dev.ladle.hive.table.HiveType;
import dev.ladle.hive.table.HqlQuoting;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.parquet.ParquetFormat;
import dev.ladle.transfer.format.parquet.ParquetTimeEncoding;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Copies some columns of a Hive table into a Parquet file. Hive casts the values to text, so the driver's time zone
 * cannot change them.
 */
final class HiveTableToParquetCopier {
    private final HiveTableName name;
    private final List<Column> columns = new ArrayList<>();
    private final String query;

    HiveTableToParquetCopier(
            HiveTableName name, HiveTableDescription table, List<String> wanted, Map<String, String> partition) {
        this.name = name;
        List<HiveColumn> all =
                Stream.concat(table.columns().stream(), table.keys().stream()).toList();
        List<String> selected = new ArrayList<>();
        for (String column : wanted) {
            HiveColumn found = find(all, column, "column", ". Name the columns to fill with --columns");
            Kind kind = switch (type(found).base()) {
                case BOOLEAN -> Kind.BOOLEAN;
                case BIGINT -> Kind.LONG;
                case BINARY -> Kind.BINARY;
                default -> Kind.STRING;
            };
            columns.add(new Column(column, kind, Types.OTHER, "", 0, 0, true));
            selected.add(
                    kind == Kind.STRING
                            ? "CAST(" + HqlQuoting.name(found.name()) + " AS STRING)"
                            : HqlQuoting.name(found.name()));
        }
        List<String> conditions = new ArrayList<>();
        partition.forEach((key, value) -> {
            HiveType type = type(find(table.keys(), key, "partition key", ""));
            conditions.add(condition(key, type, PartitionValueValidator.fixed(key, type, value)));
        });
        query = "SELECT " + String.join(", ", selected) + " FROM " + name.sql()
                + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions));
    }

    /** Returns the number of rows. */
    long write(HiveSession session, Storage storage, Location file, ZoneId zone) throws IOException {
        Layout layout = new Layout(
                new Schema(Optional.of(name.table()), columns),
                FormatOptions.defaults(zone).withFormat(FormatOptions.PARQUET).withInlineLobLimit(Long.MAX_VALUE));
        try (RowWriter writer =
                new ParquetFormat().tableWriter(storage, file, layout, ParquetTimeEncoding.STANDARD, Map.of())) {
            return session.query(query, rows -> copy(session, rows, writer));
        }
    }

    /**
     * Hive hands a plain comparison on to its metastore as text, where a value with quotes or backslashes finds
     * nothing.
     */
    private static String condition(String key, HiveType type, String value) {
        return value.matches("[\\w :.+-]*")
                ? HqlQuoting.name(key) + " = CAST(" + HqlQuoting.text(value) + " AS " + type + ")"
                : "hex(" + HqlQuoting.name(key) + ") = '"
                        + HexFormat.of().withUpperCase().formatHex(value.getBytes(UTF_8)) + "'";
    }

    private long copy(HiveSession session, ResultSet rows, RowWriter writer) throws SQLException, IOException {
        Row row = new Row(columns.size());
        long count = 0;
        while (rows.next()) {
            session.throwIfKilled();
            row.clear();
            for (int i = 1; i <= columns.size(); i++) {
                Object value = rows.getObject(i);
                if (value instanceof byte[] bytes) {
                    row.add(bytes, 0, bytes.length);
                } else {
                    row.add(value == null ? null : value.toString());
                }
            }
            writer.write(row);
            count++;
        }
        return count;
    }

    private HiveColumn find(List<HiveColumn> among, String wanted, String what, String advice) {
        return among.stream()
                .filter(column -> column.name().equalsIgnoreCase(wanted))
                .findFirst()
                .orElseThrow(() -> new LadleException("The Hive table " + name + " has no " + what + " " + wanted
                        + ". It has "
                        + (among.isEmpty()
                                ? "none"
                                : among.stream().map(HiveColumn::name).collect(joining(", "))) + advice));
    }

    private HiveType type(HiveColumn column) {
        return HiveType.parse(column.type())
                .orElseThrow(
                        () -> new LadleException(
                                "The column " + column.name() + " of " + name + " has the type " + column.type()
                                        + ", which cannot be exported. Export a view that converts it, or leave it out with --columns"));
    }
}
