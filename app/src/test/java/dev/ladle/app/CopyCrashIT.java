package dev.ladle.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills an incremental copy into a table without a key, which would take a row twice. {@code scripts/crash-test} runs more
 * rounds.
 */
class CopyCrashIT {
    private static final int ROUNDS = Integer.getInteger("crash.rounds", 3);
    private static final long SEED = Long.getLong("seed", 20240229);
    private static final int ROWS_PER_ROUND = 20_000;
    private static final String SUMS = "SELECT COUNT(*), COUNT(DISTINCT id), SUM(id) FROM ";

    @TempDir
    Path directory;

    @OnDatabases
    void everyRowLandsOnce(TestDatabase.Kind kind) throws Exception {
        try (TestDatabase source = TestDatabase.postgresql();
                TestDatabase target = TestDatabase.create(kind)) {
            source.execute("CREATE TABLE t (id bigserial, v text)");
            Bin bin = new Bin(directory);
            bin.ladle(
                            "connections",
                            "set",
                            "mart",
                            "--connect",
                            target.url(),
                            "--username",
                            target.user(),
                            "--param",
                            "password=" + target.password())
                    .succeeded();
            String copy = "--table t --split-by id -m 2 --target-connection mart --create-target-table"
                    + " --incremental append --check-column id";
            bin.sqoop("job", "--create", "pull", "--", "import", login(source), List.of(copy.split(" ")))
                    .succeeded();
            Random random = new Random(SEED);
            int killed = 0;
            for (int round = 0; round < ROUNDS; round++) {
                source.execute(
                        "INSERT INTO t (v) SELECT md5(n::text) FROM generate_series(1, " + ROWS_PER_ROUND + ") n");
                killed += runAndKill(bin, target, Stage.values()[round % Stage.values().length], random) ? 1 : 0;
                if (round % 2 == 1) {
                    // Otherwise the next run settles the commit.
                    for (String line : bin.ladle("resolve")
                            .succeeded()
                            .out()
                            .lines()
                            .skip(1)
                            .toList()) {
                        bin.ladle("resolve", line.split(" ", 2)[0], "--", "--connection", "mart")
                                .succeeded();
                    }
                }
            }
            bin.sqoop("job", "--exec", "pull").succeeded();

            System.out.printf(
                    "%s, seed %d: %d rounds, %d kills, %d commits finished and %d discarded by recovery%n",
                    kind, SEED, ROUNDS, killed, count(bin, "Finished the"), count(bin, "Discarded the"));
            assertThat(killed).as("kills").isPositive();
            assertThat(target.query(SUMS + "t")).isEqualTo(source.query(SUMS + "t"));
            assertThat(bin.ladle("resolve").succeeded().err()).contains("No commit has an unknown outcome");
        }
    }

    /** Most of a run is the JVM's start, so the kill comes a random time after the target shows that a stage is reached. */
    private static boolean runAndKill(Bin bin, TestDatabase target, Stage stage, Random random) throws Exception {
        try (Connection watcher = target.connect()) {
            String query = stage.query(target.kind().speaksMySql());
            String before = answer(watcher, query);
            Bin.Started run = bin.start("sqoop", "job", "--exec", "pull");
            while (run.process().isAlive() && answer(watcher, query).equals(before)) {
                Thread.sleep(2);
            }
            Thread.sleep(random.nextInt(stage.longestDelayMillis));
            run.process().destroyForcibly();
            Bin.Result result = run.await();
            assertThat(result.exitCode()).as(result.err()).isIn(0, 128 + 9);
            return result.exitCode() != 0;
        }
    }

    /** A table that is missing counts as empty. */
    private static String answer(Connection connection, String query) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query);
                ResultSet result = statement.executeQuery()) {
            return result.next() ? result.getString(1) : "0";
        } catch (SQLException e) {
            if (List.of("42P01", "42S02").contains(e.getSQLState())) {
                return "0";
            }
            throw e;
        }
    }

    private static List<String> login(TestDatabase database) {
        return List.of("--connect", database.url(), "--username", database.user(), "--password", database.password());
    }

    private static long count(Bin bin, String words) {
        return bin.transcript().lines().filter(line -> line.contains(words)).count();
    }

    private enum Stage {
        LOADING(100),
        COMMITTED(2),
        /** From the start of the load, over the storing of the intent, to the end. */
        ANY(1500);

        private final int longestDelayMillis;

        Stage(int longestDelayMillis) {
            this.longestDelayMillis = longestDelayMillis;
        }

        /** A query whose answer changes when the stage is reached. */
        String query(boolean mySql) {
            if (this == COMMITTED) {
                return "SELECT COUNT(*) FROM t";
            }
            return mySql
                    ? "SELECT COUNT(*) FROM information_schema.processlist WHERE db = DATABASE()"
                            + " AND (info LIKE 'LOAD DATA%' OR info LIKE 'INSERT%')"
                    : "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'COPY%'";
        }
    }
}
