package dev.ladle.transfer.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.format.typed.SqoopJavaIdentifiers;
import dev.ladle.transfer.work.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipException;
import javax.lang.model.SourceVersion;

/** A generated record class: its source, and the jar that holds it compiled. */
public record RecordClassJar(String className, Path source, Path jar) {
    /**
     * Writes the class's source below {@code sourceDirectory}, and the class and {@code <class name>.jar} to {@code
     * binaryDirectory}.
     *
     * @param layout its text dialect is the one that the class prints
     * @param input the dialect that the class parses
     */
    public static RecordClassJar generate(Layout layout, TextDialect input, Path sourceDirectory, Path binaryDirectory)
            throws IOException {
        String className = SqoopJavaIdentifiers.className(layout);
        if (!SourceVersion.isName(className)) {
            throw new TransferException("'" + className + "' cannot name a Java class. Check "
                    + TransferOption.CLASS_NAME + " and " + TransferOption.PACKAGE_NAME + ".");
        }
        Path source = sourceDirectory.resolve(path(className) + ".java");
        save(source, new RecordClassGenerator(className, layout, input).text().getBytes(UTF_8));

        Map<String, byte[]> entries = new TreeMap<>(JavaSourceCompiler.compile(source));
        for (Map.Entry<String, byte[]> classFile : entries.entrySet()) {
            save(binaryDirectory.resolve(classFile.getKey()), classFile.getValue());
        }
        Layout parsed = layout.with(layout.options().withText(input).withClassName(className));
        entries.put(description(className), Json.write(parsed).getBytes(UTF_8));
        Path jar = binaryDirectory.resolve(className + ".jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.putNextEntry(new JarEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        return new RecordClassJar(className, source, jar);
    }

    /** The columns, text dialect and name of a class that Ladle or Sqoop generated. None of its code is run. */
    public static Layout describe(Path jar, String className, ZoneId zone) throws IOException {
        if (!Files.isRegularFile(jar)) {
            throw new TransferException(jar + " does not exist. Name the jar that the codegen tool made in "
                    + TransferOption.JAR_FILE + ".");
        }
        try (JarFile file = new JarFile(jar.toFile())) {
            Optional<byte[]> description = read(file, description(className));
            if (description.isPresent()) {
                Layout layout = Json.read(new String(description.get(), UTF_8), Layout.class);
                return layout.with(layout.options().withZone(zone));
            }
            byte[] classFile = read(file, path(className) + ".class")
                    .orElseThrow(() -> new TransferException(jar + " has no class " + className + ". Give "
                            + TransferOption.CLASS_NAME + " with its package; the jar has " + classNames(file) + "."));
            return GeneratedClassReader.describe(classFile, className, zone);
        } catch (ZipException e) {
            throw new TransferException(
                    jar + " is no jar. Name the one that the codegen tool made in " + TransferOption.JAR_FILE + ".", e);
        }
    }

    /** Whether Ladle generated the class. Of one that Sqoop generated, only the columns and delimiters are known. */
    public static boolean isLadles(Path jar, String className) throws IOException {
        try (JarFile file = new JarFile(jar.toFile())) {
            return file.getEntry(description(className)) != null;
        }
    }

    private static String path(String className) {
        return className.replace('.', '/');
    }

    private static String description(String className) {
        return "META-INF/ladle/" + className + ".json";
    }

    private static void save(Path file, byte[] content) throws IOException {
        Files.createDirectories(file.toAbsolutePath().getParent());
        Files.write(file, content);
    }

    private static Optional<byte[]> read(JarFile jar, String name) throws IOException {
        JarEntry entry = jar.getJarEntry(name);
        if (entry == null) {
            return Optional.empty();
        }
        try (InputStream in = jar.getInputStream(entry)) {
            return Optional.of(in.readAllBytes());
        }
    }

    private static List<String> classNames(JarFile jar) {
        return jar.stream()
                .map(JarEntry::getName)
                .filter(name -> name.endsWith(".class") && !name.contains("$"))
                .map(name -> name.substring(0, name.lastIndexOf('.')).replace('/', '.'))
                .limit(10)
                .toList();
    }
}
