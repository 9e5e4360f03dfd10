package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.InvalidValueExportSupport;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Row;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * What a lax {@code sql_mode} lets into a table: zero dates, days such as 30 February, and the empty value of an enum,
 * which is none of its members. No strict mode stores the last.
 */
final class MySqlInvalidValueSupport implements InvalidValueExportSupport {

    private static final int TRUNCATED = 1265;

    private static final int DEPRECATED_SYNTAX = 1287;

    private final Database database;
    private final List<ColumnType> types;
    private final Predicate<Column> imported;

    /** The positions of the imported enums that have no empty member. */
    private final int[] enums;

    MySqlInvalidValueSupport(Database database, List<ColumnType> types, Predicate<Column> imported)
            throws SQLException {
        this.database = database;
        this.types = types;
        this.imported = imported;
        enums = IntStream.range(0, types.size())
                .filter(at -> types.get(at).column().typeName().equals("ENUM")
                        && imported.test(types.get(at).column())
                        && types.get(at).check().problem(new byte[0], 0, 0).isPresent())
                .toArray();
        if (types.stream().map(ColumnType::column).anyMatch(this::isImportedDate)) {
            MySqlSqlMode.of(database)
                    .without("NO_ZERO_DATE", "NO_ZERO_IN_DATE")
                    .with("ALLOW_INVALID_DATES")
                    .set(database);
        }
    }

    private boolean isImportedDate(Column column) {
        return MySqlTypes.hasDate(column) && imported.test(column);
    }

    @Override
    public Column input(Column column) {
        return isImportedDate(column) ? column.withImpossibleDays() : column;
    }

    @Override
    public boolean needsLeniency(Row record, int column) {
        return isEmpty(record, column) && Arrays.binarySearch(enums, column) >= 0;
    }

    @Override
    public boolean needsLeniency(Row record) {
        for (int column : enums) {
            if (isEmpty(record, column)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isEmpty(Row record, int column) {
        return !record.isNull(column) && record.length(column) == 0;
    }

    @Override
    public int[] executeLeniently(PreparedStatement statement) throws SQLException {
        MySqlSqlMode strict = MySqlSqlMode.of(database);
        strict.without("STRICT_ALL_TABLES", "STRICT_TRANS_TABLES").set(database);
        try {
            int[] counts = statement.executeBatch();
            requireOnlyEnumsTruncated();
            return counts;
        } finally {
            if (!database.connection().isClosed()) {
                strict.set(database);
            }
        }
    }

    /** A truncated enum is the empty value, since all others were checked. Notes are no errors in a strict mode either. */
    private void requireOnlyEnumsTruncated() throws SQLException {
        record Warning(String level, int code, String message) {}
        List<Warning> warnings = database.rows(
                "SHOW WARNINGS",
                row -> new Warning(row.getString("Level"), row.getInt("Code"), row.getString("Message")));
        for (Warning warning : warnings) {
            boolean expected = warning.code() == TRUNCATED
                    && Arrays.stream(enums)
                            .anyMatch(at -> warning.message()
                                    .contains("'" + types.get(at).name() + "'"));
            if (!expected
                    && warning.code() != DEPRECATED_SYNTAX
                    && !warning.level().equals("Note")) {
                throw new SQLException(warning.message(), "22000", warning.code());
            }
        }
        if (warnings.size()
                < Long.parseLong(database.strings("SHOW COUNT(*) WARNINGS").get(0))) {
            throw new SQLException(
                    "max_error_count hides warnings that Ladle must see to store an enum's empty value. Raise it",
                    "22000");
        }
    }
}
