package dev.ladle.engine.yarn;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.task.Task;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Finds the jars and class directories that this process runs from, however it was started. */
final class ClassPathScanner {
    private final Set<Path> entries = new LinkedHashSet<>();

    private ClassPathScanner() {}

    /** What Ladle and a task need, less Hadoop's own jars: in a container the cluster's serve. */
    static List<Path> withoutHadoop(Class<? extends Task> task) throws IOException {
        ClassPathScanner found = new ClassPathScanner();
        found.addLoader(ClassPathScanner.class.getClassLoader());
        found.addLoader(task.getClassLoader());
        return found.entries.stream().filter(entry -> !isHadoop(entry)).toList();
    }

    private static boolean isHadoop(Path entry) {
        return entry.getFileName()
                .toString()
                .matches("hadoop-(client|common|hdfs|yarn|mapreduce|auth|shaded)-.*\\.jar");
    }

    private void addLoader(@Nullable ClassLoader loader) throws IOException {
        if (loader == null) {
            return;
        }
        addLoader(loader.getParent());
        if (loader instanceof URLClassLoader listed) {
            for (URL url : listed.getURLs()) {
                add(url);
            }
        } else if (loader.equals(ClassLoader.getSystemClassLoader())) {
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                // The current directory is on many class paths by accident, and may hold anything.
                if (!entry.isEmpty() && !entry.equals(".")) {
                    add(Path.of(entry));
                }
            }
        }
    }

    private void add(URL url) throws IOException {
        if (!url.getProtocol().equals("file")) {
            throw new LadleException("cannot send " + url + " to the cluster: to run on YARN, Ladle's class path must"
                    + " consist of plain jars and directories");
        }
        try {
            add(Path.of(url.toURI()));
        } catch (URISyntaxException e) {
            add(Path.of(url.getPath()));
        }
    }

    private void add(Path entry) throws IOException {
        Path absolute = entry.toAbsolutePath().normalize();
        if (Files.exists(absolute) && entries.add(absolute) && Files.isRegularFile(absolute)) {
            for (String reference : references(absolute)) {
                add(new URL(absolute.toUri().toURL(), reference));
            }
        }
    }

    private static List<String> references(Path jar) throws IOException {
        try (JarFile file = new JarFile(jar.toFile(), false)) {
            Manifest manifest = file.getManifest();
            String listed =
                    manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
            return listed == null || listed.isBlank()
                    ? List.of()
                    : List.of(listed.strip().split("\\s+"));
        } catch (ZipException notAJar) {
            // The JVM passes over such an entry too.
            return List.of();
        }
    }
}
