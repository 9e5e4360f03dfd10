package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** What Ladle needs of Connector/J beyond JDBC. The user supplies that driver, so it is reached by reflection. */
final class ConnectorJ {
    private static final String NO_ESCAPES = "NO_BACKSLASH_ESCAPES";

    private ConnectorJ() {}

    /**
     * Without escapes, the driver sends some texts as bytes, which a column of another character set than UTF-8 misreads.
     * It learns the mode only at the login, so its copy is changed too.
     */
    static void allowBackslashEscapes(Database database) throws SQLException {
        SqlMode mode = SqlMode.of(database);
        if (!mode.modes().contains(NO_ESCAPES)) {
            return;
        }
        SqlMode escaping = mode.without(NO_ESCAPES);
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
