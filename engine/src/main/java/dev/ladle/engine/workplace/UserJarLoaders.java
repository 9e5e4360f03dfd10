package dev.ladle.engine.workplace;

import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Class loaders over users' jars, which close together. */
public final class UserJarLoaders implements AutoCloseable {
    private final Map<List<Path>, URLClassLoader> loaders = new HashMap<>();

    public synchronized ClassLoader over(List<Path> jars) {
        ClassLoader ladle = UserJarLoaders.class.getClassLoader();
        return jars.isEmpty()
                ? ladle
                : loaders.computeIfAbsent(
                        jars,
                        key -> new URLClassLoader(
                                jars.stream().map(UserJarLoaders::url).toArray(URL[]::new), ladle));
    }

    @Override
    public synchronized void close() {
        for (URLClassLoader loader : loaders.values()) {
            try {
                loader.close();
            } catch (IOException e) {
                // The work is done by now, and must not fail over a jar that stays open.
                LoggerFactory.getLogger(UserJarLoaders.class).warn("Cannot close a jar", e);
            }
        }
    }

    public static URL url(Path jar) {
        try {
            return jar.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
