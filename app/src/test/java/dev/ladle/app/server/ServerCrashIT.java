package dev.ladle.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.Bin;
import dev.ladle.metastore.H2Metastore;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.NodeAttemptStore;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.testing.Eventually;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.oozie.client.OozieClient;
import org.apache.oozie.client.OozieClientException;
import org.apache.oozie.client.WorkflowAction;
import org.apache.oozie.client.WorkflowJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills busy servers, and checks that no status which one has told is lost, and that no row is imported or exported
 * twice. {@code scripts/crash-test} runs many side by side, and lets each grow old first, idle for most of that time.
 */
class ServerCrashIT {
    private static final int KILLS = Integer.getInteger("crash.rounds", 2);
    private static final int SERVERS = Math.min(KILLS, Integer.getInteger("crash.servers", 1));
    private static final Duration AGE = Duration.ofSeconds(Integer.getInteger("crash.server-age", 0));
    private static final long SEED = Long.getLong("seed", 20240229);

    private static final int RUNS_AT_ONCE = 3;
    private static final int ACTIONS_IN_A_RUN = 2;

    @TempDir
    Path directory;

    private final AtomicInteger killsLeft = new AtomicInteger(KILLS);

    @Test
    void noStatusIsLostAndNoRowIsRepeated() throws Exception {
        List<Callable<Installation>> work = IntStream.range(0, SERVERS)
                .<Callable<Installation>>mapToObj(number -> () -> killAgainAndAgain(number))
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(SERVERS);
        int runs = 0;
        int interrupted = 0;
        try {
            for (Future<Installation> result : threads.invokeAll(work)) {
                runs += result.get().submitted.size();
                interrupted += result.get().interrupted;
            }
        } finally {
            threads.shutdown();
        }
        System.out.printf(
                "Seed %d: %d kills of servers at least %d s old, %d runs, %d of them interrupted%n",
                SEED, KILLS, AGE.toSeconds(), runs, interrupted);
    }

