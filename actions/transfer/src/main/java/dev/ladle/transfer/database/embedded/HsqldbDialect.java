package dev.ladle.transfer.database.embedded;

import dev.ladle.transfer.database.Catalog;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Connector;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Dialect;
import dev.ladle.transfer.database.Drivers;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.column.LegacyJdbcTimeTypes;
import dev.ladle.transfer.database.column.StandardTypes;
import dev.ladle.transfer.work.Site;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** HSQLDB: the user's version if there is one, or else 1.8, the only one that opens Sqoop's and Oozie's files. */
public final class HsqldbDialect implements Dialect {
    /** As {@link ConnectionOptions#driver}, this chooses version 1.8 whatever other version the user has. */
    public static final String BUNDLED_DRIVER = "hsqldb-1.8";

    /** As {@link #BUNDLED_DRIVER}, for the shipped version 2. */
    public static final String BUNDLED_DRIVER_2 = "hsqldb-2";

    private static final String SCHEME = "jdbc:hsqldb:";

    /** All versions have this class. */
    private static final String DRIVER = "org.hsqldb.jdbcDriver";

    private static Driver bundledDriver(String name) {
        return Drivers.load(DRIVER, Objects.requireNonNull(BundledHsqldb.LOADERS.get(name)))
                .orElseThrow(() -> new IllegalStateException("The build left " + name + " out"));
    }

    @Override
    public String name() {
        return "hsqldb";
    }

    @Override
    public boolean serves(String url) {
        return url.startsWith(SCHEME);
    }

    @Override
    public ColumnType columnType(DeclaredColumn declared, Database database) throws SQLException {
        if (database.connection().getMetaData().getDatabaseMajorVersion() >= 2) {
            return StandardTypes.of(declared);
        }
        // Version 1.8 enforces no declared size, and its REAL is a double.
        return switch (declared.sqlType()) {
            case Types.REAL -> StandardTypes.doubled(declared);
            case Types.TIMESTAMP -> LegacyJdbcTimeTypes.of(declared.sized(declared.precision(), 9));
            case Types.DECIMAL, Types.NUMERIC, Types.CHAR, Types.VARCHAR, Types.BINARY ->
                LegacyJdbcTimeTypes.of(declared.sized(0, 0));
            default -> LegacyJdbcTimeTypes.of(declared);
        };
    }

    @Override
    public Connector connector() {
        return new Connector() {
            @Override
            public Driver driver(ConnectionOptions options, ClassLoader loader) throws SQLException {
                if (options.driver().filter(BundledHsqldb.LOADERS::containsKey).isPresent()) {
                    return bundledDriver(options.driver().get());
                }
                return options.driver().orElse(DRIVER).equals(DRIVER)
                        ? Drivers.load(DRIVER, loader).orElseGet(() -> bundledDriver(BUNDLED_DRIVER))
                        : Drivers.find(options, loader);
            }

            @Override
            public Connection connect(ConnectionOptions options, Site site) throws SQLException {
                String url = EmbeddedJdbcUrlResolver.resolve(options.url(), SCHEME, site.workingDirectory());
                Properties properties = Drivers.properties(options);
                properties.putIfAbsent("user", "SA");
                properties.putIfAbsent("password", "");
                if (url.startsWith(SCHEME + "file:")) {
                    // Otherwise the files stay locked, and their last changes unwritten, after the last connection.
                    properties.putIfAbsent("shutdown", "true");
                }
                return Drivers.connect(driver(options, site.classLoader()), url, properties);
            }
        };
    }

    @Override
    public Catalog catalog() {
        return new Catalog() {
            @Override
            public String defaultSchema(Database database) throws SQLException {
                String schema = Catalog.super.defaultSchema(database);
                return schema.isEmpty() ? "PUBLIC" : schema;
            }
        };
    }

    /** Loads a version of HSQLDB from a directory in Ladle's jar. On the class path it would clash with any other version. */
    private static final class BundledHsqldb extends ClassLoader {
        /** One loader of each version for the process, since the driver keeps track of its open databases in static fields. */
        static final Map<String, ClassLoader> LOADERS = Map.of(
                BUNDLED_DRIVER, new BundledHsqldb(BUNDLED_DRIVER),
                BUNDLED_DRIVER_2, new BundledHsqldb(BUNDLED_DRIVER_2));

        private BundledHsqldb(String directory) {
            super(directory, getPlatformClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            try (InputStream stream = getResourceAsStream(name.replace('.', '/') + ".class")) {
                if (stream == null) {
                    throw new ClassNotFoundException(name);
                }
                byte[] code = stream.readAllBytes();
                return defineClass(name, code, 0, code.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }

        @Override
        protected @Nullable URL findResource(String name) {
            return BundledHsqldb.class.getResource("/META-INF/" + getName() + "/" + name);
        }
    }
}
