package dev.ladle.hive.session;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.workplace.SharedInstallationServices;
import dev.ladle.engine.workplace.UserJarLoaders;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Loads Hive's JDBC driver from jars that are not on the class path. */
final class HiveJdbcDriverLoader {
    private static final String JARS = "ladle.hive.driver";
    private static final String CLASS = "org.apache.hive.jdbc.HiveDriver";

    /** For the life of the process, because DriverManager never lets go of a driver. */
    private static final Map<List<Path>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

    private HiveJdbcDriverLoader() {}

    static Driver load(Settings settings) {
        Path place = settings.text(JARS)
                .map(Path::of)
                .orElseGet(() -> SharedInstallationServices.locationOf(HiveJdbcDriverLoader.class)
                        .resolveSibling("hive"));
        List<Path> jars = Files.isRegularFile(place) ? List.of(place) : SharedInstallationServices.jarsIn(place);
        try {
            return Class.forName(CLASS, true, LOADERS.computeIfAbsent(jars, DriverLoader::new))
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance();
        } catch (ClassNotFoundException e) {
            throw new LadleException(
                    "Hive's JDBC driver is not in " + place + ". Set " + JARS
                            + " to the standalone jar of org.apache.hive:hive-jdbc, or to a directory of jars",
                    e);
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new LadleException("cannot load Hive's JDBC driver from " + place + ": " + e, e);
        }
    }

    /**
     * Sees the driver's jars and, of Ladle, only its logging. The driver must not reach Ladle's Hadoop classes: each Kerberos
     * connection would replace their security settings.
     */
    private static final class DriverLoader extends URLClassLoader {
        DriverLoader(List<Path> jars) {
            super("hive-jdbc", jars.stream().map(UserJarLoaders::url).toArray(URL[]::new), getPlatformClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            return name.startsWith("org.slf4j.")
                    ? DriverLoader.class.getClassLoader().loadClass(name)
                    : super.findClass(name);
        }
    }
}
