package dev.ladle.testing.destinations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;

import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestDatabase.Kind;
import dev.ladle.testing.jobs.MemoryMetastore;
import dev.ladle.transfer.changelog.ChangeLog;
import dev.ladle.transfer.changelog.LogDisabledException;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.cursor.UncertainDeliveryPolicy;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.directory.DirectoryDestination;
import dev.ladle.transfer.directory.ImportTargetDirectory;
import dev.ladle.transfer.directory.MirroredDirectory;
import dev.ladle.transfer.format.DataFileFinder;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.ManifestCheckOptions;
import dev.ladle.transfer.load.MirrorDestination;
import dev.ladle.transfer.load.TableDestination;
import dev.ladle.transfer.mirror.Mirror;
import dev.ladle.transfer.mirror.MirrorDestinations;
import dev.ladle.transfer.mirror.MirrorSpec;
import dev.ladle.transfer.mirror.MirroredTable;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.source.ReadThrottle;
import dev.ladle.transfer.source.TableReadOptions;
import dev.ladle.transfer.storage.LocalFileStorage;
import dev.ladle.transfer.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Mirrors of MySQL, where transactions commit just before and just after the snapshot is taken. */
@Tag("servers")
class SnapshotWindowTest {
    private static final String CURSOR = "job/mirror";

    private final MemoryMetastore metastore = new MemoryMetastore();
    private final TestDatabase target = TestDatabase.postgresql();
    private TestDatabase source;
    private int transactions;
    private boolean logDisabled;

