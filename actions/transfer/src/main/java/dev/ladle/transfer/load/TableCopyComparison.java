package dev.ladle.transfer.load;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.JdbcCursor;
import dev.ladle.transfer.database.RowCursor;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.pipeline.RowFeed;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.verify.ImportComparison;
import dev.ladle.transfer.verify.TransferVerificationResult;
import dev.ladle.transfer.work.UserErrors;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Compares a table with the rows of its source, which may be in another make of database. Those are converted as a copy
 * converts them, and both sides then lose what only the table's way of spelling a value adds.
 */
final class TableCopyComparison {

    /** A time of day as PostgreSQL's or H2's interval, or as a plain time, with its sign and its digits as groups. */
    private static final Pattern DURATION =
            Pattern.compile("^(?:INTERVAL ')?(-?)0*(\\d+:[\\d:.]+)(?:' HOUR TO SECOND)?$");

    private final Database database;
    private final TableName table;
    private final TableCopyColumnMapping columns;
    private final TableCopyRows source;
    private final List<Optional<UnaryOperator<String>>> spellings;
    private final ImportComparison comparison;

    /**
     * It takes the session over, to read the table in one snapshot.
     *
     * @param rounds whether the copy rounds a number or a time that has more digits than its column
     * @param versioned whether each change of a row is a row of its own in the table
     */
    TableCopyComparison(
            Database database,
            TableName table,
            RowFeed rows,
            TableCopyColumnMapping columns,
            boolean rounds,
            boolean versioned)
            throws SQLException, IOException {
        this.database = database;
        this.table = table;
        this.columns = columns;
        source = new TableCopyRows(TableLoadHooks.NONE, rows, columns);
        spellings = columns.pairs().stream().map(pair -> spelling(pair, rounds)).toList();
        Schema compared = new Schema(
                columns.source().table(),
                columns.pairs().stream().map(TableCopyComparison::compared).toList());
        List<String> key = columns.mergeKey().stream()
                .map(name -> compared.names().get(columns.names().indexOf(name)))
                .toList();
        comparison = new ImportComparison(rows, compared, key, List.of(), versioned && key.isEmpty());
        database.connection().setAutoCommit(false);
        database.dialect().reading().begin(database, Optional.of(table));
    }

    TransferVerificationResult differences(int listed) throws IOException {
        return comparison.of(this::readSource, this::readTable, listed);
    }

    /** Chooses the converted rows that the table lacks. See {@link ImportComparison#missing}. */
    Predicate<Row> missing() throws IOException {
        Predicate<Row> missing =
                comparison.missing(this::readSource, this::readTable).orElse(row -> false);
        Row copy = new Row(spellings.size());
        return row -> {
            copy.clear();
            copy.addAllFrom(row);
            return missing.test(respell(copy));
        };
    }

    /** A column under the source's name. It counts as a whole number, which has ranges, only if it is one on both sides. */
    private static Column compared(TableCopyRowConverter.Pair pair) {
        Column own = pair.target().column();
        return own.kind() == Kind.INT || own.kind() == Kind.LONG
                ? pair.source()
                : new Column(
                        pair.source().name(),
                        own.kind(),
                        own.sqlType(),
                        own.typeName(),
                        own.precision(),
                        own.scale(),
                        true);
    }

    private static Optional<UnaryOperator<String>> spelling(TableCopyRowConverter.Pair pair, boolean rounds) {
        ColumnType type = pair.target();
        if (type.kind() == Kind.FLOAT || type.kind() == Kind.DOUBLE) {
            // Not every database keeps the sign of a zero.
            return Optional.of(text -> text.equals("-0.0") ? "0.0" : text);
        } else if (rounds && type.kind() == Kind.DECIMAL) {
            return Optional.of(text -> type.check().rounded(text).orElse(text));
        } else if (type.kind() != Kind.STRING) {
            return Optional.empty();
        } else if (pair.source().kind() == Kind.TIME) {
            return Optional.of(text -> DURATION.matcher(text).replaceFirst("$1$2"));
        } else if (type.column().typeName().equalsIgnoreCase("uuid")) {
            return Optional.of(text -> text.toLowerCase(Locale.ROOT).replace("-", ""));
        } else if (ColumnType.pads(type.column())) {
            return Optional.of(type::unpadded);
        }
        return Optional.empty();
    }

    private Row respell(Row row) {
        for (int column = 0; column < row.size(); column++) {
            if (spellings.get(column).isPresent() && !row.isNull(column)) {
                row.replace(column, spellings.get(column).get().apply(row.text(column)));
            }
        }
        return row;
    }

    private RowReader readSource() {
        RowReader rows = UserErrors.explained(() -> source.open(columns.source(), database.context()));
        return new RowReader() {
            @Override
            public boolean next(Row row) throws IOException {
                boolean more = rows.next(row);
                respell(row);
                return more;
            }

            @Override
            public String place() {
                return rows.place();
            }

            @Override
            public void close() throws IOException {
                rows.close();
            }
        };
    }

    private RowReader readTable() {
        String failed = "Cannot read " + table;
        RowCursor rows = database.explained(failed, this::select);
        return new RowReader() {
            @Override
            public boolean next(Row row) {
                boolean more = database.explained(failed, () -> rows.next(row));
                respell(row);
                return more;
            }

            @Override
            public String place() {
                return table.toString();
            }

            @Override
            public void close() {
                try {
                    rows.close();
                } catch (SQLException e) {
                    throw database.failure(failed, e);
                }
            }
        };
    }

    private RowCursor select() throws SQLException {
        List<ColumnType> types =
                columns.pairs().stream().map(TableCopyRowConverter.Pair::target).toList();
        StringJoiner selected = new StringJoiner(", ", "SELECT ", " FROM " + database.sql(table));
        for (ColumnType type : types) {
            selected.add(type.selection().apply(database.quote(type.name())));
        }
        return JdbcCursor.owning(database, types, Sql.of(selected.toString()));
    }
}
