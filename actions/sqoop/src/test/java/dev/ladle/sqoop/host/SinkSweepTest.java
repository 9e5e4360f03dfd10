package dev.ladle.sqoop.host;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ladle.engine.action.Origin;
import dev.ladle.sqoop.Shell;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.commit.StoredCursor;
import dev.ladle.transfer.cursor.CursorLimits;
import dev.ladle.transfer.cursor.RowSelection;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.directory.CursorOwner;
import dev.ladle.transfer.directory.ImportResult;
import dev.ladle.transfer.directory.IncrementalOptions;
import dev.ladle.transfer.directory.Sink;
import dev.ladle.transfer.directory.SinkImporter;
import dev.ladle.transfer.directory.SinkPlan;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.source.SourceOptions;
import dev.ladle.transfer.source.SourceSession;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lets an import into a keyed store die at each of its calls to the journal, and tries it again. */
@Tag("servers")
class SinkSweepTest {
    private final TestDatabase source = TestDatabase.postgresql()
            .execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (2), (3)");
    private Path directory;
    private Shell shell;
    private int callsLeft;

    @BeforeEach
    void open(@TempDir Path scratch) {
        directory = scratch;
        shell = new Shell(scratch);
    }

    @AfterEach
    void close() {
        try (source) {
            shell.close();
        }
    }

    @Test
    void theCursorMovesOnlyOnceEveryRowIsThereAndARetryCommitsOnce() throws IOException {
        int deaths = 0;
        while (true) {
            int calls = deaths;
            String job = "job" + calls;
            Path table = Files.createDirectory(directory.resolve(job));
            Throwable death = catchThrowable(() -> run(job, table, calls));
            if (death == null) {
                break;
            }
            assertThat(death).isInstanceOf(Death.class);
            if (lastValue(job).isPresent()) {
                assertThat(table.toFile().list()).hasSize(3);
            }

            ImportResult retried = run(job, table, Integer.MAX_VALUE);

            assertThat(retried.rows()).as(job).isEqualTo(3);
            assertThat(table.toFile().list()).containsExactlyInAnyOrder("1", "2", "3");
            assertThat(lastValue(job)).contains("3");
            assertThat(shell.jobs().commits().ofRun(job)).hasSize(1);
            assertThat(shell.jobs().commits().untidy()).isEmpty();
            deaths++;
        }
        assertThat(deaths).isGreaterThan(5);
    }

    @Test
    void everyTaskLearnsOneTimeFromBeforeTheSourceWasRead() throws IOException {
        Path times = Files.createDirectory(directory.resolve("times"));
        Instant before = Instant.now();

        run("job", new Witness(times.toString()), 3, Integer.MAX_VALUE);

        Instant admitted = Instant.parse(Files.readString(times.resolve("admitted")));
        List<String> begun = Files.readAllLines(times.resolve("begun"));
        assertThat(begun).hasSize(3).containsOnly(begun.get(0));
        assertThat(Instant.parse(begun.get(0))).isBetween(before, admitted);
    }

    private ImportResult run(String job, Path table, int calls) {
        return run(job, new FilePerKey(table.toString()), 1, calls);
    }

    private ImportResult run(String job, Sink sink, int mappers, int calls) {
        callsLeft = calls;
        SinkPlan plan = new SinkPlan(
                ConnectionOptions.of(source.url(), source.user(), source.password()),
                SourceOptions.ofTable("t", mappers),
                sink,
                Optional.of(new IncrementalOptions(
                        IncrementalOptions.Mode.APPEND, "id", Optional.empty(), new CursorOwner.Saved(job, false))),
                ZoneOffset.UTC);
        return shell.with(workplace -> {
            Transfers transfers = new Transfers(workplace, Optional.of(new Origin(job, "import", job, job)));
            Journal journal = mortal(Journal.class, transfers.journal());
            return Transfers.explained(
                    () -> new SinkImporter(transfers.context(), transfers.workers(job), journal, CursorLimits.DEFAULT)
                            .run(plan, () -> {}));
        });
    }

    private Optional<String> lastValue(String job) {
        return shell.with(workplace ->
                        new Transfers(workplace, Optional.empty()).journal().cursor(job))
                .flatMap(StoredCursor::lastValue);
    }

    /** Once its calls are used up, nothing more reaches the journal. Only the lease is let go, as by its expiry. */
    private <T> T mortal(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (!method.getName().equals("close") && callsLeft-- <= 0) {
                        throw new Death();
                    }
                    Object result = method.invoke(real, arguments);
                    return result instanceof Lease lease ? mortal(Lease.class, lease) : result;
                }));
    }

    private static final class Death extends Error {}

    /** Notes when it was asked to admit the source, and the time that each task was given. */
    record Witness(String name) implements Sink {
        @Override
        public String generation() {
            return "";
        }

        @Override
        public void admit(SourceSession source, Optional<RowSelection> increment) throws IOException {
            Files.writeString(Path.of(name, "admitted"), Instant.now().toString());
        }

        @Override
        public RowWriter open(Schema schema, Instant begun, TransferContext site) {
            return new RowWriter() {
                @Override
                public void write(Row row) {}

                @Override
                public void close() throws IOException {
                    Files.writeString(Path.of(name, "begun"), begun + "\n", CREATE, APPEND);
                }
            };
        }
    }

    /** Holds rows back until its writer is closed, as a store does that has not yet acknowledged them. */
    record FilePerKey(String name) implements Sink {
        @Override
        public String generation() {
            return "";
        }

        @Override
        public void admit(SourceSession source, Optional<RowSelection> increment) {}

        @Override
        public RowWriter open(Schema schema, Instant begun, TransferContext site) {
            List<String> keys = new ArrayList<>();
            return new RowWriter() {
                @Override
                public void write(Row row) {
                    keys.add(row.text(0));
                }

                @Override
                public void close() throws IOException {
                    for (String key : keys) {
                        Files.writeString(Path.of(name, key), "");
                    }
                }
            };
        }
    }
}
