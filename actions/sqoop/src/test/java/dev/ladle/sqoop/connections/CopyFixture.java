package dev.ladle.sqoop.connections;

import dev.ladle.sqoop.Shell;
import dev.ladle.sqoop.saved.Sqoop2IdAndHistory.Stamp;
import dev.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A shell and named connections, for tests that copy the table {@code birds}. */
abstract class CopyFixture {
    static final String COPY = "import --connection from --target-connection to --table birds";
    static final String INCREMENTAL = " --create-target-table --incremental append --check-column id";
    static final String BIRDS = "CREATE TABLE birds (id INT PRIMARY KEY, name VARCHAR(20))";

    @TempDir
    Path directory;

    private final List<TestDatabase> databases = new ArrayList<>();
    Shell shell;

    @BeforeEach
    void open() {
        shell = new Shell(directory);
    }

    @AfterEach
    void close() {
        shell.close();
        databases.forEach(TestDatabase::close);
    }

    TestDatabase source(int first, int last) {
        return connect("from", TestDatabase.Kind.H2).execute(BIRDS, insert(first, last));
    }

    TestDatabase connect(String name, TestDatabase.Kind kind) {
        TestDatabase database = TestDatabase.create(kind);
        databases.add(database);
        save(name, database, Optional.empty(), OptionalInt.empty());
        return database;
    }

    void save(String name, TestDatabase database, Optional<String> driver, OptionalInt limit) {
        ConnectionProfile access = new ConnectionProfile(
                database.url(),
                driver,
                Optional.of(database.user()),
                Optional.of(database.password()),
                Map.of(),
                limit);
        change(store -> store.create(Optional.of(name), access, new Stamp("etl", Instant.EPOCH)));
    }

    void change(Consumer<NamedConnectionStore> change) {
        shell.with(workplace -> {
            change.accept(new NamedConnectionStore(workplace));
            return true;
        });
    }

    static String insert(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> "(" + id + ", 'bird " + id + "')")
                .collect(Collectors.joining(", ", "INSERT INTO birds (id, name) VALUES ", ""));
    }

    static List<String> rows(TestDatabase database) {
        return database.query("SELECT id, name FROM birds ORDER BY id");
    }
}
