package dev.ladle.sqoop.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.Eventually;
import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestDatabase.Kind;
import dev.ladle.transfer.directory.ImportTargetDirectory;
import dev.ladle.transfer.directory.ImportTargetDirectory.Mode;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.sqlsource.IncrementalOptions;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that become visible after their check value has been passed, on any database. */
class LateRowTest {
    @TempDir
    Path directory;

    private Rig rig(Kind kind, String columns) {
        String spelled = kind.speaksMySql() ? columns.replace(" TIMESTAMP", " DATETIME") : columns;
        return new Rig(TestDatabase.create(kind), directory).sql("CREATE TABLE t (" + spelled + ")");
    }

    @OnDatabases(h2 = true)
    void aLowerKeyThatCommitsLateArrivesOnce(Kind kind) throws Exception {
        try (Rig rig = rig(kind, "id INT PRIMARY KEY");
                Connection slow = rig.open("INSERT INTO t VALUES (1), (9)")) {
            Pull pull = rig.pull().append("id").mappers(2);
            rig.sql("INSERT INTO t VALUES (8), (10)");
            pull.run();
            pull.run();
            assertThat(rig.ids()).containsExactly(8L, 10L);
            slow.commit();
            pull.run();
            pull.run();
            assertThat(rig.ids()).containsExactly(1L, 8L, 9L, 10L);
        }
    }

