package dev.ladle.app.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.Bin;
import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestSpark;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * Mirrors a busy database into Iceberg and into PostgreSQL, and kills the runs at random moments. {@code scripts/crash-test} runs
 * more rounds.
 */
class MirrorCrashIT {
    private static final int ROUNDS = Integer.getInteger("crash.rounds", 2);
    private static final long SEED = Long.getLong("seed", 20240229);
    private static final List<String> JOBS = List.of("lake", "mart");
    /** The tables are not there yet, or the reader has met a commit that alters two of them. */
    private static final Set<String> WORTH_ANOTHER_LOOK = Set.of("42P01", "40P01");

    @TempDir
    Path directory;

    private final Random random = new Random(SEED);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, Long> millisOfLastRun = new HashMap<>();
    private Bin bin;
    private int kills;

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @OnDatabases
    void theMirrorsEqualTheSourceAfterEveryKill(TestDatabase.Kind kind) throws Exception {
        bin = new Bin(directory);
        Path lake = directory.resolve("lake");
        try (TestDatabase source = TestDatabase.create(kind).withLogAccess();
                TestDatabase target = TestDatabase.postgresql()) {
            RandomShop shop = new RandomShop(source, SEED);
            connect("shop", source);
            connect("mart", target);
            create("lake", "--iceberg-namespace", "shop", "--warehouse-dir", lake.toString());
            create("mart", "--target-connection", "mart", "--create-target-table");
            AtomicBoolean ended = new AtomicBoolean();
            Future<Integer> looks = threads.submit(() -> watchBalance(target, ended));
            String catalog = TestSpark.catalogIn(lake);

            for (int round = 0; round < ROUNDS; round++) {
                AtomicBoolean quiet = new AtomicBoolean();
                Future<?> work = threads.submit(() -> {
                    shop.workUntil(quiet::get);
                    return null;
                });
                for (String job : JOBS) {
                    runAndKill(job);
                }
                // This one may commit while the source is busy.
                runAndKill("mart", 60_000);
                quiet.set(true);
                work.get();
                JOBS.forEach(this::runAndVerify);
                List<String> expected = source.query(allRows(shop, "", kind.speaksMySql() ? "CHAR" : "TEXT"));
                assertThat(sorted(target.query(allRows(shop, "", "TEXT")))).isEqualTo(sorted(expected));
                assertThat(sorted(TestSpark.lines(allRows(shop, catalog + ".shop.", "STRING"))))
                        .isEqualTo(sorted(expected));
            }

            ended.set(true);
            System.out.printf(
                    "%s, seed %d: %d rounds, %s, %d kills, %d looks at the balance%n",
                    kind, SEED, ROUNDS, shop, kills, looks.get());
            assertThat(kills).as("kills").isPositive();
            assertThat(looks.get()).as("looks at the balance").isPositive();
            assertThat(bin.transcript()).doesNotContain("\tat ", source.password());
            assertThat(bin.inProcess("resolve").succeeded().err()).contains("No commit has an unknown outcome");
        }
    }

    private void connect(String name, TestDatabase database) {
        bin.inProcess(
                        "connections",
                        "set",
                        name,
                        "--connect",
                        database.url(),
                        "--username",
                        database.user(),
                        "--param",
                        "password=" + database.password())
                .succeeded();
    }

    private void create(String job, String... destination) {
        bin.inProcess(
                        "sqoop",
                        "job",
                        "--create",
                        job,
                        "--",
                        "import-all-tables",
                        "--connection",
                        "shop",
                        "--incremental",
                        "log",
                        List.of(destination))
                .succeeded();
    }

    private void runAndKill(String job) throws Exception {
        runAndKill(job, random.nextLong(millisOfLastRun.getOrDefault(job, 2000L)));
    }

    /** The time counts from the run's first words, since before those it is only starting. */
    private void runAndKill(String job, long millis) throws Exception {
        Bin.Started run = start(job);
        run.process().waitFor(millis, TimeUnit.MILLISECONDS);
        run.process().destroyForcibly();
        Bin.Result result = run.await();
        // A table that is dropped or altered again and again may fail a run.
        assertThat(result.exitCode()).as(result.err()).isIn(0, 1, 128 + 9);
        kills += result.exitCode() > 1 ? 1 : 0;
    }

    private void runAndVerify(String job) {
        Bin.Started run = start(job);
        long began = System.nanoTime();
        run.await().succeeded();
        millisOfLastRun.put(job, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began) + 1);
        bin.inProcess("verify", job).succeeded();
    }

    private Bin.Started start(String job) {
        Bin.Started run = bin.start("sqoop", "job", "--exec", job);
        while (run.process().isAlive() && run.err().toFile().length() == 0) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
        }
        return run;
    }

    /** Returns how often it has seen all the tables. */
    private static int watchBalance(TestDatabase target, AtomicBoolean ended) throws Exception {
        int looks = 0;
        try (Connection connection = target.connect();
                Statement statement = connection.createStatement()) {
            while (!ended.get()) {
                try (ResultSet sum = statement.executeQuery(RandomShop.balance())) {
                    sum.next();
                    assertThat(sum.getLong(1)).as("the balance in the target").isZero();
                    looks++;
                } catch (SQLException e) {
                    if (!WORTH_ANOTHER_LOOK.contains(e.getSQLState())) {
                        throw e;
                    }
                }
                Thread.sleep(20);
            }
        }
        return looks;
    }

    /** Each row of each table as one text. */
    private static String allRows(RandomShop shop, String prefix, String textType) {
        return IntStream.range(0, RandomShop.TABLES)
                .mapToObj(table -> shop.columns(table).stream()
                        .map(column -> "COALESCE(CAST(" + column + " AS " + textType + "), 'NULL')")
                        .collect(Collectors.joining(
                                ", ",
                                "SELECT CONCAT_WS(' ', '" + RandomShop.name(table) + "', ",
                                ") FROM " + prefix + RandomShop.name(table))))
                .collect(Collectors.joining(" UNION ALL "));
    }

    private static List<String> sorted(List<String> lines) {
        return lines.stream().sorted().toList();
    }
}
