package dev.ladle.sqoop.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.metastore.jobs.SavedJobName;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.storage.Location;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Imports after their job or their directory has been deleted, made again or moved. */
class FreshStartTest {
    private Rig rig;

    @BeforeEach
    void table(@TempDir Path directory) {
        rig = new Rig(TestDatabase.h2(), directory).sql("CREATE TABLE t (id INT PRIMARY KEY)");
    }

    @AfterEach
    void close() throws Exception {
        rig.close();
    }

    private void add(int... ids) {
        Arrays.stream(ids).forEach(id -> rig.sql("INSERT INTO t VALUES (" + id + ")"));
    }

    private void deleteJob() {
        rig.jobs().delete(new SavedJobName("", "pull"));
    }

    @Test
    void aWorkflowsCursorFollowsItsDirectoryUnderAnyName() throws Exception {
        add(1, 3);
        rig.pull().append("id").inline().run();
        Location link = rig.root.child("link");
        Files.createSymbolicLink(link.toPath(), rig.out.toPath());
        add(2);
        rig.pull().append("id").inline().into(link).run();
        add(4);
        rig.pull().append("id").inline().run();
        Location moved = rig.root.child("moved");
        rig.storage.rename(rig.out, moved);
        add(5);
        rig.pull().append("id").inline().into(moved).run();

        assertThat(rig.ids(moved)).containsExactly(1L, 2L, 3L, 4L, 5L);
    }

    @Test
    void aJobMadeAgainAtItsLastValueStillExpectsItsLateRows() throws Exception {
        add(1, 3);
        String shown = rig.pull().append("id").run().lastValue().orElseThrow();
        deleteJob();
        add(2, 4);
        rig.pull().append("id").from(shown).run();
        assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 4L);

        deleteJob();
        assertThatThrownBy(rig.pull().append("id").from("3")::run).hasMessageContaining("up to the last value 4");
    }

    @ParameterizedTest
    @CsvSource({"directory, job", "directory, override", "directory, cursor", "file, job", "file, cursor"})
    void aWindowIsNotReadAgainIntoADirectoryThatWasRebuilt(String deleted, String reset) throws Exception {
        add(1, 2);
        rig.pull().append("id").run(Rig.step("monday"));
        rig.storage.delete(deleted.equals("file") ? rig.out.child("part-m-00000") : rig.out);
        add(3);
        Pull rebuild = rig.pull().append("id");
        switch (reset) {
            case "job" -> deleteJob();
            case "cursor" -> rig.jobs().cursors().set(Pull.JOB, "0");
            default -> rebuild.overriding("0");
        }
        rebuild.run();
        rig.pull().append("id").run(Rig.rerun("monday"));

        assertThat(rig.ids()).containsExactly(1L, 2L, 3L);
    }

    @Test
    void aPurgeLeavesJobsAsTheyWere() throws Exception {
        rig.metastore.update(
                session -> session.execute("RUNSCRIPT FROM 'classpath:/dev/ladle/metastore/migrations/V1__runs.sql'"));
        for (int id = 1; id <= 3; id++) {
            add(id);
            rig.pull().append("id").run();
            rig.jobs().purge(Instant.now().plusSeconds(60));
        }
        assertThat(rig.ids()).containsExactly(1L, 2L, 3L);
        assertThat(rig.messages).noneMatch(message -> message.contains("restored from a backup"));
    }

    /** As when import-all-tables fails at a later table, and the workflow's error path cleans up. */
    @Test
    void aFailedActionImportsAgainWhatWasDeletedBeforeItsRetry() throws Exception {
        add(1);
        rig.pull().run(Rig.step("monday"));
        rig.wipe();
        rig.pull().run(Rig.step("monday"));

        assertThat(rig.ids()).containsExactly(1L);
    }

    @Test
    void aBatchIsMissedAlsoIfTheRunThatWipedItInAnotherNodeFoundNoRows() throws Exception {
        add(1);
        Pull pull = rig.pull().append("id");
        pull.run(Rig.step("monday"));
        assertThat(pull.outputIntact(Rig.step("monday")))
                .as("when Monday stops")
                .isTrue();
        rig.wipe();
        pull.run(Rig.step("tuesday"));

        assertThat(pull.outputIntact(Rig.step("monday"))).isFalse();
        assertThatThrownBy(() -> pull.outputIntact(Rig.rerun("monday")))
                .as("if it has gone on since, unseen")
                .hasMessageContaining("no import deleted them");
    }
}