    @OnDatabases(
            h2 = true,
            with = {"APPEND", "MERGE"})
    void anEarlierStampThatCommitsLateArrivesOnce(Kind kind, Mode mode) throws Exception {
        try (Rig rig = rig(kind, "id INT PRIMARY KEY, stamp TIMESTAMP(6) DEFAULT LOCALTIMESTAMP(6)");
                Connection slow = rig.open("INSERT INTO t (id) VALUES (1)")) {
            Pull pull = rig.pull().lastModified("stamp", mode);
            rig.sql("INSERT INTO t (id) VALUES (2), (3)");
            pull.run();
            assertThat(rig.ids()).containsExactly(2L, 3L);
            slow.commit();
            rig.sql("INSERT INTO t (id) VALUES (4)");
            assertThat(pull.run().rows()).isEqualTo(2);
            assertThat(pull.run().count(TransferResult.FILES)).isZero();
            assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 4L);
        }
    }

    @OnDatabases
    void aTransactionThatOutlastsTheOverlapNeedsNoPrivilege(Kind kind) throws Exception {
        try (Rig rig = rig(kind, "id INT PRIMARY KEY, stamp TIMESTAMP(6) DEFAULT LOCALTIMESTAMP(6)");
                Connection slow = rig.open("INSERT INTO t (id) VALUES (1)")) {
            rig.compareOnly(100);
            String oneSecondOn = "SELECT COUNT(*) FROM t WHERE stamp + INTERVAL '1' SECOND < LOCALTIMESTAMP(6)";
            rig.sql("INSERT INTO t (id) VALUES (2)");
            Eventually.holds(
                    "a second has passed", () -> rig.database.query(oneSecondOn).equals(List.of("1")));
            Pull pull = rig.pull().user(rig.reader()).lastModified("stamp", Mode.APPEND);
            pull.run();
            slow.commit();
            pull.run();
            assertThat(rig.ids()).containsExactly(1L, 2L);
        }
    }

    @OnDatabases(h2 = true)
    void aRowOneSecondBelowTheHighestStampArrives(Kind kind) throws Exception {
        try (Rig rig = rig(kind, "id INT, stamp TIMESTAMP")) {
            rig.sql("INSERT INTO t VALUES (1, '2020-01-01 10:00:00')");
            rig.pull().append("stamp").run();
            rig.sql("INSERT INTO t VALUES (2, '2020-01-01 09:59:59')");
            assertThat(rig.pull().append("stamp").run().lastValue()).contains("2020-01-01 10:00:00.0");
            assertThat(rig.ids()).containsExactly(1L, 2L);
        }
    }

    @OnDatabases(h2 = true)
    void rowsAddedLaterTheSameDayLandOnceEvenIfTheyAreEqual(Kind kind) throws Exception {
        try (Rig rig = rig(kind, "id INT, d DATE")) {
            for (int round = 1; round <= 3; round++) {
                rig.sql("INSERT INTO t VALUES (7, '2020-01-01')");
                rig.pull().append("d").splitBy("id", 2).run();
                assertThat(rig.pull().append("d").run().rows()).isZero();
                assertThat(rig.ids()).hasSize(round);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"id INT PRIMARY KEY", "id INT"})
    void aRowAtTheBoundThatChangesIsNotAppendedAgain(String id) throws Exception {
        try (Rig rig = rig(Kind.H2, id + ", batch INT, v INT").sql("INSERT INTO t VALUES (1, 1, 0)")) {
            rig.pull().append("batch").run();
            rig.sql("UPDATE t SET v = 1");
            rig.pull().append("batch").run();
            rig.sql("INSERT INTO t VALUES (2, 1, 0)");
            rig.pull().append("batch").run();
            assertThat(rig.lines()).containsExactly("1,1,0", "2,1,0");
        }
    }

    @Test
    void aQueryWithAValueThatDiffersInEachRunRepeatsNoRow() throws Exception {
        try (Rig rig = rig(Kind.H2, "id INT, stamp TIMESTAMP").sql("INSERT INTO t VALUES (1, LOCALTIMESTAMP)")) {
            Pull pull = rig.pull()
                    .query("SELECT id, stamp, RAND() AS r FROM t WHERE $CONDITIONS")
                    .lastModified("stamp", Mode.APPEND);
            pull.run();
            pull.run();
            assertThat(rig.ids()).containsExactly(1L);
        }
    }

    @Test
    void aWriterWhoseClockLagsTheDatabasesLosesNoRow() throws Exception {
        try (Rig rig = rig(Kind.H2, "id INT PRIMARY KEY, stamp TIMESTAMP")) {
            for (int id = 1; id <= 3; id++) {
                rig.pull().lastModified("stamp", Mode.APPEND).run();
                rig.sql("INSERT INTO t VALUES (" + id + ", LOCALTIMESTAMP - INTERVAL '9' HOUR)");
            }
            assertThat(rig.ids()).containsExactly(1L, 2L);
        }
    }

    @OnDatabases(postgresql = false)
    void aGapWithAnUncommittedRowOutlivesAnyNumberOfOthers(Kind kind) throws Exception {
        try (Rig rig = rig(kind, "id INT PRIMARY KEY");
                Connection slow = rig.open("INSERT INTO t VALUES (3)")) {
            for (int base : List.of(0, 2000)) {
                rig.sql(IntStream.rangeClosed(1, 1000)
                        .mapToObj(n -> "(" + (base + 2 * n) + ")")
                        .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", "")));
                rig.pull().append("id").run();
            }
            slow.commit();
            rig.pull().append("id").run();
            assertThat(rig.ids()).hasSize(2001).doesNotHaveDuplicates().contains(3L);
        }
    }

    @OnDatabases(postgresql = false)
    void unsignedKeysBeyondALongAreReadOnce(Kind kind) throws Exception {
        try (Rig rig = rig(kind, "id BIGINT UNSIGNED PRIMARY KEY")) {
            for (String id : List.of("0", "9223372036854775807", "18446744073709551614", "5", "18446744073709551615")) {
                rig.sql("INSERT INTO t VALUES (" + id + ")");
                assertThat(rig.pull().append("id").run().rows()).as(id).isEqualTo(1);
            }
            assertThat(rig.lastValue()).contains("18446744073709551615");
        }
    }

    @OnDatabases
    void aCursorOnInstantsIsShownInTheUsersZoneAndTellsTheRepeatedHourApart(Kind kind) throws Exception {
        String type = kind.speaksMySql() ? "TIMESTAMP" : "TIMESTAMPTZ";
        String utc = kind.speaksMySql() ? "" : "+00";
        try (Rig rig =
                new Rig(TestDatabase.create(kind), directory).sql("CREATE TABLE t (id INT, stamp " + type + ")")) {
            Pull pull = rig.pull().append("stamp").format(FormatOptions.defaults(ZoneId.of("America/New_York")));
            if (kind == Kind.MYSQL) {
                pull.url(rig.database.urlInZone("America/New_York"));
            }
            rig.sql(kind.speaksMySql() ? "SET time_zone = '+00:00'" : "SELECT 1");
            rig.sql("INSERT INTO t VALUES (1, '2024-11-03 05:30:00" + utc + "')");
            assertThat(pull.run().lastValue()).contains("2024-11-03 01:30:00.0-04:00");
            rig.sql("INSERT INTO t VALUES (2, '2024-11-03 06:30:00" + utc + "')");
            assertThat(pull.run().lastValue()).contains("2024-11-03 01:30:00.0-05:00");
            assertThat(pull.run().rows()).isZero();
            assertThat(pull.bare()
                            .into(rig.root.child("other"))
                            .from("2024-11-03 01:30:00.0-04:00")
                            .run()
                            .rows())
                    .isEqualTo(1);
        }
    }

    @OnDatabases
    void aBareImportFollowsWritersWhoseClockIsBehindItsOwn(Kind kind) throws Exception {
        try (Rig rig = rig(kind, "id INT, stamp TIMESTAMP")) {
            rig.sql("INSERT INTO t VALUES (1, LOCALTIMESTAMP - INTERVAL '20' HOUR)");
            String lastValue = rig.pull()
                    .lastModified("stamp", ImportTargetDirectory.Mode.APPEND)
                    .bare()
                    .run()
                    .lastValue()
                    .orElseThrow();
            rig.sql("INSERT INTO t VALUES (2, LOCALTIMESTAMP - INTERVAL '19' HOUR)");
            rig.pull()
                    .lastModified("stamp", ImportTargetDirectory.Mode.APPEND)
                    .bare()
                    .from(lastValue)
                    .run();
            assertThat(rig.ids()).containsExactly(1L, 2L);
        }
    }

    @ParameterizedTest
    @EnumSource(IncrementalOptions.Mode.class)
    void aBareImportMissesNoTieOfWritersInAnotherZone(IncrementalOptions.Mode mode) throws Exception {
        try (Rig rig = rig(Kind.H2, "id INT, stamp TIMESTAMP(0)")) {
            String stamp = "DATE_TRUNC(SECOND, LOCALTIMESTAMP) - INTERVAL '5' HOUR";
            Pull pull = incremental(rig, mode, "stamp");
            for (int id = 1; id <= 3; id++) {
                rig.sql("INSERT INTO t VALUES (" + id + ", " + stamp + ")");
                pull.from(pull.run().lastValue().orElseThrow());
            }
            assertThat(rig.ids()).containsExactly(1L, 2L, 3L);
        }
    }

    @ParameterizedTest
    @CsvSource({"APPEND, APPEND", "LAST_MODIFIED, APPEND", "LAST_MODIFIED, MERGE"})
    void aBareImportLeavesOpenADayThatIsNotOverForItsWriters(IncrementalOptions.Mode mode, Mode into) throws Exception {
        try (Rig rig = rig(Kind.H2, "id INT, d DATE")) {
            // The import's session is at least a day ahead of the writers, whatever the time.
            LocalDate day = LocalDate.now(ZoneOffset.ofHours(-11));
            Pull pull = incremental(rig, mode, "d").mode(into).url(rig.database.url() + ";TIME ZONE=+14:00");
            rig.sql("INSERT INTO t VALUES (1, '2020-01-01'), (2, '" + day + "')");
            pull.from(pull.run().lastValue().orElseThrow());
            rig.sql("INSERT INTO t VALUES (3, '" + day + "'), (4, '" + day.plusDays(1) + "')");
            pull.run();
            assertThat(rig.ids()).startsWith(1L, 2L, 3L).doesNotHaveDuplicates();
        }
    }

    private static Pull incremental(Rig rig, IncrementalOptions.Mode mode, String column) {
        Pull pull = rig.pull().bare();
        return mode == IncrementalOptions.Mode.APPEND ? pull.append(column) : pull.lastModified(column, Mode.APPEND);
    }

    @Test
    @Tag("servers")
    void aZonelessCursorKeepsItsWallClockValueInAnyZone() throws Exception {
        try (Rig rig = rig(Kind.POSTGRESQL, "id INT, stamp TIMESTAMP")) {
            rig.sql("INSERT INTO t VALUES (1, '2024-03-10 02:30:00.000001')");
            for (String zone : List.of("America/New_York", "Asia/Kolkata")) {
                Pull pull = rig.pull().append("stamp").format(FormatOptions.defaults(ZoneId.of(zone)));
                assertThat(pull.run().lastValue()).contains("2024-03-10 02:30:00.000001");
            }
            assertThat(rig.ids()).containsExactly(1L);
        }
    }

    @Test
    @Tag("servers")
    void infinityIsRefusedAsALastValue() throws Exception {
        try (Rig rig = rig(Kind.POSTGRESQL, "id INT, stamp TIMESTAMP").sql("INSERT INTO t VALUES (1, 'infinity')")) {
            assertThatThrownBy(rig.pull().append("stamp")::run).hasMessageContaining("holds infinity");
        }
    }
}
