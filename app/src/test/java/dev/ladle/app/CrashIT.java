package dev.ladle.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills {@code bin/ladle} at random moments while writers commit slowly and roll back. {@code scripts/crash-test} runs
 * more rounds.
 */
class CrashIT {
    private static final int ROUNDS = Integer.getInteger("crash.rounds", 3);
    private static final long SEED = Long.getLong("seed", 20240229);
    private static final int WRITERS = 3;

    private static final Map<String, String> IMPORTS = Map.of(
            "keys", "--columns id --incremental append --check-column id",
            "stamps", "--columns id --incremental lastmodified --check-column created --append",
            "merged", "--columns id,v --incremental lastmodified --check-column changed --merge-key id",
            "replaced", "--columns id,v --delete-target-dir");

    @TempDir
    Path directory;

    private final AtomicBoolean writing = new AtomicBoolean(true);

    @OnDatabases
    void everyCommittedRowLandsOnce(TestDatabase.Kind kind) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
        try (TestDatabase database = TestDatabase.create(kind)) {
            String stamp = " TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6)";
            database.execute(
                    "CREATE TABLE t (id SERIAL PRIMARY KEY, v INT, created" + stamp + ", changed" + stamp + ")");
            Bin bin = new Bin(directory);
            Path application = application(bin, database);
            List<Future<Boolean>> writers = IntStream.range(0, WRITERS)
                    .mapToObj(number -> threads.submit(() -> write(database, new Random(SEED + number))))
                    .toList();
            Random random = new Random(SEED);
            int killed = 0;
            for (int round = 0; round < ROUNDS; round++) {
                killed += runAndKill(bin, application, Stage.values()[round % Stage.values().length], random) ? 1 : 0;
            }
            writing.set(false);
            for (Future<Boolean> writer : writers) {
                writer.get();
            }
            bin.ladle("run", application).succeeded();

            List<String> ids = database.query("SELECT id FROM t");
            List<String> rows = database.query("SELECT CONCAT(id, ',', v) FROM t");
            System.out.printf(
                    "%s, seed %d: %d rounds, %d kills, %d commits finished and %d discarded by recovery, %d rows%n",
                    kind, SEED, ROUNDS, killed, count(bin, "Finished the"), count(bin, "Discarded the"), ids.size());
            assertThat(killed).as("kills").isPositive();
            assertThat(ids).isNotEmpty();
            for (String name : IMPORTS.keySet()) {
                List<String> expected = IMPORTS.get(name).contains("id,v") ? rows : ids;
                assertThat(lines(name))
                        .as("%s, seed %d", name, SEED)
                        .isEqualTo(expected.stream().sorted().toList());
            }
            assertThat(signs(Stage.READING)).isEmpty();
        } finally {
            writing.set(false);
            threads.shutdown();
        }
    }

    /** Most of a run is the JVM's start, so the kill comes a random time after some imports have reached a stage. */
    private boolean runAndKill(Bin bin, Path application, Stage stage, Random random) throws Exception {
        Set<Path> earlier = signs(stage);
        Bin.Started run = bin.start("ladle", "run", application);
        int imports = 1 + random.nextInt(IMPORTS.size());
        Set<Path> reached = new HashSet<>();
        while (run.process().isAlive() && reached.size() < imports) {
            signs(stage).stream().filter(sign -> !earlier.contains(sign)).forEach(reached::add);
            Thread.sleep(2);
        }
        Thread.sleep(random.nextInt(stage.longestDelayMillis));
        run.process().destroyForcibly();
        Bin.Result result = run.await();
        assertThat(result.exitCode()).as(result.err()).isIn(0, 128 + 9);
        return result.exitCode() != 0;
    }

    private boolean write(TestDatabase database, Random random) throws SQLException, InterruptedException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            connection.setAutoCommit(false);
            for (int turn = 0; writing.get(); turn++) {
                statement.execute("UPDATE t SET v = v + 1, changed = CURRENT_TIMESTAMP(6) WHERE id = "
                        + (1 + random.nextInt(turn + 1)));
                statement.execute("INSERT INTO t (v) VALUES (0), (0)");
                Thread.sleep(random.nextInt(12) == 0 ? random.nextInt(4000) : random.nextInt(60));
                if (random.nextInt(5) == 0) {
                    connection.rollback();
                } else {
                    connection.commit();
                }
            }
        }
        return true;
    }

    /** A fork of four imports. The first is a saved job, and the others are written inline. */
    private Path application(Bin bin, TestDatabase database) throws IOException {
        Path password = Files.writeString(directory.resolve("password"), database.password());
        StringBuilder paths = new StringBuilder();
        StringBuilder actions = new StringBuilder();
        IMPORTS.forEach((name, flags) -> {
            String command =
                    "import --connect %s --username %s --password-file file:%s --table t -m 2 --target-dir %s %s"
                            .formatted(
                                    database.url(),
                                    database.user(),
                                    password,
                                    directory.resolve("data/" + name),
                                    flags);
            if (name.equals("keys")) {
                bin.sqoop("job", "--create", name, "--", List.of(command.split(" ")))
                        .succeeded();
                command = "job --exec " + name;
            }
            paths.append("<path start='%s'/>".formatted(name));
            actions.append("""
                    <action name='%s'><sqoop xmlns='uri:oozie:sqoop-action:1.0'><command>%s</command></sqoop>
                      <ok to='join'/><error to='fail'/></action>
                    """.formatted(name, command));
        });
        return Files.writeString(
                Files.createDirectory(directory.resolve("app")).resolve("workflow.xml"), """
                <workflow-app xmlns='uri:oozie:workflow:1.0' name='crash'>
                  <start to='fork'/><fork name='fork'>%s</fork>%s<join name='join' to='end'/>
                  <kill name='fail'><message>${wf:errorMessage(wf:lastErrorNode())}</message></kill><end name='end'/>
                </workflow-app>
                """.formatted(paths, actions));
    }

    private Set<Path> signs(Stage stage) {
        Path data = directory.resolve("data");
        Stream<Path> targets = IMPORTS.keySet().stream().map(data::resolve);
        if (stage == Stage.PUBLISHING) {
            return targets.flatMap(CrashIT::records).collect(Collectors.toSet());
        }
        return Stream.concat(Stream.of(data), targets)
                .flatMap(CrashIT::entries)
                .filter(entry -> entry.getFileName().toString().startsWith(".ladle-staging-"))
                .filter(entry -> stage == Stage.READING
                        || records(entry.resolve("new")).findAny().isPresent())
                .collect(Collectors.toSet());
    }

    private static Stream<Path> records(Path parent) {
        return entries(parent).filter(entry -> entry.toString().endsWith(".crc"));
    }

    private static Stream<Path> entries(Path parent) {
        File[] found = parent.toFile().listFiles();
        return found == null ? Stream.empty() : Arrays.stream(found).map(File::toPath);
    }

    private List<String> lines(String name) throws IOException {
        List<String> lines = new ArrayList<>();
        try (DirectoryStream<Path> parts =
                Files.newDirectoryStream(directory.resolve("data").resolve(name), "part-*")) {
            for (Path part : parts) {
                lines.addAll(Files.readAllLines(part));
            }
        }
        Collections.sort(lines);
        return lines;
    }

    private static long count(Bin bin, String words) {
        return bin.transcript().lines().filter(line -> line.contains(words)).count();
    }

    private enum Stage {
        PUBLISHING(3),
        READING(300),
        LAID_OUT(60);

        private final int longestDelayMillis;

        Stage(int longestDelayMillis) {
            this.longestDelayMillis = longestDelayMillis;
        }
    }
}
