package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.work.TestSite;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

class RoundingTest {
    private static final List<String> RECORDS = List.of(
            "1,33.333333333333336,2024-02-29 23:59:59.678,2024-02-29 13:14:15.123456789,13:14:15.678,1.23456",
            "2,-0.005,1969-12-31 23:59:59.5,1969-12-31 23:59:59.999999999,13:14:15.123456789,-2.718",
            "3,1.0E-5,2024-02-29 13:14:15,2024-02-29 13:14:15.0000004,00:00:00.004,7");

    @TempDir
    Path directory;

    @OnDatabases
    void storesWhatTheDatabaseWouldHaveStored(TestDatabase.Kind kind) {
        String columns = kind == TestDatabase.Kind.POSTGRESQL
                ? "a timestamp(0), b timestamp, c time(2), f real"
                : "a datetime, b datetime(6), c time(2), f double(7,2)";
        try (TestDatabase database = TestDatabase.create(kind)) {
            Exports exports = new Exports(new TestSite(directory), Fixtures.options(database));
            for (String table : List.of("loaded", "inserted")) {
                exports.execute("CREATE TABLE " + table + " (id int PRIMARY KEY, d decimal(10,2), " + columns + ")");
            }
            RECORDS.forEach(
                    record -> exports.execute("INSERT INTO inserted VALUES ('" + record.replace(",", "','") + "')"));
            String[] lines = RECORDS.toArray(String[]::new);

            assertThatThrownBy(() -> exports.run("loaded", lines))
                    .hasMessageContainingAll("data:1, column d", "--sqoop-types", "ladle.types=sqoop");
            for (TargetTable target : List.of(TargetTable.ofTable("loaded"), Exports.updating("loaded", true, "id"))) {
                exports.run(exports.plan(target, lines).withRounding(true));
                assertThat(exports.rows("loaded")).isEqualTo(exports.rows("inserted"));
            }
            assertThat(exports.rows("loaded").get(0)).startsWith("1|33.33|");
        }
    }

    @OnDatabases
    void stillRefusesWhatIsNoMatterOfRounding(TestDatabase.Kind kind) {
        try (TestDatabase database = TestDatabase.create(kind)) {
            Exports exports = new Exports(new TestSite(directory), Fixtures.options(database));
            exports.execute("CREATE TABLE t (d decimal(4,2), s varchar(2), n int)");
            for (String line : List.of("99.995,a,1", "1,abc,1", "1,a,1.5")) {
                assertThatThrownBy(() -> exports.run(
                                exports.plan(TargetTable.ofTable("t"), line).withRounding(true)))
                        .hasMessageContaining("data:1, column")
                        .hasMessageNotContaining("--sqoop-types");
            }
        }
    }

    @OnDatabases(with = {"", ", PRIMARY KEY (d, at)"})
    void refusesAKeyThatOnlyTheDatabaseCouldRound(TestDatabase.Kind kind, String index) {
        try (TestDatabase database = TestDatabase.create(kind)) {
            Exports exports = new Exports(new TestSite(directory), Fixtures.options(database));
            String time = kind.speaksMySql() ? "datetime" : "timestamp(0)";
            exports.execute("CREATE TABLE t (d decimal(4,2), at " + time + ", v int" + index + ")");
            TargetTable target = Exports.updating("t", true, "d", "at");

            assertThatThrownBy(() -> exports.run(
                            exports.plan(target, "1,2020-01-01 10:00:00.4,1").withRounding(true)))
                    .hasMessageContainingAll("data:1, column at", "key")
                    .hasMessageNotContaining("add --sqoop-types");
            for (String line : List.of("1.004,2020-01-01 10:00:00,1", "1.004,2020-01-01 10:00:00,2")) {
                exports.run(exports.plan(target, line).withRounding(true));
            }
            assertThat(exports.rows("t")).containsExactly("1.00|2020-01-01 10:00:00.0|2");
        }
    }
}
