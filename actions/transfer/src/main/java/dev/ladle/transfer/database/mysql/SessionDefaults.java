package dev.ladle.transfer.database.mysql;

import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Undoes the settings of a server, an account or a URL under which a new session would lose rows or characters. */
final class SessionDefaults {
    /** The limit also cuts off the answers of the catalog, and so a table's columns. */
    static final String LIFT_ROW_LIMIT = "SET SESSION sql_select_limit = 18446744073709551615";

    private SessionDefaults() {}

    /** Only what is unusual is changed, since a database that merely speaks the protocol may refuse the statements. */
    static void restore(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            List<String> changes = new ArrayList<>();
            try (ResultSet session = statement.executeQuery(
                    "SELECT @@sql_select_limit, @@character_set_connection, @@character_set_results, @@character_set_client LIMIT 1")) {
                session.next();
                if (new BigInteger(session.getString(1)).bitLength() < Long.SIZE - 1) {
                    changes.add(LIFT_ROW_LIMIT);
                }
                if (!"utf8mb4".equals(session.getString(2))) {
                    changes.add("SET SESSION character_set_connection = utf8mb4");
                }
                if (!"utf8mb4".equals(session.getString(3))) {
                    changes.add("SET SESSION character_set_results = utf8mb4");
                }
                // A driver that was told another encoding than UTF-8 goes on sending that.
                if (List.of("utf8", "utf8mb3").contains(session.getString(4))) {
                    changes.add("SET SESSION character_set_client = utf8mb4");
                }
            }
            for (String change : changes) {
                statement.execute(change);
            }
        }
    }
}
