package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Database;
import java.lang.reflect.Field;
import java.sql.SQLException;
import java.util.Set;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Connection;
import org.mariadb.jdbc.client.DataType;
import org.mariadb.jdbc.util.VersionFactory;

/** What Ladle needs of MariaDB's driver beyond JDBC. */
final class MariaDbDriverExtensions {
    static final String CLASS_NAME = "org.mariadb.jdbc.Driver";

    /** A program that embeds Ladle may bring another version, whose inner workings may differ. */
    private static final Set<String> TESTED_VERSIONS = Set.of("3.5.11");

    private static final int MYSQL_VECTOR = 242;

    private MariaDbDriverExtensions() {}

    static boolean serves(Database database) throws SQLException {
        return database.connection().isWrapperFor(Connection.class);
    }

    /** Whether the connection is served by a version of the driver whose inner workings Ladle was tested with. */
    static boolean servesInTestedVersion(Database database) throws SQLException {
        return serves(database)
                && TESTED_VERSIONS.contains(database.connection().getMetaData().getDriverVersion());
    }

    static Configuration configuration(Database database) throws SQLException {
        return database.connection().unwrap(Connection.class).getContext().getConf();
    }

    /**
     * Makes the driver read MySQL's {@code VECTOR} as bytes. Its table of types has no entry for that one, so any result
     * with such a column, a user's query included, would end in a NullPointerException.
     */
    static void addVectorType() {
        if (!TESTED_VERSIONS.contains(VersionFactory.getInstance().getVersion())) {
            return;
        }
        try {
            Field types = DataType.class.getDeclaredField("typeMap");
            types.setAccessible(true);
            ((DataType[]) types.get(null))[MYSQL_VECTOR] = DataType.BLOB;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("MariaDB's driver is not the version that it says it is", e);
        }
    }
}