    @AfterEach
    void close() {
        source.close();
        target.close();
        metastore.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void changesThatTheSnapshotMayLackAreLaidOverIt(Kind kind) throws IOException {
        open(kind, "CREATE TABLE journal (n INT PRIMARY KEY)");
        for (int run = 0; run < 3; run++) {
            mirror(this::transact);
            assertThat(rows(target)).isEqualTo(rows(source));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aBusyTableWithoutAKeyLeavesNoHalfTransactionInTheTarget(Kind kind) throws IOException {
        open(kind, "CREATE TABLE journal (n INT)");
        for (int run = 0; run < 3; run++) {
            mirror(this::transact);
            int last =
                    Integer.parseInt(target.query("SELECT MAX(n) FROM journal").get(0));
            assertThat(last).as("the last transaction before the snapshot").isEqualTo(transactions - 1);
            assertThat(target.query("SELECT * FROM latest ORDER BY id")).containsExactly("0|" + last, last + "|0");
        }
        mirror(() -> {});
        assertThat(rows(target)).isEqualTo(rows(source));
    }

    /** The log's values are of no use for a mapped column, so they cannot be laid over the snapshot. */
    @Test
    void aHistoryThatEndsAtTheSnapshotGetsEachChangeOnce(@TempDir Path directory) throws IOException {
        open(Kind.MARIADB, "CREATE TABLE journal (n INT)");
        MirroredTable table = new MirroredTable(rowsOf("latest", Map.of("n", "String")), true);
        for (Runnable work : List.<Runnable>of(() -> {}, this::transact, this::transact, () -> {})) {
            mirror(List.of(table), environment -> historyIn(directory, environment), work);
        }

        List<String> lines = new ArrayList<>();
        for (InputFile file : DataFileFinder.below(new LocalFileStorage(), Location.of(directory))) {
            lines.addAll(Files.readAllLines(directory.resolve(file.location().name())));
        }
        List<String[]> updates = lines.stream()
                .map(line -> line.split(","))
                .filter(row -> row[0].equals("update"))
                .sorted(Comparator.comparing(row -> Long.valueOf(row[1])))
                .toList();
        assertThat(updates).hasSize(transactions).extracting(row -> row[2]).doesNotHaveDuplicates();
        assertThat(updates.get(transactions - 1)).endsWith("null", "0", String.valueOf(transactions));
    }

    @Test
    void aRunThatFindsTheLogDisabledHasTheTablesReloaded() throws IOException {
        open(Kind.MARIADB, "CREATE TABLE journal (n INT PRIMARY KEY)");
        mirror(() -> {});
        logDisabled = true;
        source.asAdministrator().execute("SET sql_log_bin = 0", "INSERT INTO journal VALUES (1)");
        assertThatThrownBy(() -> mirror(() -> {})).isInstanceOf(LogDisabledException.class);
        logDisabled = false;

        mirror(() -> {});
        assertThat(rows(target)).isEqualTo(rows(source));
        target.execute("UPDATE journal SET n = 5");
        mirror(() -> {});
        assertThat(target.query("TABLE journal"))
                .as("after a run that reloads nothing")
                .containsExactly("5");
    }

    private void open(Kind kind, String journal) {
        source = TestDatabase.create(kind)
                .withLogAccess()
                .execute(
                        journal, "CREATE TABLE latest (id INT PRIMARY KEY, n INT)", "INSERT INTO latest VALUES (0, 0)");
    }

    /** Writes a new number into both tables, by an insert, an update and a delete. */
    private void transact() {
        int number = ++transactions;
        source.execute(
                "START TRANSACTION",
                "INSERT INTO journal VALUES (" + number + ")",
                "DELETE FROM latest WHERE id > 0",
                "INSERT INTO latest VALUES (" + number + ", 0)",
                "UPDATE latest SET n = " + number + " WHERE id = 0",
                "COMMIT");
    }

    private static List<String> rows(TestDatabase database) {
        return database.query("SELECT id, n FROM latest UNION ALL SELECT -1, n FROM journal ORDER BY 1, 2");
    }

    private void mirror(Runnable aroundSnapshot) throws IOException {
        mirror(
                Stream.of("journal", "latest")
                        .map(name -> new MirroredTable(rowsOf(name, Map.of()), false))
                        .toList(),
                this::targetTables,
                aroundSnapshot);
    }

    private void mirror(
            List<MirroredTable> tables,
            Function<TransferEnvironment, MirrorDestinations> destinations,
            Runnable aroundSnapshot)
            throws IOException {
        TransferEnvironment environment =
                Faults.none().environment(new LocalFileStorage(), metastore, CommitLog.commandOrigin());
        JobStore jobs = new JobStore(metastore, Clock.systemUTC());

        MirrorSpec spec = new MirrorSpec(CURSOR, connection(source), tables, 4, Long.MAX_VALUE);
        Mirror mirror = new Mirror(environment, jobs, spec, Clock.systemUTC());
        try (Lease lease = Mirror.lease(environment.log(), CURSOR);
                Database database = Database.connect(connection(source), environment.context());
                ChangeLog log = Mirror.logOf(jobs, CURSOR, database)) {
            ChangeLog disabled = mock(ChangeLog.class, call -> {
                throw new LogDisabledException("The log is off");
            });
            assertThat(mirror.run(
                                    lease,
                                    logDisabled ? disabled : interrupted(log, aroundSnapshot),
                                    destinations.apply(environment))
                            .tables())
                    .hasSameSizeAs(tables)
                    .allSatisfy(table -> assertThat(table.error()).isEmpty());
        }
    }

    private static ChangeLog interrupted(ChangeLog real, Runnable aroundSnapshot) {
        ChangeLog log = mock(ChangeLog.class, delegatesTo(real));
        doAnswer(call -> real.upToSnapshot(call.getArgument(0), alignment -> {
                    aroundSnapshot.run();
                    Database session =
                            call.<ChangeLog.SnapshotOpener>getArgument(1).open(Optional.empty());
                    aroundSnapshot.run();
                    return session;
                }))
                .when(log)
                .upToSnapshot(any(), any());
        return log;
    }

    private MirrorDestinations targetTables(TransferEnvironment environment) {
        TableDestination.CopyOptions creating =
                new TableDestination.CopyOptions(true, false, false, UncertainDeliveryPolicy.STOP);
        return new MirrorDestinations() {
            @Override
            public Optional<Destination> ofAll(Map<String, List<String>> keys) {
                return Optional.of(new MirrorDestination(
                        environment,
                        connection(target),
                        Optional.empty(),
                        keys.keySet().stream()
                                .map(name -> new MirrorDestination.Table(name, name, false, creating))
                                .toList()));
            }

            @Override
            public Destination of(String table, List<String> key) {
                throw new AssertionError("The tables commit together");
            }
        };
    }

    private static MirrorDestinations historyIn(Path directory, TransferEnvironment environment) {
        return new MirrorDestinations() {
            @Override
            public Optional<Destination> ofAll(Map<String, List<String>> keys) {
                return Optional.empty();
            }

            @Override
            public Destination of(String table, List<String> key) throws IOException {
                return new MirroredDirectory(DirectoryDestination.of(
                        environment,
                        new ImportTargetDirectory(
                                Location.of(directory), ImportTargetDirectory.Mode.APPEND, key, "part"),
                        FormatOptions.defaults(ZoneOffset.UTC),
                        ManifestCheckOptions.ALL,
                        Optional.empty()));
            }
        };
    }

    private static TableReadOptions rowsOf(String table, Map<String, String> javaTypes) {
        Optional<String> none = Optional.empty();
        return new TableReadOptions(
                Optional.of(table),
                none,
                List.of(),
                none,
                none,
                none,
                2,
                OptionalLong.empty(),
                javaTypes,
                ReadThrottle.NONE);
    }

    private static ConnectionOptions connection(TestDatabase database) {
        return ConnectionOptions.of(database.url(), database.user(), database.password());
    }
}
