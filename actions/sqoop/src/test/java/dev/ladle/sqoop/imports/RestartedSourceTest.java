package dev.ladle.sqoop.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestDatabase.Kind;
import dev.ladle.transfer.cursor.UncertainDeliveryPolicy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sources whose integer keys are given out again, beside those that only delete or change their rows. */
class RestartedSourceTest {
    private Rig rig;
    private Pull pull;

    @BeforeEach
    void hundredRows(@TempDir Path directory) throws IOException {
        rig = new Rig(TestDatabase.create(Kind.H2), directory)
                .sql("CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9), amount INT, status VARCHAR(9))");
        fill(1, 100, "old");
        pull = rig.pull().append("id");
        pull.run();
    }

    @AfterEach
    void close() throws Exception {
        rig.close();
    }

    private void fill(int first, int last, String name) {
        rig.sql("INSERT INTO t SELECT x, '%s' || x, x * %d, 'open' FROM SYSTEM_RANGE(%d, %d)"
                .formatted(name, (int) name.charAt(0), first, last));
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "0, 50", "0, 150", "80, 85", "60, 120"})
    void newRowsUnderOldKeysStopTheJobUntilItsCursorIsSet(int kept, int highest) throws Exception {
        rig.sql("DELETE FROM t WHERE id > " + kept);
        fill(kept + 1, highest, "new");

        assertThatThrownBy(pull::run).hasMessageContainingAll("started over", "ladle cursors set job/pull");

        rig.jobs().cursors().set(Pull.JOB, Integer.toString(kept));
        assertThat(pull.run().rows()).isEqualTo(highest - kept);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 80})
    void keysThatWereSeenDeletedAndComeBackStopTheJob(int kept) throws Exception {
        rig.sql("DELETE FROM t WHERE id > " + kept);
        pull.run();
        fill(kept + 1, kept + 1, "new");

        assertThatThrownBy(pull::run).hasMessageContaining("are in use again");

        rig.inDoubt(UncertainDeliveryPolicy.SKIP);
        pull.run();
        rig.inDoubt(UncertainDeliveryPolicy.STOP);
        assertThat(pull.run().rows()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM t WHERE id < 90",
                "DELETE FROM t",
                "DELETE FROM t WHERE id > 95",
                "UPDATE t SET status = 'paid'",
                "UPDATE t SET amount = amount + 1, status = 'paid'",
                "DELETE FROM t WHERE id = 100; UPDATE t SET status = 'paid'"
            })
    void purgesAndUpdatesAreOrdinary(String change) throws Exception {
        rig.sql(change.split("; "));
        assertThat(pull.run().rows()).isZero();

        fill(101, 102, "new");

        assertThat(pull.run().rows()).isEqualTo(2);
    }

    @Test
    void keysThatLieFarApartAreSampledToo() throws Exception {
        String load = "INSERT INTO t SELECT 1000 + 50 * x, '%s' || x, x * %d, 'open' FROM SYSTEM_RANGE(1, %d)";
        rig.sql(load.formatted("old", 2, 40));
        pull.run();

        rig.sql("DELETE FROM t WHERE id > 1000", load.formatted("new", 3, 50));

        assertThatThrownBy(pull::run).hasMessageContaining("started over");
    }

    @OnDatabases(h2 = true)
    void aPlainTableThatIsTruncatedAndFilledPastTheCursorStopsTheJob(Kind kind) throws Exception {
        try (Rig other = new Rig(TestDatabase.create(kind), rig.root.child("other"), rig.storage)) {
            other.sql("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9))", rows(100, "'old'"));
            other.pull().append("id").run();

            other.sql("TRUNCATE TABLE t", rows(150, "'new'"));

            assertThatThrownBy(other.pull().append("id")::run).hasMessageContaining("started over");
        }
    }

    @Test
    @Tag("servers")
    void onPostgresAnUpdateOfAllOfAPlainTableIsToldFromThat() throws Exception {
        try (Rig other = new Rig(TestDatabase.postgresql(), rig.root.child("other"), rig.storage)) {
            other.sql("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9))", rows(100, "'old'"));
            Pull job = other.pull().user(other.reader()).append("id");
            job.run();

            other.sql("UPDATE t SET v = 'new'");

            assertThat(job.run().rows()).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({"2020-01-01, true", "2020-01-02, false"})
    void keysThatStartOverUnderADateStopTheJobOnlyIfTheirRowsWouldBeMissed(String day, boolean stops) throws Exception {
        try (Rig other = new Rig(TestDatabase.h2(), rig.root.child("other"), rig.storage)) {
            other.sql("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9), d DATE)", rows(100, "'old', '2020-01-01'"));
            Pull job = other.pull().append("d");
            job.run();

            other.sql("TRUNCATE TABLE t", rows(50, "'new', '" + day + "'"));

            if (stops) {
                assertThatThrownBy(job::run).hasMessageContaining("started over");
            } else {
                assertThat(job.run().rows()).isEqualTo(50);
                other.sql("INSERT INTO t VALUES (51, 'late', '" + day + "')");
                assertThat(job.run().rows()).isEqualTo(1);
            }
        }
    }

    private static String rows(int count, String values) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(id -> "(" + id + ", " + values + ")")
                .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", ""));
    }
}
