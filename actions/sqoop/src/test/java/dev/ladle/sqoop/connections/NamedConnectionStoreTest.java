package dev.ladle.sqoop.connections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.sqoop.Shell;
import dev.ladle.sqoop.saved.Sqoop2IdAndHistory.Stamp;
import dev.ladle.testing.Eventually;
import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestFiles;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamedConnectionStoreTest {
    private static final Stamp NOW = new Stamp("etl", Instant.EPOCH);
    private static final int ROWS = 600;

    @TempDir
    Path directory;

    private Shell shell;

    @BeforeEach
    void open() {
        shell = new Shell(directory);
        CountingDriver.MOST.set(0);
    }

    @AfterEach
    void close() {
        shell.close();
    }

    @Test
    void aJobsOwnRemapFileCannotSendTheStoredPasswordElsewhere() throws IOException {
        ConnectionProfile access = new ConnectionProfile(
                "jdbc:h2:mem:own",
                Optional.empty(),
                Optional.of("etl"),
                Optional.of("Pa55word"),
                Map.of(),
                OptionalInt.empty());
        change(connections -> connections.create(Optional.of("shop"), access, NOW));
        Path remap = Files.writeString(directory.resolve("moved"), "jdbc:h2:mem:own jdbc:h2:mem:other");

        assertThatThrownBy(() -> shell.sqoop("list-tables -D ladle.remap=" + remap + " --connection shop"))
                .hasMessageContaining("The connection shop holds a password");
    }

    @Test
    @Tag("servers")
    void oneChangeOfPasswordOrNameReachesEveryJob() throws IOException {
        try (TestDatabase database = birds(TestDatabase.postgresql())) {
            ConnectionProfile right = access(database, Optional.empty(), OptionalInt.empty());
            ConnectionProfile outdated = new ConnectionProfile(
                    right.url(), Optional.empty(), right.user(), Optional.of("old-Pa55word"), Map.of(), right.limit());
            change(connections -> connections.create(Optional.of("shop"), outdated, NOW));
            shell.sqoop("job --create all -- import --connection shop --table birds --target-dir all");
            shell.sqoop("job --create tables -- list-tables --connection shop");

            assertThatThrownBy(() -> shell.sqoop("job --exec all -- --verbose"))
                    .hasMessageContaining("password authentication failed");
            assertThat(TestFiles.holding("old-Pa55word", directory)).isEmpty();
            assertThat(shell.log()).contains("--password ****").doesNotContain("old-Pa55word");

            NamedConnection shop = shell.with(workplace -> new NamedConnectionStore(workplace).get("shop"));
            NamedConnection mended = new NamedConnection("shop", shop.registration(), right);
            change(connections -> connections.replace(shop, mended));
            assertThatThrownBy(() -> change(connections -> connections.replace(shop, shop)))
                    .hasMessageContaining("changed meanwhile");
            change(connections ->
                    connections.replace(mended, new NamedConnection("store", shop.registration(), right)));
            shell.sqoop("job --exec all");

            assertThat(lines("all")).hasSize(ROWS);
            assertThat(shell.sqoop("job --exec tables")).contains("birds");
            assertThat(shell.sqoop("job --show all")).contains("connection = store");
            assertThatThrownBy(() -> change(connections -> connections.delete("store")))
                    .hasMessageContaining("saved jobs use it: all, tables");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "list-tables --connection absent | There is no connection of that name",
                "job --create j -- list-tables --connection absent | There is no connection of that name",
                "list-tables --connection c --connect jdbc:h2:mem: | --connection and --connect cannot be used together",
                "list-tables --connection c --password x | --connection and --password cannot be used together",
                "list-tables --connection c --max-connections 0 | --max-connections takes a number from 1, not 0",
                "import --connection c --table t --sqoop2-records --as-parquetfile | --sqoop2-records and --as-parquetfile",
                "export --connection c --sqoop2-records --input-null-string x | --sqoop2-records and --input-null-string"
            })
    void refusesWhatCannotWork(String command, String message) {
        assertThatThrownBy(() -> shell.sqoop(command)).hasMessageContaining(message);
    }

    @Test
    void keepsNoPasswordWhereRecordingIsOff() {
        shell.set("sqoop.metastore.client.record.password", "false");
        String url = "jdbc:h2:mem:";
        Optional<String> none = Optional.empty();

        for (ConnectionProfile access : List.of(
                new ConnectionProfile(url, none, none, Optional.of("x"), Map.of(), OptionalInt.empty()),
                new ConnectionProfile(url + ";PASSWORD=x", none, none, none, Map.of(), OptionalInt.empty()),
                new ConnectionProfile(url, none, none, none, Map.of("password", "x"), OptionalInt.empty()))) {
            assertThatThrownBy(() -> change(connections -> connections.create(Optional.empty(), access, NOW)))
                    .hasMessageContaining("cannot keep a password");
        }
        assertThat(shell.jobs().secrets().names()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, 1", "POSTGRESQL, 4", "MARIADB, 1", "MARIADB, 5", "MYSQL, 5"})
    @Tag("servers")
    void allRunningCommandsTogetherKeepToTheLimit(TestDatabase.Kind kind, int limit) throws IOException {
        try (TestDatabase database = birds(TestDatabase.create(kind))) {
            database.execute("CREATE TABLE copy (id INT, name VARCHAR(20))");
            createCounted(database, OptionalInt.of(limit));

            IntStream.range(0, 3)
                    .mapToObj(job -> inBackground(() -> {
                        shell.sqoop("import --connection c --table birds -m 6 --sqoop2-records --target-dir out" + job);
                        shell.sqoop("export --connection c --table copy --sqoop2-records --export-dir out" + job);
                    }))
                    .toList()
                    .forEach(CompletableFuture::join);

            assertThat(CountingDriver.MOST.get()).isBetween(Math.min(limit, 2), limit);
            assertThat(parts("out0")).hasSize(6);
            assertThat(lines("out2")).hasSize(ROWS).contains("7,'bird 7'");
            assertThat(database.query("SELECT COUNT(*) FROM copy")).containsExactly("" + 3 * ROWS);
        }
    }

    @OnDatabases
    void fewReadersStillWriteAFileForEachMapper(TestDatabase.Kind kind) throws IOException {
        try (TestDatabase database = birds(TestDatabase.create(kind))) {
            createCounted(database, OptionalInt.empty());

            shell.sqoop("import --connection c --table birds -m 8 --max-readers 2 --target-dir out");

            assertThat(CountingDriver.MOST.get()).isBetween(2, kind.speaksMySql() ? 4 : 3);
            assertThat(parts("out")).hasSize(8);
            assertThat(lines("out")).hasSize(ROWS).doesNotHaveDuplicates();
        }
    }

    @Test
    @Tag("servers")
    void aCommandWaitsUntilASessionIsFree() throws Exception {
        try (TestDatabase database = birds(TestDatabase.postgresql())) {
            createCounted(database, OptionalInt.of(2));
            DatabaseSessionReservation all = shell.with(workplace -> {
                TransferEnvironment transfers = TransferEnvironment.of(workplace, CommitLog.commandOrigin());
                return DatabaseSessionReservation.take(
                        new NamedConnectionStore(workplace).find("c"),
                        new DatabaseSessionDemand(1, 9),
                        Optional.empty(),
                        transfers.log(),
                        transfers.context());
            });

            CompletableFuture<Void> waiting = inBackground(() -> shell.sqoop("list-tables --connection c"));
            Eventually.holds("it waits", () -> shell.log().contains("Waiting: other commands use the 2 sessions"));
            assertThat(CountingDriver.MOST).hasValue(0);
            all.close();
            waiting.join();

            assertThat(CountingDriver.MOST).hasValue(1);
        }
    }

    private static CompletableFuture<Void> inBackground(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }

    private void createCounted(TestDatabase database, OptionalInt limit) {
        ConnectionProfile access = access(database, Optional.of(CountingDriver.class.getName()), limit);
        change(connections -> connections.create(Optional.of("c"), access, NOW));
    }

    private void change(Consumer<NamedConnectionStore> change) {
        shell.with(workplace -> {
            change.accept(new NamedConnectionStore(workplace));
            return true;
        });
    }

    private static ConnectionProfile access(TestDatabase database, Optional<String> driver, OptionalInt limit) {
        return new ConnectionProfile(
                database.url(),
                driver,
                Optional.of(database.user()),
                Optional.of(database.password()),
                Map.of(),
                limit);
    }

    private static TestDatabase birds(TestDatabase database) {
        return database.execute(
                "CREATE TABLE birds (id INT PRIMARY KEY, name VARCHAR(20))",
                IntStream.range(0, ROWS)
                        .mapToObj(id -> "(" + id + ", 'bird " + id + "')")
                        .collect(Collectors.joining(", ", "INSERT INTO birds VALUES ", "")));
    }

    private List<Path> parts(String name) throws IOException {
        try (Stream<Path> files = Files.list(directory.resolve(name))) {
            return files.filter(file -> file.getFileName().toString().startsWith("part-"))
                    .toList();
        }
    }

    private List<String> lines(String name) throws IOException {
        List<String> lines = new ArrayList<>();
        for (Path part : parts(name)) {
            lines.addAll(Files.readAllLines(part));
        }
        return lines;
    }
}
