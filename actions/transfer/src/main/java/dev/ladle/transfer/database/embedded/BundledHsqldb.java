package dev.ladle.transfer.database.embedded;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Loads a version of HSQLDB from a directory in Ladle's jar. On the class path it would clash with any other version. */
final class BundledHsqldb extends ClassLoader {
    /** One loader of each version for the process, since the driver keeps track of its open databases in static fields. */
    static final Map<String, ClassLoader> LOADERS = Map.of(
            HsqldbDialect.BUNDLED_DRIVER, new BundledHsqldb(HsqldbDialect.BUNDLED_DRIVER),
            HsqldbDialect.BUNDLED_DRIVER_2, new BundledHsqldb(HsqldbDialect.BUNDLED_DRIVER_2));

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
