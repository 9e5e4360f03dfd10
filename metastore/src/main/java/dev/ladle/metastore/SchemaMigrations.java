package dev.ladle.metastore;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;

/** The versions of the metastore's tables. One set of scripts serves H2 and PostgreSQL. */
final class SchemaMigrations {
    /** The number of the newest script. Knowing it spares an up-to-date store the cost of starting Flyway. */
    static final int VERSION = 7;

    private SchemaMigrations() {}

    static FluentConfiguration flyway() {
        return Flyway.configure(SchemaMigrations.class.getClassLoader())
                .loggers("slf4j")
                .locations("classpath:dev/ladle/metastore/migrations");
    }

    /** Refuses a store from a newer Ladle. */
    static boolean upToDate(Connection connection, String shown) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet newest = statement.executeQuery(
                        "SELECT MAX(CAST(\"version\" AS INT)) FROM \"flyway_schema_history\" WHERE \"success\"")) {
            newest.next();
            int version = newest.getInt(1);
            MetastoreException.requireKnownFormat(shown, version, VERSION);
            return version == VERSION;
        }
    }
}
