package dev.ladle.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestFiles;
import dev.ladle.testing.TestKeyspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two homes that keep one saved job in Cassandra. */
class SharedJobStoreIT {
    @TempDir
    Path directory;

    @Test
    void aSecondHomeGoesOnWhereTheFirstStoppedOnceItHasTheKey() throws Exception {
        try (TestDatabase database = TestDatabase.postgresql();
                TestKeyspace keyspace = TestKeyspace.create()) {
            database.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)");
            Bin east = join("east", keyspace);
            Bin west = join("west", keyspace);
            String job = "job --create pull -- import --connect %s --username %s --password %s --table t -m 1"
                    + " --incremental append --check-column id --target-dir";
            List<String> create = List.of(job.formatted(database.url(), database.user(), database.password())
                    .split(" "));
            east.sqoop(create, directory.resolve("out")).succeeded();
            east.sqoop("job", "--exec", "pull").succeeded();
            east.ladle("secrets", "rotate", "--job-store").succeeded();
            database.execute("INSERT INTO t VALUES (3)");

            assertThat(west.sqoop("job", "--exec", "pull").failed().err()).contains("job-store.key is missing");
            Files.copy(east.home().resolve("job-store.key"), west.home().resolve("job-store.key"));
            west.sqoop("job", "--exec", "pull").succeeded();

            assertThat(east.ladle("verify", "pull").succeeded().out()).startsWith("3 rows due from the source, 3 in");
            assertThat(east.ladle("backup", "monday.db").succeeded().err()).contains("are not in this backup");
            assertThat(String.join("\n", keyspace.rows("SELECT * FROM ladle_job_store")))
                    .contains("\"lastValue\":\"3\"")
                    .doesNotContain(
                            database.password(),
                            Files.readString(east.home().resolve("job-store.key"))
                                    .strip());
            assertThat(TestFiles.holding(database.password(), directory)).isEmpty();
        }
    }

    private Bin join(String name, TestKeyspace keyspace) throws IOException {
        Bin bin = new Bin(directory.resolve(name));
        Files.writeString(Files.createDirectories(bin.home()).resolve("sqoop-site.xml"), """
                <configuration>
                  <property><name>sqoop.cassandra.host</name><value>%s</value></property>
                  <property><name>sqoop.cassandra.port</name><value>%d</value></property>
                  <property><name>sqoop.cassandra.keyspace</name><value>%s</value></property>
                </configuration>
                """.formatted(
                        TestKeyspace.HOST, TestKeyspace.port(), keyspace.name()));
        return bin;
    }
}
