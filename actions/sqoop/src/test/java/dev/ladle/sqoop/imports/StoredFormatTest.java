package dev.ladle.sqoop.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.TestDatabase;
import java.io.InputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The records in this test's resources are what users have on disk. They must never be regenerated. */
@Tag("servers")
class StoredFormatTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"record-1-by-id.json, id", "record-1-by-stamp.json, stamp"})
    void anImportGoesOnFromAVersionOneRecord(String resource, String check) throws Exception {
        try (Rig rig = new Rig(TestDatabase.postgresql(), directory);
                InputStream record = getClass().getResourceAsStream(resource)) {
            rig.sql(
                    "CREATE TABLE t (id INT PRIMARY KEY, stamp TIMESTAMP)",
                    "INSERT INTO t SELECT n, '2020-01-01 10:00:00' FROM generate_series(1, 3) n");
            rig.write(rig.out.child("part-m-00000"), "1,2020-01-01 10:00:00.0\n3,2020-01-01 10:00:00.0\n");
            rig.write(
                    rig.out.child(".ladle-0000000001-51fb024a637990a0.crc").child(".record.json"),
                    new String(record.readAllBytes(), UTF_8));
            rig.pull().append(check).run();
            assertThat(rig.ids()).containsExactly(1L, 2L, 3L);
        }
    }
}
