package dev.ladle.hive.session;

import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;

/**
 * Sees the driver's jars and, of Ladle, only its logging. The driver must not reach Ladle's Hadoop classes: each Kerberos
 * connection would replace their security settings.
 */
final class DriverLoader extends URLClassLoader {
    DriverLoader(List<Path> jars) {
        super("hive-jdbc", jars.stream().map(DriverLoader::url).toArray(URL[]::new), getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        return name.startsWith("org.slf4j.")
                ? DriverLoader.class.getClassLoader().loadClass(name)
                : super.findClass(name);
    }

    private static URL url(Path jar) {
        try {
            return jar.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
