package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.sql.Parameter;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.row.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as a {@code VALUES} list. Only values that need no escaping in any SQL mode or character set are written
 * into the statement. The driver gets all others as parameters.
 */
final class ValuesListSql {
    private final List<ColumnType> types;
    /** For each column, the SQL around the places where its value goes. */
    private final String[][] placeholders;

    ValuesListSql(List<ColumnType> types) {
        this.types = types;
        placeholders =
                types.stream().map(type -> type.placeholder().split("\\?", -1)).toArray(String[][]::new);
    }

    /** About how many bytes a column adds to each row besides its value. */
    int bytesAround(int column) {
        return types.get(column).placeholder().length() + 2;
    }

    Sql of(List<@Nullable String[]> rows) {
        List<String> fragments = new ArrayList<>();
        List<Parameter> parameters = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        for (@Nullable String[] row : rows) {
            text.append(text.isEmpty() ? "VALUES (" : ",(");
            for (int column = 0; column < placeholders.length; column++) {
                ColumnType type = types.get(column);
                String value = row[column];
                String[] around = placeholders[column];
                text.append(column == 0 ? "" : ",").append(around[0]);
                for (int place = 1; place < around.length; place++) {
                    if (value == null) {
                        text.append("NULL");
                    } else if (type.kind() == Kind.BINARY || type.respelling().isPresent() || !isPlain(value)) {
                        parameters.add(type.parameter(value));
                        fragments.add(text.toString());
                        text.setLength(0);
                    } else if (isExactNumber(type.kind()) && isDigits(value)) {
                        text.append(value);
                    } else {
                        text.append('\'').append(value).append('\'');
                    }
                    text.append(around[place]);
                }
            }
            text.append(')');
        }
        fragments.add(text.toString());
        return new Sql(fragments, parameters);
    }

    /** Whether the text is printable ASCII with no single quote and no backslash. */
    static boolean isPlain(String text) {
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (next < ' ' || next > '~' || next == '\'' || next == '\\') {
                return false;
            }
        }
        return true;
    }

    private static boolean isExactNumber(Kind kind) {
        return kind == Kind.INT || kind == Kind.LONG || kind == Kind.DECIMAL;
    }

    /** Whether the text is digits and decimal points, after at most one minus sign. */
    private static boolean isDigits(String text) {
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if ((next < '0' || next > '9') && next != '.' && (next != '-' || at > 0)) {
                return false;
            }
        }
        return !text.isEmpty();
    }
}
