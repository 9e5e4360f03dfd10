package dev.ladle.app.upgrade;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.ladle.app.Bin;
import dev.ladle.testing.Servers;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestHadoop;
import dev.ladle.testing.TestKeyspace;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.XAttrCodec;

/**
 * What a release has stored, unpacked and loaded into the test servers. See {@code src/test/releases/README.md}.
 *
 * <p>Commits and cursors name their directories by absolute paths, so the files go back to the fixed place where the
 * release wrote them. A lock makes test JVMs take turns at that place.
 */
final class Fixture implements AutoCloseable {
    static final String PASSWORD = "fixture-password";
    static final String URL = "jdbc:postgresql://?service=shop";

    private static final Path RELEASES = Bin.PROJECT.resolve("app/src/test/releases");
    private static final String FILE_HEADING = "# file: ";

    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private final Path root;
    private final String owner;
    private TestDatabase shop;
    private Bin bin;

    private Fixture(Archive archive) {
        root = Path.of("/tmp/ladle-fixture-" + archive.release() + "-" + archive.store());
        owner = "fixture_" + archive.release().replaceAll("[.-]", "_") + "_" + archive.store();
    }

    /** Every release's archives for these stores. */
    static List<Archive> archives(String... stores) throws IOException {
        try (Stream<Path> files = Files.walk(RELEASES, 2)) {
            return files.filter(file -> file.toString().endsWith(".tar.gz"))
                    .sorted()
                    .map(file -> new Archive(
                            file.getParent().getFileName().toString(),
                            file.getFileName().toString().replace(".tar.gz", "")))
                    .filter(archive -> List.of(stores).contains(archive.store()))
                    .toList();
        }
    }

    static Fixture open(Archive archive) throws Exception {
        Fixture fixture = new Fixture(archive);
        try {
            fixture.lock();
            fixture.unpack(archive);
            fixture.loadShop();
            fixture.loadStore(archive.store());
            return fixture;
        } catch (Exception | AssertionError e) {
            try (fixture) {
                throw e;
            }
        }
    }

    Bin bin() {
        return bin;
    }

    /** The database that the jobs and workflows read and write. */
    TestDatabase shop() {
        return shop;
    }

    /** The role as which they log in. */
    String owner() {
        return owner;
    }

    Path path(String relative) {
        return root.resolve(relative);
    }

    /** Puts the files of the HDFS archive, and the attributes that {@code getfattr} listed, into a new directory. */
    String copyOrdersToHdfs() throws IOException {
        FileSystem hdfs = TestHadoop.hdfs();
        String parent = TestHadoop.newDirectory().toString();
        hdfs.copyFromLocalFile(
                new org.apache.hadoop.fs.Path(path("orders").toUri()), new org.apache.hadoop.fs.Path(parent));
        org.apache.hadoop.fs.Path file = null;
        for (String line : Files.readAllLines(path("attributes.txt"))) {
            if (line.startsWith(FILE_HEADING)) {
                file = new org.apache.hadoop.fs.Path(parent + line.substring(FILE_HEADING.length()));
                hdfs.createNewFile(file);
            } else {
                String[] attribute = line.split("=", 2);
                hdfs.setXAttr(file, attribute[0], XAttrCodec.decodeValue(attribute[1]));
            }
        }
        return parent + "/orders";
    }

    /** The lock file stays, since a waiting JVM may have it open, and so every user must be able to lock it. */
    private void lock() throws IOException {
        Path file = Path.of(root + ".lock");
        try {
            Files.setPosixFilePermissions(Files.createFile(file), PosixFilePermissions.fromString("rw-rw-rw-"));
        } catch (FileAlreadyExistsException e) {
            // An earlier test has made it.
        }
        FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE, NOFOLLOW_LINKS);
        resources.push(channel);
        channel.lock();
    }

    private void unpack(Archive archive) throws IOException {
        // A test that was killed has left its files.
        delete(root);
        Files.createDirectory(root, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        resources.push(() -> delete(root));
        Path file = RELEASES.resolve(archive.release()).resolve(archive.store() + ".tar.gz");
        ProcessBuilder tar = new ProcessBuilder("tar", "-xzpf", file.toString(), "--no-same-owner");
        Bin.Started.of(tar.directory(root.toFile()), root, new StringBuffer())
                .await()
                .succeeded();
    }

    /** The stored URL names a service, and the service file leads to wherever this run's database is. */
    private void loadShop() throws IOException {
        shop = TestDatabase.postgresql();
        resources.push(shop);
        boolean known = !shop.query("SELECT 1 FROM pg_roles WHERE rolname = '" + owner + "'")
                .isEmpty();
        // The role stays in the throwaway server, where it owns nothing once the database is dropped.
        shop.execute(
                (known ? "ALTER" : "CREATE") + " ROLE " + owner + " LOGIN PASSWORD '" + PASSWORD + "'",
                "ALTER DATABASE " + shop.name() + " OWNER TO " + owner,
                "SET ROLE " + owner,
                Files.readString(path("shop.sql")));
        Path services = Files.write(
                path("pg_service.conf"),
                List.of(
                        "[shop]",
                        "host=" + Servers.variable("postgresql", "PGHOST"),
                        "port=" + Servers.variable("postgresql", "PGPORT"),
                        "dbname=" + shop.name()));
        bin = new Bin(root).with("PGSERVICEFILE", services.toString()).with("TZ", "UTC");
    }

    private void loadStore(String store) throws IOException {
        if (store.equals("postgresql")) {
            TestDatabase metastore = TestDatabase.postgresql();
            resources.push(metastore);
            metastore.execute(Files.readString(path("metastore.sql")));
            bin = bin.with("LADLE_METASTORE_URL", metastore.url())
                    .with("LADLE_METASTORE_USER", metastore.user())
                    .with("LADLE_METASTORE_PASSWORD", metastore.password());
        } else if (store.equals("cassandra")) {
            TestKeyspace keyspace = TestKeyspace.create();
            resources.push(keyspace);
            Files.readAllLines(path("job-store.cql")).forEach(keyspace::execute);
            Files.write(
                    path("home/ladle.properties"),
                    List.of(
                            "sqoop.cassandra.port=" + TestKeyspace.port(),
                            "sqoop.cassandra.keyspace=" + keyspace.name()));
        }
    }

    static void delete(Path directory) throws IOException {
        if (Files.exists(directory, NOFOLLOW_LINKS)) {
            try (Stream<Path> tree = Files.walk(directory)) {
                for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }

    @Override
    public void close() throws Exception {
        if (!resources.isEmpty()) {
            try (AutoCloseable first = resources.removeLast()) {
                close();
            }
        }
    }

    /** One release's fixture for one kind of store. */
    record Archive(String release, String store) {
        @Override
        public String toString() {
            return release + " on " + store;
        }
    }
}
