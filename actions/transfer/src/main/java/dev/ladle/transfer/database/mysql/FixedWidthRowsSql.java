package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.row.Kind;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as a query that cuts them out of fixed-width records:
 *
 * <pre>SELECT SUBSTRING(r,1,1), RTRIM(SUBSTRING(r,2,4)) FROM JSON_TABLE('["1wren","2owl "]', ...)</pre>
 *
 * <p>MySQL parses each value of a {@code VALUES} list into an expression of its own, which takes it about as long as to
 * store the row. Here it parses one expression for each column. Values reach their columns as text, as in {@code LOAD DATA}.
 */
final class FixedWidthRowsSql {
    private static final String NULL = "~";
    private static final String BLANKS = " ".repeat(4000);

    /** Padding may not take the statement beyond the smallest default of {@code max_allowed_packet}. */
    private static final int MOST_BYTES = 600 << 10;

    private final List<ColumnType> types;
    private final int[] autoIncrements;

    private FixedWidthRowsSql(List<ColumnType> types, int[] autoIncrements) {
        this.types = types;
        this.autoIncrements = autoIncrements;
    }

    /**
     * Absent if the server has no {@code JSON_TABLE}, or must generate keys. For the rows of a query it reserves more
     * numbers than it needs, which would leave gaps.
     */
    static Optional<FixedWidthRowsSql> of(Database database, TableName table, List<ColumnType> types)
            throws SQLException {
        List<String> names = types.stream().map(ColumnType::name).toList();
        int[] autoIncrements = MySqlCatalog.autoIncrementColumns(database, table).stream()
                .mapToInt(names::indexOf)
                .toArray();
        return IntStream.of(autoIncrements).allMatch(column -> column >= 0) && hasJsonTable(database)
                ? Optional.of(new FixedWidthRowsSql(types, autoIncrements))
                : Optional.empty();
    }

    /** Databases that only imitate MySQL 8 may lack it, so the version does not tell. */
    private static boolean hasJsonTable(Database database) throws SQLException {
        try {
            return MySqlServerVersion.of(database).isMySqlAtLeast(8, 0)
                    && database.strings("SELECT r" + from("\"a\"", 1)).equals(List.of("a"));
        } catch (SQLException e) {
            if (Database.isConnectionFailure(e)) {
                throw e;
            }
            return false;
        }
    }

    /** Absent where packing gains nothing: for a single row, and for long values. */
    Optional<Sql> select(List<@Nullable String[]> rows) {
        if (rows.size() == 1
                || IntStream.of(autoIncrements)
                        .anyMatch(column -> rows.stream().anyMatch(row -> row[column] == null))) {
            return Optional.empty();
        }
        List<Field> fields = new ArrayList<>();
        StringJoiner expressions = new StringJoiner(",", "SELECT ", "");
        int width = 0;
        for (int column = 0; column < types.size(); column++) {
            Field field = new Field(types.get(column), rows, column);
            fields.add(field);
            expressions.add(field.expression(width + 1));
            width += field.width;
            if (width > BLANKS.length() || (long) width * rows.size() > MOST_BYTES) {
                return Optional.empty();
            }
        }
        StringBuilder records = new StringBuilder((width + 3) * rows.size());
        for (int row = 0; row < rows.size(); row++) {
            records.append(row == 0 ? "\"" : ",\"");
            for (Field field : fields) {
                records.append(field.texts[row]).append(BLANKS, 0, field.width - field.texts[row].length());
            }
            records.append('"');
        }
        return Optional.of(Sql.of(expressions + from(records, Math.max(width, 1))));
    }

    private static String from(CharSequence records, int width) {
        return " FROM JSON_TABLE('[" + records + "]', '$[*]' COLUMNS (r VARCHAR(" + width
                + ") CHARACTER SET ascii COLLATE ascii_bin PATH '$' ERROR ON ERROR)) records";
    }

    /** One column of the records. It is hexadecimal if any of its values would need escaping. */
    private static final class Field {
        private final ColumnType type;
        private final String[] texts;
        private final boolean hexadecimal;
        private final boolean hasNull;
        private final int width;

        Field(ColumnType type, List<@Nullable String[]> rows, int column) {
            this.type = type;
            List<@Nullable String> values = new ArrayList<>(rows.size());
            for (@Nullable String[] row : rows) {
                String value = row[column];
                values.add(value == null ? null : type.input(value));
            }
            hasNull = values.contains(null);
            hexadecimal = !values.stream().allMatch(value -> value == null || needsNoEncoding(value));
            texts = values.stream().map(this::spell).toArray(String[]::new);
            width = Arrays.stream(texts).mapToInt(String::length).max().orElse(0);
        }

        private static boolean needsNoEncoding(String value) {
            return MultiRowInsertLoader.ValuesListSql.isPlain(value)
                    && value.indexOf('"') < 0
                    && !value.endsWith(" ")
                    && !value.equals(NULL);
        }

        private String spell(@Nullable String value) {
            if (value == null) {
                return NULL;
            }
            return hexadecimal ? HexFormat.of().formatHex(value.getBytes(StandardCharsets.UTF_8)) : value;
        }

        String expression(int position) {
            String value = "SUBSTRING(r," + position + "," + width + ")";
            if (Arrays.stream(texts).anyMatch(text -> text.length() < width)) {
                value = "RTRIM(" + value + ")";
            }
            if (hasNull) {
                value = "NULLIF(" + value + ",'" + NULL + "')";
            }
            if (hexadecimal) {
                value = "CONVERT(UNHEX(" + value + ") USING utf8mb4)";
            }
            return type.placeholder().replace("?", type.kind() == Kind.BINARY ? "UNHEX(" + value + ")" : value);
        }
    }
}
