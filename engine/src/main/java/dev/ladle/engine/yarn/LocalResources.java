package dev.ladle.engine.yarn;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.Task;
import dev.ladle.engine.task.TaskEnvironment;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.Job;

/**
 * The jars and files that go with a job, and where its containers find them.
 *
 * <p>Ladle's jars land at the top of a container's directory, which is on the job's class path. The user's jars and
 * files are kept below it, so that they cannot displace Ladle's libraries.
 */
final class LocalResources {
    private static final String USER_JARS = "user-jars";
    private static final String USER_FILES = "user-files";

    private LocalResources() {}

    static void ship(TaskEnvironment site, Class<? extends Task> task, JarCache cache, JobDirectory directory, Job job)
            throws IOException {
        shipJars(ClassPathScanner.withoutHadoop(task), "", cache, job, site.cancellation());
        shipJars(site.jars(), USER_JARS + "/", cache, job, site.cancellation());
        cache.expire();
        if (!site.files().isEmpty()) {
            // One archive takes any file name, and goes with the job: these files may hold credentials.
            org.apache.hadoop.fs.Path archive = new org.apache.hadoop.fs.Path(directory.path(), USER_FILES + ".zip");
            try (OutputStream out = directory.create(archive)) {
                ReproducibleZip.write(site.workingDirectory(), site.files(), out);
            }
            job.addCacheArchive(linked(archive, USER_FILES));
        }
    }

    private static void shipJars(List<Path> jars, String prefix, JarCache cache, Job job, Cancellation cancellation)
            throws IOException {
        for (int i = 0; i < jars.size(); i++) {
            cancellation.throwIfRequested();
            org.apache.hadoop.fs.Path copy = cache.store(jars.get(i));
            job.addCacheFile(linked(copy, String.format(Locale.ROOT, "%s%05d-%s", prefix, i, copy.getName())));
        }
    }

    private static URI linked(org.apache.hadoop.fs.Path file, String link) {
        return URI.create(file.toUri() + "#" + link);
    }

    /** In a container: the user's jars, in their order. */
    static List<Path> userJars() throws IOException {
        return entries(USER_JARS);
    }

    /** In a container: a new directory that holds the user's files and nothing of YARN's. */
    static Path workingDirectory(String attempt) throws IOException {
        Path directory = Files.createDirectory(Path.of(attempt).toAbsolutePath());
        for (Path file : entries(USER_FILES)) {
            Files.createSymbolicLink(directory.resolve(file.getFileName()), file);
            // A JDBC driver looks for a relative name, such as a trust store's, in the process's own directory.
            if (!Files.exists(file.getFileName())) {
                Files.createSymbolicLink(file.getFileName(), file);
            }
        }
        return directory;
    }

    private static List<Path> entries(String name) throws IOException {
        Path directory = Path.of(name).toAbsolutePath();
        if (!Files.exists(directory)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList();
        }
    }
}
