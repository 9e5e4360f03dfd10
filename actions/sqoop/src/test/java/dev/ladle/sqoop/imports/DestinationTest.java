package dev.ladle.sqoop.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestHadoop;
import dev.ladle.testing.destinations.Faults;
import dev.ladle.testing.destinations.SameThreadRunner;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.directory.ImportTargetDirectory;
import dev.ladle.transfer.directory.ImportTargetDirectory.Mode;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.SchemeRoutingFileStorage;
import dev.ladle.transfer.verify.TransferVerificationResult;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DestinationTest {
    private static final String RECORDS = ".ladle-0000000001-plain.crc";

    private Rig rig;

    @BeforeEach
    void threeRows(@TempDir Path directory) {
        rig = new Rig(TestDatabase.h2(), directory)
                .sql(
                        "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9))",
                        "INSERT INTO t VALUES (1,'a'),(2,'b'),(3,'c')");
    }

    @AfterEach
    void close() throws Exception {
        rig.close();
    }

    @Test
    void aNewDirectoryGetsItsParentsAndASuccessMarker() throws Exception {
        Location deep = rig.root.child("a").child("b").child("c");
        TransferResult result = rig.pull().into(deep).run();
        assertThat(result).isEqualTo(new TransferResult(3, Optional.empty(), Map.of("BYTES", 12L, "FILES", 1L)));
        assertThat(rig.names(deep)).containsExactly(RECORDS, "_SUCCESS", "part-m-00000");
        assertThat(rig.names(deep.parent())).containsExactly("c");
    }

    @Test
    void anImportOfNothingLeavesOneEmptyFile() throws Exception {
        rig.pull().where("id < 0").mappers(4).run();
        assertThat(rig.names(rig.out)).containsExactly(RECORDS, "_SUCCESS", "part-m-00000");
    }

    @Test
    void aDirectoryThatExistsIsRefusedAndLeftAlone() throws Exception {
        rig.write(rig.out.child("part-m-00000"), "kept\n");
        assertThatThrownBy(rig.pull()::run).hasMessageContaining(rig.out + " already exists");
        assertThat(rig.lines()).containsExactly("kept");
        assertThat(rig.names(rig.root)).containsExactly("out");
    }

    @Test
    void aFileIsNotAppendedTo() throws Exception {
        rig.write(rig.out, "kept\n");
        assertThatThrownBy(rig.pull().mode(Mode.APPEND)::run).hasMessageContaining("is a file");
        assertThat(rig.jobs().commits().pendingCleanup()).isEmpty();
    }

    @Test
    void appendedFilesAreNumberedAfterAllThatAreOrWereThere() throws Exception {
        rig.write(rig.out.child("part-m-00007"), "0,z\n");
        rig.pull().mode(Mode.APPEND).basename("birds").run();
        rig.storage.delete(rig.out.child("birds-m-00008"));
        rig.pull().mode(Mode.APPEND).run();
        assertThat(rig.names(rig.out)).containsExactly(".ladle-0000000002-plain.crc", "part-m-00007", "part-m-00009");
    }

    @Test
    void oldDataOutlivesAFailedReplacement() throws Exception {
        rig.pull().run();
        Pull failing = rig.pull()
                .query("SELECT id, 1 / (id - 3) AS x FROM t WHERE $CONDITIONS")
                .splitBy("id", 3)
                .mode(Mode.REPLACE);
        assertThatThrownBy(failing::run).isInstanceOf(TransferException.class);
        assertThat(rig.lines()).containsExactly("1,a", "2,b", "3,c");
        assertThat(rig.names(rig.root)).containsExactly("out");

        rig.pull().where("id = 2").mode(Mode.REPLACE).run();
        assertThat(rig.lines()).containsExactly("2,b");
    }

    @Test
    void neitherTheRootNorAHiddenBasenameIsAccepted() {
        assertThatThrownBy(() -> ImportTargetDirectory.of(new Location("hdfs://host:8020/"), Mode.REPLACE))
                .hasMessageContaining("root of its file system");
        assertThatThrownBy(rig.pull().basename("_x")::run).hasMessageContaining("mapreduce.output.basename");
    }

    @Test
    void theWorkingDirectoryIsNotReplaced() throws Exception {
        rig.write(rig.out.child("work").child("notes"), "kept\n");
        rig.workingDirectory = rig.out.child("work").toPath();
        assertThatThrownBy(rig.pull().mode(Mode.REPLACE)::run).hasMessageContaining("holds the working directory");
        assertThat(rig.lines()).containsExactly("kept");
    }

    @Test
    void aCountThatDiffersPublishesNothing() throws Exception {
        assertThatThrownBy(rig.pull().mappers(2).validateWithin("SELECT 1, 2")::run)
                .hasMessageContaining("the source has 3 rows, but 2 were read");
        assertThat(rig.names(rig.root)).isEmpty();
        assertThat(rig.pull().mappers(2).validateWithin("SELECT 1, 3").run().rows())
                .isEqualTo(3);
    }

    @Test
    void repeatedAttemptsAtAPartAddNoRows() throws Exception {

        Pull pull = rig.pull().append("id").mode(Mode.MERGE).mappers(2).workers(SameThreadRunner::repeating);
        pull.run();
        rig.sql("INSERT INTO t VALUES (4, 'd')");
        pull.run();
        assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 4L);
        assertThat(rig.names(rig.out))
                .containsExactly(".ladle-0000000002-51fb024a637990a0.crc", "_SUCCESS", "part-r-00000");
    }

    @Test
    void aMergeKeyThatIsNotImportedIsRefusedOnTheFirstRun() {
        assertThatThrownBy(rig.pull().columns("v").append("id").mode(Mode.MERGE)::run)
                .hasMessageContaining("--merge-key id is not among the imported columns");
    }

    @Test
    void aColumnThatTextCannotCarryStopsTheRunAndTheCursor() throws Exception {
        rig.pull().append("id").run();
        rig.sql("ALTER TABLE t ADD w INT", "INSERT INTO t VALUES (4, 'd', 0)");
        assertThatThrownBy(rig.pull().append("id")::run).hasMessageContaining("is new");
        assertThat(rig.lastValue()).contains("3");
        rig.pull().append("id").columns("id", "v").run();
        assertThat(rig.lines()).containsExactly("1,a", "2,b", "3,c", "4,d");
    }

    @Test
    void aNullableColumnIsCarriedInAvroWithTheRowsThatTheSourceHasPurged() throws Exception {
        Pull pull = rig.pull()
                .append("id")
                .format(FormatOptions.defaults(ZoneOffset.UTC).withFormat(FormatOptions.AVRO));
        pull.run();
        rig.sql("DELETE FROM t", "ALTER TABLE t ADD w INT", "INSERT INTO t VALUES (4, 'd', 0)");
        pull.run();
        TransferVerificationResult verification = pull.verify();
        assertThat(verification.destinationRows()).isEqualTo(4);
        assertThat(verification.faultless()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"{\"version\":3}|written by a newer Ladle", "{\"version\":1,\"rows|is damaged", "{}|is damaged"})
    void aHiddenRecordThatCannotBeReadStopsTheRun(String text, String message) throws Exception {
        rig.pull().append("id").inline().run();
        Location record = rig.storage.list(rig.out).get(0).location();
        rig.write(record.child(".record.json"), text);
        assertThatThrownBy(rig.pull().append("id").inline()::run).hasMessageContainingAll(record.text(), message);
        assertThat(rig.ids()).containsExactly(1L, 2L, 3L);
    }

    @Test
    @Tag("servers")
    void hdfsServesEveryKindOfCommitAndItsRecovery() throws Exception {
        Configuration cluster = TestHadoop.configuration();
        Location root = new Location(TestHadoop.newDirectory().toString());
        try (Rig hdfs = new Rig(TestDatabase.h2(), root, new SchemeRoutingFileStorage(() -> cluster))) {
            hdfs.sql("CREATE TABLE t (id INT PRIMARY KEY)");
            int id = 0;
            for (Mode mode : List.of(Mode.CREATE, Mode.APPEND, Mode.MERGE, Mode.REPLACE)) {
                hdfs.sql("INSERT INTO t VALUES (" + ++id + ")");
                Pull pull = (mode == Mode.REPLACE ? hdfs.pull() : hdfs.pull().append("id")).mode(mode);
                Faults crash = Faults.crashAt("rename.*(/new|/new/part-m-\\d+), ");
                assertThatThrownBy(
                                () -> pull.run(CommitLog.commandOrigin(), crash.around(hdfs.storage), hdfs.metastore))
                        .hasMessageContaining("injected");
                pull.run();
                assertThat(hdfs.ids()).hasSize(id).doesNotHaveDuplicates();
                assertThat(hdfs.names(root)).containsExactly("out");
            }
        }
    }
}
