package dev.ladle.sqoop.api;

import static dev.ladle.sqoop.api.TransferRequest.export;
import static dev.ladle.sqoop.api.TransferRequest.importAllTables;
import static dev.ladle.sqoop.api.TransferRequest.importQuery;
import static dev.ladle.sqoop.api.TransferRequest.importTable;
import static dev.ladle.sqoop.api.TransferRequest.savedJob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.Engine;
import dev.ladle.engine.Handle;
import dev.ladle.engine.Ladle;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunLogAndWorkDirs;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.metastore.jobs.CursorMove;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.LeaseRequest;
import dev.ladle.sqoop.api.TransferClient.Result;
import dev.ladle.sqoop.api.TransferClient.UnresolvedCommit;
import dev.ladle.sqoop.api.TransferRequest.Format;
import dev.ladle.sqoop.api.TransferRequest.Import;
import dev.ladle.sqoop.api.TransferRequest.Incremental;
import dev.ladle.testing.Eventually;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("servers")
@Tag("slow")
class TransferClientTest {
    @TempDir
    Path directory;

    private final TestDatabase database = TestDatabase.postgresql()
            .execute(
                    "CREATE TABLE t (id int PRIMARY KEY, name text)",
                    "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, NULL)",
                    "CREATE TABLE copy (id int PRIMARY KEY, name text)");
    private final DatabaseLogin login =
            DatabaseLogin.url(database.url()).user(database.user()).password(database.password());
    private Ladle ladle;
    private TransferClient transfers;

    @BeforeEach
    void open() {
        ladle = Ladle.builder(directory.resolve("home"))
                .environment(Map.of())
                .secrets(alias -> Optional.of(database.password()).filter(any -> alias.equals("shop")))
                .open();
        transfers = TransferClient.of(ladle);
    }

    @AfterEach
    void close() {
        ladle.close();
        database.close();
    }

