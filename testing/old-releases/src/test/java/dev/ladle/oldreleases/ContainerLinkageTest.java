package dev.ladle.oldreleases;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.engine.task.Task;
import dev.ladle.engine.yarn.TaskNumberInputFormat;
import dev.ladle.engine.yarn.TaskRunningMapper;
import dev.ladle.oldreleases.ClassFiles.Reference;
import dev.ladle.transfer.database.Dialect;
import dev.ladle.transfer.directory.CatalogTable;
import dev.ladle.transfer.format.FileFormat;
import dev.ladle.transfer.pipeline.Split;
import dev.ladle.transfer.pipeline.WriterFactory;
import dev.ladle.transfer.work.PortableTask;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.Type;

/**
 * In a container Hadoop is the cluster's. Whatever Ladle's code there refers to in Hadoop, itself or through a library,
 * must exist in each release that the manual names.
 */
@Tag("slow")
class ContainerLinkageTest {
    /** What a container instantiates by name: these classes, and those of Ladle's that implement them. */
    private static final List<String> ENTRY_POINTS = Stream.of(
                    TaskRunningMapper.class,
                    TaskNumberInputFormat.class,
                    Task.class,
                    PortableTask.class,
                    CatalogTable.Encoder.class,
                    WriterFactory.class,
                    Split.class,
                    FileFormat.class,
                    Dialect.class)
            .map(Type::getInternalName)
            .toList();

    private static final ClassLoader LADLE = ContainerLinkageTest.class.getClassLoader();
    private static final ClassFiles SHIPPED = new ClassFiles(LADLE::getResource);
    private static CallGraph container;

    @BeforeAll
    static void followTheCalls() throws IOException {
        List<String> roots = new ArrayList<>(ladlesClasses());
        roots.removeIf(name -> Collections.disjoint(SHIPPED.hierarchy(name), ENTRY_POINTS));
        // Parquet's reader finds these by their names.
        roots.add("org/apache/parquet/hadoop/codec/SnappyCodec");
        roots.add("org/apache/parquet/hadoop/codec/ZstandardCodec");
        container = new CallGraph(SHIPPED, name -> fromCluster(name) || name.matches("(java|jdk|sun)/.*"), roots);
    }

    @Test
    void theSearchReachesHadoopThroughLadleAndThroughItsLibraries() {
        List<String> callers = container.references().stream()
                .filter(reference -> fromCluster(reference.owner()))
                .flatMap(reference -> container.path(reference).stream())
                .map(Reference::owner)
                .toList();

        assertThat(Set.copyOf(callers))
                .contains(
                        "dev/ladle/engine/yarn/YarnTaskMessageDirectory",
                        "dev/ladle/transfer/storage/HadoopFileStorage",
                        "org/apache/orc/impl/PhysicalFsWriter",
                        "org/apache/parquet/hadoop/CodecFactory");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hadoop-2.7", "hadoop-2.10", "hadoop-3.1", "hadoop-3.3"})
    void allThatAContainerNeedsOfHadoopIsThere(String release) throws IOException {
        List<URL> jars = new ArrayList<>();
        for (Path jar : OldJars.of(release)) {
            jars.add(jar.toUri().toURL());
        }
        try (URLClassLoader cluster = new URLClassLoader(jars.toArray(URL[]::new), null)) {
            ClassFiles old = new ClassFiles(name -> (fromCluster(name) ? cluster : LADLE).getResource(name));

            assertThat(container.references().stream()
                            .filter(reference -> SHIPPED.hierarchy(reference.owner()).stream()
                                    .anyMatch(ContainerLinkageTest::fromCluster))
                            .filter(reference -> links(SHIPPED, reference) && !links(old, reference))
                            .filter(reference -> !isOrcsVectoredRead(reference))
                            .map(reference -> container.path(reference).stream()
                                    .map(Reference::toString)
                                    .collect(joining("\n  from "))))
                    .isEmpty();
        }
    }

    /** ORC calls this method only if Hadoop's version has what it needs. {@link OldContainersTest} reads ORC on 2.7. */
    private static boolean isOrcsVectoredRead(Reference reference) {
        return container.path(reference).stream()
                .anyMatch(caller -> caller.owner().equals("org/apache/orc/impl/RecordReaderUtils")
                        && caller.member().startsWith("readDiskRangesVectored("));
    }

    private static boolean links(ClassFiles classes, Reference reference) {
        return reference.member().isEmpty()
                ? classes.find(reference.owner()).isPresent()
                : classes.resolve(reference).isPresent();
    }

    /** The job's class loader leaves these to the cluster. */
    private static boolean fromCluster(String name) {
        return name.startsWith("org/apache/hadoop/") && !name.startsWith("org/apache/hadoop/hive/");
    }

    private static List<String> ladlesClasses() throws IOException {
        List<String> names = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            Path place = Path.of(entry);
            if (place.endsWith("classes") && Files.isDirectory(place)) {
                names.addAll(classesBelow(place));
            } else if (place.getFileName().toString().matches("ladle-.*\\.jar")) {
                try (FileSystem jar = FileSystems.newFileSystem(place)) {
                    names.addAll(classesBelow(jar.getPath("/")));
                }
            }
        }
        return names;
    }

    private static List<String> classesBelow(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.map(file -> root.relativize(file).toString())
                    .filter(name -> name.startsWith("dev/ladle/") && name.endsWith(".class"))
                    .map(name -> name.replace(".class", ""))
                    .toList();
        }
    }
}
