package dev.ladle.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.app.terminal.CliInvocation;
import dev.ladle.engine.run.RunLogAndWorkDirs;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Loads the classes that commands commonly need, so that {@code bin/ladle} can have the JVM archive them. */
public final class ClassArchiveWarmUp {
    /** No server is at hand to talk to, so these jars' classes are loaded whole. */
    private static final Pattern WHOLE_JARS =
            Pattern.compile("(ladle-.*|postgresql|mariadb-java-client|scram-.*)\\.jar");

    /** The JDK's part in a login: sockets, TLS, and the hashing of a password. */
    private static final List<String> WHOLE_PACKAGES = List.of(
            "sun/nio/ch",
            "sun/net",
            "sun/security/ssl",
            "sun/security/provider",
            "com/sun/crypto/provider",
            "jdk/internal/icu");

    private static final List<String> COMMANDS = List.of(
            "sqoop eval --connect @db -e CREATE~TABLE~t(id~INT~PRIMARY~KEY,a~VARCHAR,d~DATE,n~DECIMAL(9,2))",
            "sqoop eval --connect @db -e INSERT~INTO~t~SELECT~x,x,CURRENT_DATE,x~FROM~SYSTEM_RANGE(1,9)",
            "sqoop job --create pull -- import --connect @db --table t --incremental append --check-column id --target-dir @dir/pulled",
            "run @dir/workflow.xml",
            "sqoop job --exec pull",
            "sqoop import --connect @db --table t --target-dir @dir/avro --as-avrodatafile --outdir @dir",
            "sqoop import --connect @db --table t --target-dir @dir/parquet --as-parquetfile",
            "sqoop export --connect @db --table t --export-dir @dir/pulled --update-key id",
            "sqoop import --connect @db --table t --iceberg-table lake.t --warehouse-dir @dir",
            "sqoop import --connect @db --table t --iceberg-table lake.t --warehouse-dir @dir --merge-key id --where id<3",
            "runs",
            "show 1 --json");

    private ClassArchiveWarmUp() {}

    public static void main(String[] arguments) throws IOException {
        LibraryPreloader.run();
        Path directory = Files.createTempDirectory("ladle-warm-up");
        try (InputStream workflow =
                Objects.requireNonNull(ClassArchiveWarmUp.class.getResourceAsStream("warm-up.xml"))) {
            Files.copy(workflow, directory.resolve("workflow.xml"));
            for (String command : COMMANDS) {
                run(command, directory);
            }
        } finally {
            RunLogAndWorkDirs.deleteTree(directory);
        }
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (WHOLE_JARS.matcher(String.valueOf(Path.of(entry).getFileName())).matches()) {
                try (JarFile jar = new JarFile(entry)) {
                    jar.stream().map(JarEntry::getName).forEach(ClassArchiveWarmUp::load);
                }
            }
        }
        Path jdk = Path.of(URI.create("jrt:/java.base"));
        for (String name : WHOLE_PACKAGES) {
            try (Stream<Path> files = Files.walk(jdk.resolve(name))) {
                files.forEach(file -> load(jdk.relativize(file).toString()));
            }
        }
    }

    private static void run(String command, Path directory) {
        String[] words = Arrays.stream(command.split(" ", -1))
                .map(word ->
                        word.replace('~', ' ').replace("@db", "jdbc:h2:@dir/db").replace("@dir", directory.toString()))
                .toArray(String[]::new);
        PrintWriter out = new PrintWriter(System.out, true, UTF_8);
        try (CliInvocation invocation =
                new CliInvocation(Map.of("LADLE_HOME", directory.toString()), out, out, false)) {
            if (LadleRootCommand.execute(invocation, words) != 0) {
                throw new IllegalStateException("failed: " + command);
            }
        }
    }

    private static void load(String entry) {
        if (!entry.endsWith(".class") || entry.startsWith("META-INF/")) {
            return;
        }
        try {
            Class.forName(
                    entry.replace(".class", "").replace('/', '.'), false, ClassArchiveWarmUp.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            System.out.println("left out, as it needs an optional library: " + entry);
        }
    }
}
