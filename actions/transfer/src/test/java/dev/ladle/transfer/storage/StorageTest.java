package dev.ladle.transfer.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestHadoop;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.AclEntry;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same behaviour on local disk and HDFS. */
@Tag("servers")
class StorageTest {
    private final Configuration cluster = TestHadoop.configuration();
    private final Storage storage = new SchemeRoutingFileStorage(() -> cluster);

    @TempDir
    Path directory;

    private Location root(String scheme) throws IOException {
        Location root = scheme.equals("file")
                ? Location.of(directory)
                : new Location(TestHadoop.newDirectory().toString());
        return root.child("100% of a+b");
    }

    private Location write(Location file, String text) throws IOException {
        try (OutputStream out = storage.create(file)) {
            out.write(text.getBytes(UTF_8));
        }
        return file;
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "hdfs"})
    void writesListsAndReads(String scheme) throws IOException {
        Location root = root(scheme);
        assertThat(storage.list(root)).isEmpty();
        Location b = write(root.child("b"), "0123456789");
        Location hidden = write(root.child(".a"), "");
        assertThatThrownBy(() -> write(b, "again")).isInstanceOf(IOException.class);
        assertThat(storage.list(root))
                .containsExactly(new Storage.Entry(hidden, false, 0), new Storage.Entry(b, false, 10));
        assertThat(storage.glob(root.child("{b,c}*"))).containsExactly(new Storage.Entry(b, false, 10));
        try (SeekableByteChannel channel = storage.read(b)) {
            ByteBuffer buffer = ByteBuffer.allocateDirect(8);
            assertThat(channel.position(7).read(buffer)).isEqualTo(3);
            assertThat(UTF_8.decode(buffer.flip()).toString()).isEqualTo("789");
            assertThat(channel.read(buffer.clear())).isEqualTo(-1);
        }
        storage.delete(root);
        storage.delete(root);
        assertThat(storage.find(root)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "hdfs"})
    void aRenameNeverReplacesNorMakesParents(String scheme) throws IOException {
        Location root = root(scheme);
        Location from = write(root.child("from").child("part"), "x").parent();
        storage.createDirectories(root.child("empty"));
        for (Location to : List.of(root.child("empty"), root.child("absent").child("to"))) {
            assertThatThrownBy(() -> storage.rename(from, to)).isInstanceOf(IOException.class);
        }
        storage.rename(from, root.child("to"));
        assertThat(storage.find(root.child("to").child("part"))).isPresent();
        assertThatThrownBy(() -> storage.rename(from, root.child("again"))).isInstanceOf(IOException.class);
    }

    @Test
    void allSpellingsOfALocalDirectoryAreOne() throws IOException {
        Path real = Files.createDirectory(directory.toRealPath().resolve("real"));
        Path link = Files.createSymbolicLink(directory.resolve("link"), real);
        for (String text : List.of("file:" + link + "/new/day", "file://" + real + "/x/../new/./day/")) {
            assertThat(storage.canonical(new Location(text))).isEqualTo(Location.of(real.resolve("new/day")));
        }
    }

    @Test
    void aNewFileFollowsTheUmaskOrItsDirectorysDefaultAcl() throws IOException {
        org.apache.hadoop.fs.Path shared = TestHadoop.newDirectory();
        FileSystem hdfs = TestHadoop.hdfs();
        write(new Location(shared + "/before"), "x");
        hdfs.modifyAclEntries(shared, AclEntry.parseAclSpec("default:group:analysts:rw-,default:other::---", true));
        write(new Location(shared + "/after"), "x");
        objectStore()
                .create(new Location("store://usual@account" + directory + "/file"))
                .close();

        assertThat(hdfs.getFileStatus(shared.suffix("/before")).getPermission()).hasToString("rw-r--r--");
        assertThat(hdfs.getFileStatus(shared.suffix("/after")).getPermission()).hasToString("rw-rw----");
        assertThat(Files.getPosixFilePermissions(directory.resolve("file")))
                .isEqualTo(PosixFilePermissions.fromString("rw-r--r--"));
    }

    @Test
    void allNamesOfTheNameNodeAreOne() throws IOException {
        Location usual = root("hdfs").child("day");
        String byAddress = usual.text().replace("localhost", "127.0.0.1");
        assertThat(byAddress).isNotEqualTo(usual.text());
        for (String text : List.of(byAddress, usual.text().replace("localhost", "LOCALHOST"), usual + "/x/../")) {
            assertThat(storage.canonical(new Location(text))).isEqualTo(usual);
        }
    }

    @Test
    void hdfsAttachesWhatFitsInItsAttributes() throws IOException {
        Location root = root("hdfs");
        byte[] noise = new byte[600_000];
        new Random(1).nextBytes(noise);
        byte[] fitting = Arrays.copyOf(noise, 500_000);

        assertThat(storage.attach(root.child("large"), noise)).isFalse();
        assertThat(storage.attach(root.child("small"), fitting)).isTrue();
        assertThat(storage.list(root)).containsExactly(new Storage.Entry(root.child("small"), false, 0));
        assertThat(storage.attachment(root.child("small"))).contains(fitting);
    }

    @Test
    void theContainersOfOneAccountStayApart() throws IOException {
        Location other = new Location("store://raw@account" + directory + "/day");
        assertThat(objectStore().canonical(other)).isEqualTo(other);
    }

    @Test
    void nothingIsAttachedWhereItCannotBeReadBack() throws IOException {
        Location file = new Location("store://usual@account" + directory + "/record");
        assertThat(objectStore().attach(file, new byte[] {1})).isFalse();
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aMountOfViewfsIsTheDirectoryBehindIt() throws IOException {
        Location real = new Location(TestHadoop.newDirectory().toString());
        storage.createDirectories(real);
        String table = directory.getFileName().toString();
        cluster.set("fs.viewfs.mounttable." + table + ".link./data", real.text());
        assertThat(storage.canonical(new Location("viewfs://" + table + "/data/new/day")))
                .isEqualTo(real.child("new").child("day"));
    }

    private static Storage objectStore() {
        Configuration settings = new Configuration(false);
        settings.setClass("fs.store.impl", ObjectStore.class, FileSystem.class);
        settings.set("fs.defaultFS", "store://usual@account");
        return new SchemeRoutingFileStorage(() -> settings);
    }

    @Test
    void deletingDoesNotFollowLinks() throws IOException {
        Location kept = write(Location.of(directory).child("kept").child("part"), "x");
        Files.createSymbolicLink(
                Files.createDirectory(directory.resolve("gone")).resolve("link"),
                kept.parent().toPath());
        storage.delete(Location.of(directory.resolve("gone")));
        assertThat(storage.find(kept)).isPresent();
    }
}
