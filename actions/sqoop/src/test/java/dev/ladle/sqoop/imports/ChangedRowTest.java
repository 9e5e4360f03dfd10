package dev.ladle.sqoop.imports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestDatabase.Kind;
import dev.ladle.transfer.directory.ImportTargetDirectory.Mode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Check values that mislead: those that stay when their row changes, and those that lie ahead of the clock. */
class ChangedRowTest {
    @TempDir
    Path directory;

    private Rig rig(Kind kind) {
        return new Rig(TestDatabase.create(kind), directory)
                .sql("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9), d DATE)");
    }

    private static List<String> values(Rig rig) throws Exception {
        return rig.lines().stream().map(line -> line.split(",")[1]).toList();
    }

    @OnDatabases
    void aRowThatChangesBackOnTheSameDayIsMergedAgain(Kind kind) throws Exception {
        try (Rig rig = rig(kind).sql("INSERT INTO t VALUES (1, '', '2020-01-01')")) {
            for (String value : List.of("open", "closed", "open")) {
                rig.sql("UPDATE t SET v = '" + value + "'");
                rig.pull().lastModified("d", Mode.MERGE).run();
                assertThat(values(rig)).containsExactly(value);
            }
        }
    }

    @OnDatabases
    void aQuerysRowThatChangesOnTheSameDayIsMerged(Kind kind) throws Exception {
        try (Rig rig = rig(kind).sql("INSERT INTO t VALUES (1, 'open', '2020-01-01')")) {
            Pull pull = rig.pull().query("SELECT * FROM t WHERE $CONDITIONS").lastModified("d", Mode.MERGE);
            pull.run();
            rig.sql("UPDATE t SET v = 'closed'");
            pull.run();

            assertThat(values(rig)).containsExactly("closed");
            assertThat(pull.run().rows()).isZero();
        }
    }

    @OnDatabases
    void aDayWithMoreRowsThanARunComparesIsMergedAgainWhileItFills(Kind kind) throws Exception {
        try (Rig rig = rig(kind)) {
            rig.compareOnly(4);
            for (int id = 1; id <= 5; id++) {
                rig.sql("INSERT INTO t VALUES (" + id + ", 'open', CURRENT_DATE)");
            }
            rig.pull().lastModified("d", Mode.MERGE).run();
            rig.sql("UPDATE t SET v = 'closed', d = CURRENT_DATE");
            rig.pull().lastModified("d", Mode.MERGE).run();

            assertThat(values(rig)).hasSize(5).containsOnly("closed");
        }
    }

    @OnDatabases
    void aRowDatedInTheFutureHidesNoLaterRow(Kind kind) throws Exception {
        try (Rig rig = rig(kind).sql("INSERT INTO t VALUES (1, '', '2999-01-01'), (2, '', '2020-01-01')")) {
            for (int id = 3; id <= 5; id++) {
                rig.pull().append("d").run();
                rig.sql("INSERT INTO t VALUES (" + id + ", '', '2020-0" + id + "-01')");
            }
            assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 4L);
        }
    }
}
