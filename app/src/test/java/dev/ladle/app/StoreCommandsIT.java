package dev.ladle.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.metastore.H2Metastore;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.LeaseRequest;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestFiles;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An operator's day with one saved job. */
class StoreCommandsIT {
    @TempDir
    Path directory;

    @Test
    void cursorsSecretsBackupRestoreAndVerify() throws Exception {
        try (TestDatabase database = TestDatabase.postgresql()) {
            database.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)");
            Bin bin = new Bin(directory);
            String job = "job --create pull -- import --connect %s --username %s --password outdated --table t -m 1"
                    + " --target-dir out --incremental append --check-column id";
            bin.sqoop(List.of(job.formatted(database.url(), database.user()).split(" ")))
                    .succeeded();
            setPassword(bin, database.password());
            bin.ladle("secrets", "rotate").succeeded();
            bin.sqoop("job", "--exec", "pull").succeeded();

            bin.ladle("backup", "monday.db").succeeded();
            assertThat(bin.ladle("backup", "monday.db").failed().err()).contains("--overwrite");
            database.execute("INSERT INTO t VALUES (3)");
            bin.sqoop("job", "--exec", "pull").succeeded();
            bin.ladle("restore", "monday.db").succeeded();
            assertThat(bin.sqoop("job", "--exec", "pull").succeeded().err()).contains("restored from a backup");
            assertThat(bin.ladle("verify", "pull").succeeded().out()).startsWith("3 rows due from the source, 3 in");

            assertThat(bin.ladle("cursors", "set", "pull", "soon").failed().err())
                    .contains("does not suit");
            bin.ladle("cursors", "set", "pull", "2").succeeded();
            bin.sqoop("job", "--exec", "pull").succeeded();
            JsonNode history = bin.ladle("cursors", "history", "pull", "--json")
                    .succeeded()
                    .json();
            assertThat(history.findValuesAsText("lastValue")).containsExactly("3", "2", "3", "3", "2");
            JsonNode verified = bin.ladle("verify", "pull", "--json").failed().json();
            assertThat(verified.at("/repeated/keys").toString()).isEqualTo("[\"3\"]");

            assertThat(bin.ladle("secrets").succeeded().out()).isEqualTo("job/pull\n");
            assertThat(bin.transcript()).doesNotContain(database.password());
            assertThat(TestFiles.holding(database.password(), directory)).isEmpty();
        }
    }

    @Test
    void anUnknownCommitIsListedAndResolvedByItsRunsNumber() {
        Bin bin = new Bin(directory);
        try (H2Metastore metastore = new H2Metastore(bin.home(), Map.of())) {
            JobStore jobs = new JobStore(metastore, Clock.systemUTC());
            Optional<String> none = Optional.empty();
            jobs.leases().acquire(new LeaseRequest("token", "table", none, ProcessId.current(), "", Duration.ZERO));
            jobs.commits()
                    .put(
                            "token",
                            new CommitRecord(
                                    "c1",
                                    CommitState.INTENDED,
                                    "0000012-W",
                                    "push",
                                    "",
                                    "",
                                    "table",
                                    none,
                                    5,
                                    "",
                                    none),
                            Optional.empty());
            jobs.commits().unknown("token", "c1", "no reply");

            assertThat(bin.ladle("resolve").succeeded().out()).contains("c1", "push", "no reply");
            bin.ladle("resolve", "1", "--committed").failed();
            bin.ladle("resolve", "12", "--committed").succeeded();
            assertThat(jobs.commits().find("c1").map(CommitRecord::state)).contains(CommitState.DONE);
        }
    }

    private void setPassword(Bin bin, String password) throws Exception {
        ProcessBuilder builder =
                new ProcessBuilder(Bin.PROJECT.resolve("bin/ladle").toString(), "secrets", "set", "pull");
        builder.environment().put("LADLE_HOME", bin.home().toString());
        Process process = builder.redirectErrorStream(true).start();
        try (OutputStream in = process.getOutputStream()) {
            in.write((password + "\n").getBytes(UTF_8));
        }
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                .isEqualTo("Recorded the password of job/pull.\n");
    }
}
