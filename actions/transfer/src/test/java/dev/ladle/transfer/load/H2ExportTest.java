package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class H2ExportTest extends ExportBehaviourTest {
    @Test
    void takesShortRecordsButNotALoneOne() {
        String table = table("id int, name varchar(9), added int");
        assertThatThrownBy(() -> exports.run(table, "1,wren")).hasMessageContaining("data:1: the only record");
        exports.run(table, "1,wren", "2,coot");
        assertThat(exports.rows(table)).containsExactly("1|wren|NULL", "2|coot|NULL");
    }

    @ParameterizedTest
    @CsvSource({
        "dt=1/delta_0000002_0000002_0000/000000_0, ACID",
        "base_0000005_v0000012/000000_0, ACID",
        "_delta_log/00000000000000000000.json, Delta Lake",
        ".hoodie/hoodie.properties, Hudi",
        "metadata/v1.metadata.json, Iceberg"
    })
    void refusesATableWhoseFilesKeepOldRows(String file, String name, @TempDir Path directory) throws IOException {
        Files.createDirectories(directory.resolve(file).getParent());
        Files.writeString(directory.resolve(file), "1\n");
        TestExport plan = new TestExport(
                exports.connection(), TargetTable.ofTable(table("id int")), Location.of(directory), Exports.CSV, false);

        assertThatThrownBy(() -> exports.run(plan)).hasMessageContaining(name);
    }

    @Override
    ConnectionOptions start() {
        return ConnectionOptions.of("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    }

    @Override
    void stop() {
        exports.execute("SHUTDOWN");
    }

    @Test
    void refusesWhatTheDatabaseWouldChange() {
        assertRefused("""
                numeric(6,2) | 1.005 | without rounding
                decfloat(3) | 1.005 | 3 digits
                timestamp(3) | 2024-01-01 00:00:00.1234 | 3 digits after the point
                binary(4) | 00 ff | exactly 4
                date | infinity | no value of the type DATE
                """);
    }
}