    @Test
    void rowsGoToFilesAndBack() {
        database.execute("INSERT INTO copy VALUES (2, 'old')");
        Import request =
                importTable(login, "t").schema("public").columns("id", "name").where("id > 1");

        Result imported = transfers.run(request.format(Format.AVRO)
                .format(Format.PARQUET)
                .splitBy("id")
                .readers(2)
                .toDirectory(out()));
        Result exported =
                transfers.run(export(login, "copy").fromDirectory(out()).upsert("id"));

        assertThat(imported.rows()).isEqualTo(2);
        assertThat(imported.bytes()).isPositive();
        assertThat(directory.resolve("out").toFile().list())
                .filteredOn(name -> name.endsWith(".parquet"))
                .hasSize(2);
        assertThat(exported).isEqualTo(new Result(2, 0, Optional.empty(), OptionalLong.of(1), OptionalLong.of(1)));
        assertThat(database.query("SELECT id || coalesce(name, '-') FROM copy ORDER BY id"))
                .containsExactly("2b", "3-");
        assertThat(request.toString()).doesNotContain("--as-", "--target-dir", "id > 1");
        assertThat(transfers
                        .run(importAllTables(login).toDirectory(out() + "-all"))
                        .rows())
                .isEqualTo(5);
        assertThat(directory.resolve("out-all/copy")).isDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--options-file", "--options-file=/missing", "--", "--help", "-Dx=y", "'two words'", ""})
    void aValueIsNeverReadAsAFlag(String value) throws IOException {
        transfers.run(importQuery(login, "SELECT name FROM t WHERE id = 3 AND $CONDITIONS")
                .flag("null-string", value)
                .readers(1)
                .toDirectory(out()));

        assertThat(directory.resolve("out/part-m-00000")).hasContent(value + "\n");
    }

    @Test
    void rowsGoToAnotherDatabase() {
        try (TestDatabase other = TestDatabase.postgresql()) {
            transfers.saveConnection(
                    "other", DatabaseLogin.url(other.url()).user(other.user()).password(other.password()));
            Import copy = importTable(login, "t").toTable("other", "u");
            String rows = "SELECT id || coalesce(name, '-') FROM u ORDER BY id";

            assertThat(transfers.run(copy.createTargetTable()).rows()).isEqualTo(3);
            database.execute("UPDATE t SET name = 'new' WHERE id = 1", "DELETE FROM t WHERE id = 2");
            transfers.run(copy.mergeKey("id"));
            assertThat(other.query(rows)).containsExactly("1new", "2b", "3-");

            transfers.run(copy.replaceRows());
            assertThat(other.query(rows)).containsExactly("1new", "3-");
        }
    }

    @Test
    void anExportReplacesTheChosenRows() throws IOException {
        Path records = Files.writeString(directory.resolve("records"), "9,z\n");

        transfers.run(export(login, "t")
                .fromDirectory(records.toString())
                .replaceRows()
                .where("id > 1"));

        assertThat(database.query("SELECT id FROM t ORDER BY id")).containsExactly("1", "9");
    }

    @Test
    void aRequestIsCheckedLikeACommand() {
        Import request = importTable(login, "t").toDirectory(out());

        assertThatThrownBy(() -> transfers.run(request.flag("split-bye", "id")))
                .isInstanceOf(LadleException.class)
                .hasMessageContaining("Did you mean --split-by?");
        assertThatThrownBy(() -> transfers.run(request.flag("options-file", "/missing")))
                .hasMessageContaining("no flag --options-file");
        assertThatThrownBy(() -> transfers.run(request.flag("append").replaceDirectory()))
                .hasMessageContaining("--delete-target-dir");
        assertThatThrownBy(() -> transfers.run(request.setting("ladle.runner", "x y")))
                .hasMessage("ladle.runner must be local or yarn, not 'x y'");
        assertThatThrownBy(() -> transfers.run(importTable(login.password("marker-secret"), "marker-secret")))
                .hasMessageNotContaining("marker-secret");
        assertThatThrownBy(() -> request.flag("--where", "x")).hasMessageContaining("without dashes");
        assertThatThrownBy(() -> request.columns("id,name")).hasMessageContaining("comma");
        assertThat(directory.resolve("out")).doesNotExist();
    }

    @Test
    void aSavedJobGoesOnFromItsCursor() {
        DatabaseLogin byAlias =
                DatabaseLogin.url(database.url()).user(database.user()).passwordAlias("shop");
        transfers.createJob(
                "--pull",
                importTable(byAlias, "t")
                        .incremental(Incremental.APPEND, "id")
                        .lastValue("1")
                        .toDirectory(out()));
        assertThat(transfers.jobs()).containsExactly("--pull");
        assertThat(transfers.cursor("--pull")).isEmpty();

        assertThat(transfers.run(savedJob("--pull")).lastValue()).contains("3");
        database.execute("INSERT INTO t VALUES (4, 'd')");
        assertThat(transfers.run(savedJob("--pull").flag("num-mappers", "1")).rows())
                .isEqualTo(1);

        assertThat(transfers.job("--pull").lastValue()).contains("4");
        assertThat(transfers.cursorHistory("--pull", 5))
                .extracting(CursorMove::rows)
                .containsExactly(1L, 2L);
        assertThatThrownBy(() -> transfers.setCursor("--pull", "soon")).hasMessageContaining("soon");
        transfers.setCursor("--pull", "2");
        assertThat(transfers.cursors()).extracting(CursorMove::lastValue).containsExactly(Optional.of("2"));
        assertThat(transfers.run(savedJob("--pull")).rows()).isEqualTo(2);

        transfers.deleteJob("--pull");
        assertThat(transfers.jobs()).isEmpty();
        assertThatThrownBy(() -> transfers.cursor("--pull")).hasMessageContaining("no cursor or saved job");
    }

    @Test
    void aResetStartsOverOnlyInANewDirectory() {
        transfers.createJob(
                "pull",
                importTable(login, "t").incremental(Incremental.APPEND, "id").toDirectory(out()));
        transfers.run(savedJob("pull"));

        transfers.resetCursor("pull");
        assertThat(transfers.cursor("pull").flatMap(CursorMove::lastValue)).isEmpty();
        assertThatThrownBy(() -> transfers.run(savedJob("pull"))).hasMessageContaining("rows already");

        RunLogAndWorkDirs.deleteTree(Path.of(out()));
        assertThat(transfers.run(savedJob("pull")).rows()).isEqualTo(3);
    }

    @Test
    void aJobIsShownWithoutItsPasswords() {
        transfers.createJob(
                "pull", importTable(login, "t").setting("my.password", "marker").flag("append"));

        assertThat(transfers.job("pull").flags())
                .containsAllEntriesOf(Map.of("table", "t", "append", "", "password", "****"));
        assertThat(transfers.job("pull").settings()).isEqualTo(Map.of("my.password", "****"));
        assertThatThrownBy(() -> transfers.createJob("pull", importTable(login, "t")))
                .hasMessageContaining("already a job");
    }

    @Test
    void aSavedConnectionKeepsItsDriverProperties() {
        transfers.saveConnection("shop", login.property("currentSchema", "public"));
        transfers.saveConnection("shop", login.property("currentSchema", "information_schema"));

        transfers.run(importQuery(DatabaseLogin.named("shop"), "SELECT current_schema()::text AS a WHERE $CONDITIONS")
                .readers(1)
                .toDirectory(out()));

        assertThat(directory.resolve("out/part-m-00000")).hasContent("information_schema");
        assertThat(transfers.connections()).containsExactly("shop");
        transfers.deleteConnection("shop");
        assertThat(transfers.connections()).isEmpty();
    }

    @Test
    void aListenerHearsTheRows() throws Exception {
        AtomicLong heard = new AtomicLong();
        RunListener listener = new RunListener() {
            @Override
            public void moved(String runId, String step, long rows) {
                heard.set(rows);
            }
        };

        assertThat(transfers
                        .start(importTable(login, "t").toDirectory(out()), listener)
                        .await()
                        .rows())
                .isEqualTo(3);
        assertThat(heard).hasValue(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"kill", "close", "interrupt"})
    void aTransferThatIsStoppedLeavesNothing(String how) throws Exception {
        Import slow = importQuery(login, "SELECT id FROM t, pg_sleep(600) WHERE $CONDITIONS")
                .readers(1)
                .toDirectory(out());

        if (how.equals("interrupt")) {
            Thread caller = Thread.currentThread();
            CompletableFuture.runAsync(() -> {
                awaitSleepingQuery();
                caller.interrupt();
            });
            assertThatThrownBy(() -> transfers.run(slow)).isInstanceOf(LadleException.class);
            assertThat(Thread.interrupted()).isTrue();
        } else {
            Handle<Result> handle = transfers.start(slow, RunListener.SILENT);
            awaitSleepingQuery();
            assertThat(handle.await(Duration.ZERO)).isEmpty();
            Runnable stop = how.equals("kill") ? handle::kill : ladle::close;
            stop.run();
            assertThatThrownBy(handle::await).isInstanceOf(LadleException.class).hasMessageContaining("killed");
        }

        assertThat(directory.resolve("out")).doesNotExist();
    }

    @Test
    void aCommitOfUnknownOutcomeIsListedAndResolved() {
        JobStore store = Engine.of(ladle).installation().jobs();
        for (String id : List.of("c1", "c2")) {
            store.leases()
                    .acquire(new LeaseRequest(
                            id, "table " + id, Optional.empty(), ProcessId.current(), "test", Duration.ofHours(1)));
            store.commits()
                    .put(
                            id,
                            new CommitRecord(
                                    id,
                                    CommitState.INTENDED,
                                    "",
                                    "",
                                    "",
                                    "",
                                    "table " + id,
                                    Optional.empty(),
                                    7,
                                    "{}",
                                    Optional.empty()),
                            Optional.empty());
            store.commits().unknown(id, id, "no reply");
        }
        assertThat(transfers.unresolvedCommits())
                .hasSize(2)
                .contains(new UnresolvedCommit("c1", "", "", 7, "table c1", Optional.of("no reply"), false));
        assertThatThrownBy(() -> transfers.settleExport("c1", login)).hasMessageContaining("takes no login");

        transfers.markCommitted("c1");
        transfers.discard("c2");

        assertThat(transfers.unresolvedCommits()).isEmpty();
        assertThat(store.commits().find("c1").map(CommitRecord::state)).contains(CommitState.DONE);
        assertThat(store.commits().find("c2").map(CommitRecord::state)).contains(CommitState.FAILED);
        assertThatThrownBy(() -> transfers.discard("c1")).hasMessage("there is no commit c1 whose outcome is unknown");
    }

    @Test
    void anAbandonedExportIsSettledOnlyOverItsOwnDatabase() {
        JobStore store = Engine.of(ladle).installation().jobs();
        String destination = "jdbc:h2:mem:other t";
        store.leases()
                .acquire(new LeaseRequest(
                        "token", destination, Optional.empty(), ProcessId.current(), "test", Duration.ofHours(1)));
        store.commits()
                .put(
                        "token",
                        new CommitRecord(
                                "c1",
                                CommitState.INTENDED,
                                "",
                                "",
                                "",
                                "",
                                destination,
                                Optional.empty(),
                                7,
                                "{}",
                                Optional.empty()),
                        Optional.empty());
        store.leases().releaseAll();
        transfers.saveConnection("shop", login);

        assertThat(transfers.unresolvedCommits())
                .containsExactly(new UnresolvedCommit("c1", "", "", 7, destination, Optional.empty(), true));
        assertThatThrownBy(() -> transfers.settleExport("c1", DatabaseLogin.named("shop")))
                .hasMessageContainingAll("went to " + destination, database.name());
    }

    private void awaitSleepingQuery() {
        try {
            Eventually.holds(
                    "the query runs",
                    () -> !database.query(
                                    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'")
                            .isEmpty());
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private String out() {
        return directory.resolve("out").toString();
    }
}