    private Installation killAgainAndAgain(int number) throws Exception {
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.POSTGRESQL)) {
            Installation installation = new Installation(
                    Files.createDirectory(directory.resolve("server" + number)), database, new Random(SEED + number));
            while (killsLeft.getAndDecrement() > 0) {
                installation.serveUntilKilled();
                installation.checkStatuses();
            }
            installation.finishAndCheckRows();
            return installation;
        } catch (Exception | AssertionError e) {
            killsLeft.set(0);
            throw e;
        }
    }

    /** A home, and a workflow that imports a table's new rows and then exports one row of its own. */
    private static final class Installation {
        private final Path directory;
        private final TestDatabase database;
        private final Random random;
        private final Bin bin;
        private final List<String> submitted = new ArrayList<>();
        private final Set<String> toldSucceeded = new HashSet<>();
        private final Map<String, List<String>> actionsToldOk = new HashMap<>();
        private int interrupted;

        Installation(Path directory, TestDatabase database, Random random) throws Exception {
            this.directory = directory;
            this.database = database;
            this.random = random;
            this.bin = new Bin(directory);
            database.execute("CREATE TABLE source (id SERIAL PRIMARY KEY)", "CREATE TABLE target (id INT)");
            String login = "--connect %s --username %s --password-file file:%s -m 1"
                    .formatted(
                            database.url(),
                            database.user(),
                            Files.writeString(directory.resolve("password"), database.password()));
            String pull = "import " + login + " --table source --incremental append --check-column id";
            bin.sqoop("job", "--create", "pull", "--", List.of(pull.split(" "))).succeeded();
            Files.writeString(directory.resolve("workflow.xml"), """
                    <workflow-app xmlns='uri:oozie:workflow:1.0' name='crash'>
                      <start to='pull'/>
                      <action name='pull'><sqoop xmlns='uri:oozie:sqoop-action:1.0'>
                        <command>job --exec pull -- --target-dir %1$s/out/${number}</command>
                      </sqoop><ok to='push'/><error to='fail'/></action>
                      <action name='push'><sqoop xmlns='uri:oozie:sqoop-action:1.0'>
                        <command>export %2$s --table target --export-dir %1$s/in/${number}</command>
                      </sqoop><ok to='end'/><error to='fail'/></action>
                      <kill name='fail'><message>${wf:errorMessage(wf:lastErrorNode())}</message></kill><end name='end'/>
                    </workflow-app>
                    """.formatted(directory, login));
        }

        /** The kill comes a random time after a random number of actions have been seen to end. */
        void serveUntilKilled() throws Exception {
            ServerProcess server = new ServerProcess(bin);
            try {
                long start = System.nanoTime();
                OozieClient client = server.client();
                awaitAllRuns(client);
                TimeUnit.NANOSECONDS.sleep(AGE.toNanos() - (System.nanoTime() - start));

                int killAfter = actionsEnded() + 1 + random.nextInt(RUNS_AT_ONCE * ACTIONS_IN_A_RUN);
                for (int run = 0; run < RUNS_AT_ONCE; run++) {
                    submit(client);
                }
                Eventually.holds("enough actions have ended", () -> {
                    askAboutOpenRuns(client);
                    return actionsEnded() >= killAfter;
                });
                Thread.sleep(random.nextBoolean() ? 0 : random.nextInt(100));
                askAboutOpenRuns(client);
            } finally {
                server.crash();
            }
        }

        /** Reads a copy, so that the next server recovers the file itself and cannot first repeat what was lost. */
        void checkStatuses() throws IOException {
            Path copy = directory.resolve("copy");
            Path copiedStore = Files.createDirectories(copy.resolve("metastore"));
            Files.copy(bin.home().resolve("key"), copy.resolve("key"), StandardCopyOption.REPLACE_EXISTING);
            try (Stream<Path> files = Files.list(bin.home().resolve("metastore"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    Files.copy(file, copiedStore.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
                }
            }
            try (H2Metastore store = new H2Metastore(copy, Map.of())) {
                RunStore runs = new RunStore(store, Clock.systemUTC(), ProcessId.current());
                for (String id : submitted) {
                    RunStatus status = runs.get(id).status();
                    interrupted += status.ended() ? 0 : 1;
                    if (toldSucceeded.contains(id)) {
                        assertThat(status).as("%s, seed %d", id, SEED).isEqualTo(RunStatus.SUCCEEDED);
                    }
                    assertThat(new NodeAttemptStore(store).of(id))
                            .as("the actions of %s, seed %d", id, SEED)
                            .filteredOn(attempt -> attempt.status() == AttemptStatus.OK)
                            .map(NodeAttempt::node)
                            .containsAll(actionsToldOk.getOrDefault(id, List.of()));
                }
            }
        }

        void finishAndCheckRows() throws Exception {
            try (ServerProcess server = new ServerProcess(bin)) {
                awaitAllRuns(server.client());
            }
            List<String> imported = new ArrayList<>();
            try (Stream<Path> files = Files.walk(directory.resolve("out"))) {
                for (Path part : files.filter(
                                file -> file.getFileName().toString().startsWith("part-"))
                        .toList()) {
                    imported.addAll(Files.readAllLines(part));
                }
            }
            assertThat(submitted).map(id -> id.substring(0, id.indexOf('-'))).doesNotHaveDuplicates();
            assertThat(imported)
                    .as("imported rows, seed %d", SEED)
                    .containsExactlyInAnyOrderElementsOf(database.query("SELECT id FROM source"));
            assertThat(database.query("SELECT id FROM target ORDER BY id"))
                    .as("exported rows, seed %d", SEED)
                    .isEqualTo(IntStream.range(0, submitted.size())
                            .mapToObj(Integer::toString)
                            .toList());
        }

        private void submit(OozieClient client) throws Exception {
            String number = Integer.toString(submitted.size());
            database.execute("INSERT INTO source SELECT FROM generate_series(1, 5)");
            Path input = Files.createDirectories(directory.resolve("in").resolve(number));
            Files.writeString(input.resolve("rows"), number + "\n");
            Properties properties = client.createConfiguration();
            properties.setProperty(OozieClient.APP_PATH, "file://" + directory.resolve("workflow.xml"));
            properties.setProperty("number", number);
            submitted.add(client.run(properties));
        }

        private void awaitAllRuns(OozieClient client) throws Exception {
            Eventually.holds("all runs have succeeded", () -> {
                askAboutOpenRuns(client);
                return toldSucceeded.size() == submitted.size();
            });
        }

        private void askAboutOpenRuns(OozieClient client) throws OozieClientException {
            for (String id : submitted.stream()
                    .filter(run -> !toldSucceeded.contains(run))
                    .toList()) {
                WorkflowJob job = client.getJobInfo(id);
                assertThat(job.getStatus())
                        .as(() -> id + ": "
                                + job.getActions().stream()
                                        .map(WorkflowAction::getErrorMessage)
                                        .toList())
                        .isIn(WorkflowJob.Status.RUNNING, WorkflowJob.Status.SUCCEEDED);
                actionsToldOk.put(
                        id,
                        job.getActions().stream()
                                .filter(action -> action.getType().equals("sqoop"))
                                .filter(action -> action.getStatus() == WorkflowAction.Status.OK)
                                .map(WorkflowAction::getName)
                                .toList());
                if (job.getStatus() == WorkflowJob.Status.SUCCEEDED) {
                    toldSucceeded.add(id);
                }
            }
        }

        private int actionsEnded() {
            return actionsToldOk.values().stream().mapToInt(List::size).sum();
        }
    }
}
