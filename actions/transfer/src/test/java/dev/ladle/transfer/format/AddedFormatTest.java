package dev.ladle.transfer.format;

import static dev.ladle.transfer.format.TestFiles.UTC;
import static dev.ladle.transfer.format.TestFiles.layout;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AddedFormatTest {
    @TempDir
    Path root;

    @Test
    void usesAFormatThatAJarAnnounces() throws IOException {
        Path jar = root.resolve("words.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("META-INF/services/" + FileFormat.class.getName()));
            out.write(Words.class.getName().getBytes(UTF_8));
        }
        TestFiles files = new TestFiles(root);
        Layout layout = layout("word string", UTC.withFormat("words"));
        assertThatThrownBy(() -> files.formats.extension(layout.options()))
                .hasMessageContainingAll("no file format words", "parquet");

        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {jar.toUri().toURL()}, getClass().getClassLoader())) {
            FileFormatRegistry formats = new FileFormatRegistry(files.storage, loader);
            Path file = root.resolve("part" + formats.extension(layout.options()));
            Row row = new Row(1);
            row.add("wren");
            try (RowWriter writer = formats.writer(Location.of(file), layout)) {
                writer.write(row);
            }
            assertThat(root.resolve("part.words")).hasContent("WORDS\nwren\n");
            try (RowReader reader = formats.reader(files.find(file), layout.with(UTC), files.notices::add)) {
                assertThat(reader.next(row)).isTrue();
                assertThat(row.text(0)).isEqualTo("wren");
                assertThat(reader.next(row)).isFalse();
            }
        }
    }

    /** One word on each line, after a line that marks the file. */
    public static final class Words implements FileFormat {
        @Override
        public String name() {
            return "words";
        }

        @Override
        public String extension(FormatOptions options) {
            return ".words";
        }

        @Override
        public boolean recognises(byte[] head) {
            return new String(head, UTF_8).startsWith("WORDS\n");
        }

        @Override
        public boolean namesColumns() {
            return false;
        }

        @Override
        public RowWriter writer(Storage storage, Location file, Layout layout) throws IOException {
            OutputStream out = storage.create(file);
            out.write("WORDS\n".getBytes(UTF_8));
            return new RowWriter() {
                @Override
                public void write(Row row) throws IOException {
                    out.write((row.text(0) + "\n").getBytes(UTF_8));
                }

                @Override
                public void close() throws IOException {
                    out.close();
                }
            };
        }

        @Override
        public RowReader reader(Storage storage, InputFile file, Layout target, Consumer<String> notices)
                throws IOException {
            BufferedReader lines = new BufferedReader(Channels.newReader(storage.read(file.location()), UTF_8));
            lines.readLine();
            return new RowReader() {
                @Override
                public boolean next(Row row) throws IOException {
                    String word = lines.readLine();
                    row.clear();
                    row.add(word);
                    return word != null;
                }

                @Override
                public String place() {
                    return file.location().toString();
                }

                @Override
                public void close() throws IOException {
                    lines.close();
                }
            };
        }

        @Override
        public FormatOptions continuing(Storage storage, InputFile existing, Layout wanted) {
            return wanted.options();
        }
    }
}
