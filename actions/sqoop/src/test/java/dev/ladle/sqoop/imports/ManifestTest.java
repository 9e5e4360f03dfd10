package dev.ladle.sqoop.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.commit.LeaseTimings;
import dev.ladle.transfer.directory.ManifestCheckedInputFiles;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.ManifestCheckOptions;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a directory's record lists after a rerun. */
class ManifestTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aRerunThatReadsALostBatchAgainMakesTheDirectoryWhole(int lostFiles, @TempDir Path directory) throws Exception {
        try (Rig rig = new Rig(TestDatabase.h2(), directory).sql("CREATE TABLE t (id INT PRIMARY KEY)")) {
            Pull pull = rig.pull().append("id").mappers(2);
            for (int day = 0; day < 3; day++) {
                rig.sql("INSERT INTO t VALUES (%d), (%d)".formatted(2 * day + 1, 2 * day + 2));
                pull.run(Rig.step("day" + day));
            }
            for (int lost = 0; lost < lostFiles; lost++) {
                rig.storage.delete(rig.out.child("part-m-0000" + (2 + lost)));
            }
            assertThatThrownBy(() -> checkedFiles(rig)).hasMessageContaining("part-m-00002 is missing");

            pull.run(Rig.rerun("day1"));

            assertThat(checkedFiles(rig)).isNotEmpty().allMatch(file -> file.imported() || file.length() == 0);
            assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
        }
    }

    private static List<InputFile> checkedFiles(Rig rig) throws IOException {
        TransferContext site = rig.site(rig.storage);
        CommitLog journal = new CommitLog(
                rig.jobs(), Rig.step("export"), new LeaseTimings(Duration.ofHours(1), rig.patience), site);
        return ManifestCheckedInputFiles.find(rig.out, ManifestCheckOptions.ALL, site, journal)
                .files();
    }
}
