package dev.ladle.app.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.Bin;
import dev.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFilesIT {
    @Test
    void containersAreNotSentToThisMachinesDisk(@TempDir Path directory) {
        try (TestDatabase database = TestDatabase.postgresql().execute("CREATE TABLE t (id INT)")) {
            Bin bin = OnCluster.bin(directory);
            Path files = directory.resolve("files");
            List<String> table = List.of(
                    "--connect",
                    database.url(),
                    "--username",
                    database.user(),
                    "--password",
                    database.password(),
                    "--table",
                    "t");

            assertThat(bin.sqoop("import", table, "--target-dir", files.toUri())
                            .failed()
                            .err())
                    .contains("containers on YARN do not see", "ladle.runner=local", "ladle.yarn.shared.disk");
            assertThat(files).doesNotExist();
            assertThat(bin.sqoop("export", table, "--export-dir", files.toUri())
                            .failed()
                            .err())
                    .contains("containers on YARN do not see");
        }
    }
}
