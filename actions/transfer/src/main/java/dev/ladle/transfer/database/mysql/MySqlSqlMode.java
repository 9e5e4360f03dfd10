package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A value of {@code sql_mode}. */
record MySqlSqlMode(List<String> modes) {
    private static final String NO_ESCAPES = "NO_BACKSLASH_ESCAPES";

    /** The session's mode. The server lists the parts of {@code TRADITIONAL} too, and that name would bring them back. */
    static MySqlSqlMode of(Database database) throws SQLException {
        String modes = String.join("", database.strings("SELECT @@sql_mode"));
        return new MySqlSqlMode(List.of(modes.split(",", -1))).without("", "TRADITIONAL");
    }

    MySqlSqlMode without(String... others) {
        return new MySqlSqlMode(
                modes.stream().filter(mode -> !List.of(others).contains(mode)).toList());
    }

    MySqlSqlMode with(String... more) {
        return new MySqlSqlMode(
                Stream.concat(modes.stream(), Stream.of(more)).distinct().toList());
    }

    /** Without the modes in which text is read with other blanks than it has, or an empty text is NULL. */
    MySqlSqlMode keepingText() {
        return without("PAD_CHAR_TO_FULL_LENGTH", "EMPTY_STRING_IS_NULL");
    }

    /** No mode at all is given as a number, because the present one may read an empty text as NULL. */
    void set(Database database) throws SQLException {
        database.execute("SET SESSION sql_mode = " + (modes.isEmpty() ? "0" : "'" + String.join(",", modes) + "'"));
    }

    /**
     * Without escapes, Connector/J sends some texts as bytes, which a column of another character set than UTF-8
     * misreads. It reads the mode only at the login, so its copy is changed too, by reflection since users supply it.
     */
    static void allowBackslashEscapes(Database database) throws SQLException {
        MySqlSqlMode mode = MySqlSqlMode.of(database);
        if (!mode.modes().contains(NO_ESCAPES)) {
            return;
        }
        MySqlSqlMode escaping = mode.without(NO_ESCAPES);
        try {
            Object found = database.connection().unwrap(Connection.class);
            for (String getter : List.of("getSession", "getServerSession", "getServerVariables")) {
                found = found.getClass().getMethod(getter).invoke(found);
            }
            Map.class
                    .getMethod("put", Object.class, Object.class)
                    .invoke(found, "sql_mode", String.join(",", escaping.modes()));
        } catch (ReflectiveOperationException e) {
            throw new SQLException(
                    "this driver may change text under the sql_mode " + NO_ESCAPES
                            + ". Set another mode with sessionVariables in the URL, or use Connector/J 8 or later",
                    e);
        }
        escaping.set(database);
    }
}
