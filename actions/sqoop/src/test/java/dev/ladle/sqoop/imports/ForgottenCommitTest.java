package dev.ladle.sqoop.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.destinations.Faults;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.directory.ImportTargetDirectory.Mode;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class ForgottenCommitTest {
    @Test
    void anotherImportStopsAtAHalfPublishedCommitThatCannotBeFinished(@TempDir Path directory) throws Exception {
        try (Rig rig = new Rig(TestDatabase.postgresql(), directory)) {
            rig.sql("CREATE TABLE t (id int PRIMARY KEY, v text)", "INSERT INTO t VALUES (1, 'a'), (2, 'a')");
            Pull job = rig.pull().append("id").mappers(2);
            job.run();
            Runnable restore = rig.metastore.backUp();
            rig.sql("INSERT INTO t VALUES (3, 'a'), (4, 'a')");
            Faults crash = Faults.crashAt("rename.*/new/part-m-00003, ");
            assertThatThrownBy(() ->
                            job.run(CommitLog.commandOrigin(), crash.around(rig.storage), crash.around(rig.metastore)))
                    .hasMessageContaining("injected");
            restore.run();
            rig.write(rig.out.child("part-m-00003"), "9,intruder\n");

            assertThatThrownBy(rig.pull().where("id = 1").mode(Mode.APPEND)::run)
                    .hasMessageContaining("is only partly in")
                    .hasMessageContaining("Run that import first");

            assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 9L);
            assertThatThrownBy(job::run).hasMessageContaining("ladle resolve");
        }
    }
}
