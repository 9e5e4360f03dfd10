package dev.ladle.cassandra.connector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.engine.application.Request;
import dev.ladle.engine.run.RunListener;
import dev.ladle.testing.Servers;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Incremental imports, as saved jobs and in workflows. */
@Tag("servers")
class CqlCursorTest extends WithCassandra {
    @Test
    void aFailureLeavesTheCursorAndTheNextRunBringsEveryRow() throws IOException {
        mariadb.execute(
                "CREATE TABLE orders (id INT PRIMARY KEY, shop VARCHAR(9), n INT)",
                "INSERT INTO orders SELECT seq, 'a', 1 FROM seq_1_to_500");
        keyspace.execute("CREATE TABLE orders (shop text, id int, n list<tinyint>, PRIMARY KEY (shop, id))");
        sqoop(
                "job --create orders -- cql-import --table orders --incremental append --check-column id",
                "--cassandra-column-mapping shop,id,n:[n,n]",
                between(mariadb, "orders"));
        assertThat(sqoop("job --exec orders")).contains("Retrieved 500 records.");

        mariadb.execute(
                "INSERT INTO orders SELECT seq, 'a', 2 FROM seq_501_to_600",
                "UPDATE orders SET n = 128 WHERE id = 590");
        refused("job --exec orders")
                .hasMessageContainingAll("(id = 590), column n:", "list<tinyint>", "outside the range -128 to 127");
        mariadb.execute("UPDATE orders SET n = 2, shop = '' WHERE id = 590");
        refused("job --exec orders").hasMessageContainingAll("row shop = '', id = 590", "Key may not be empty");
        mariadb.execute("UPDATE orders SET shop = 'a' WHERE id = 590");
        refused("job --exec orders -- --cassandra-consistency-level TWO").hasMessageContaining("2 required but only 1");
        refused("job --exec orders -- --cassandra-column-mapping shop,id,nope:n")
                .hasMessageContaining("'nope'");
        refused("job --exec orders -- --cassandra-port", closedPort()).hasMessageContaining("connection refused");
        assertThat(sqoop("job --show orders")).contains("Tool: cql-import", "incremental.last.value = 500");

        assertThat(sqoop("job --exec orders")).contains("Retrieved 100 records.");
        assertThat(sqoop("job --exec orders")).contains("Retrieved 0 records.");
        assertThat(keyspace.rows("SELECT n FROM orders WHERE shop = 'a' AND id > 500"))
                .hasSize(100)
                .containsOnly("[2,2]");
        assertThat(keyspace.rows("SELECT count(*) FROM orders")).containsExactly("600");
    }

    @Test
    void aNewRowMayNotTakeThePlaceOfOneThatAnEarlierRunBrought() {
        mariadb.execute(
                "CREATE TABLE visits (id INT PRIMARY KEY, who VARCHAR(9))",
                "INSERT INTO visits VALUES (1, NULL), (2, 'ann')");
        keyspace.execute("CREATE TABLE visits (who text PRIMARY KEY, id int)");
        sqoop(
                "job --create visits -- cql-import --table visits --incremental append --check-column id",
                "--last-value 1",
                between(mariadb, "visits"));
        sqoop("job --exec visits");
        mariadb.execute("INSERT INTO visits VALUES (3, 'bob'), (4, 'ann')");

        refused("job --exec visits").hasMessageContainingAll("(id = 2) and", "(id = 4) would become one row");
        assertThat(keyspace.rows("SELECT who, id FROM visits")).containsExactly("'ann'|2");

        mariadb.execute("UPDATE visits SET who = NULL WHERE id = 4");
        refused("job --exec visits").hasMessageContaining("(id = 4), column who: it is NULL");

        mariadb.execute("UPDATE visits SET who = 'ann' WHERE id = 4");
        sqoop("job --exec visits -- --cassandra-overwrite-duplicates");
        assertThat(keyspace.rows("SELECT who, id FROM visits")).containsExactly("'ann'|4", "'bob'|3");
    }

    @Test
    void aRowThatCommitsLateArrives() throws SQLException {
        mariadb.execute("CREATE TABLE late (id INT PRIMARY KEY)", "INSERT INTO late VALUES (1), (3)");
        keyspace.execute("CREATE TABLE late (id int PRIMARY KEY)");
        sqoop(
                "job --create late -- cql-import --table late --incremental append --check-column id",
                between(mariadb, "late"));

        try (Connection slow = mariadb.connect()) {
            slow.setAutoCommit(false);
            slow.createStatement().execute("INSERT INTO late VALUES (2)");
            sqoop("job --exec late");
            slow.commit();
        }

        assertThat(sqoop("job --exec late")).contains("Retrieved 1 records.");
        assertThat(keyspace.rows("SELECT id FROM late")).containsExactly("1", "2", "3");
    }

    @Test
    void aChangedRowReplacesTheOldOneNullsIncluded() {
        postgresql.execute(
                "CREATE TABLE stock (id INT PRIMARY KEY, note TEXT, changed TIMESTAMPTZ DEFAULT now())",
                "INSERT INTO stock VALUES (1, 'a'), (2, 'b')");
        keyspace.execute("CREATE TABLE stock (id int PRIMARY KEY, note text)");
        sqoop(
                "job --create stock -- cql-import --table stock --columns id,note",
                "--incremental lastmodified --check-column changed",
                between(postgresql, "stock"));
        sqoop("job --exec stock");

        postgresql.execute("UPDATE stock SET note = NULL, changed = now() WHERE id = 2");

        assertThat(sqoop("job --exec stock")).contains("Retrieved 1 records.");
        assertThat(keyspace.rows("SELECT id, note FROM stock")).containsExactly("1|'a'", "2|NULL");
    }

    @Test
    void aWorkflowKeepsItsOwnCursorUntilTheTableIsMadeAnew() throws IOException {
        mariadb.execute("CREATE TABLE events (id INT PRIMARY KEY)", "INSERT INTO events VALUES (1), (2), (3)");
        String create = "CREATE TABLE events (id int PRIMARY KEY)";
        keyspace.execute(create);
        String command = "cql-import --table events --incremental append --check-column id --last-value 1";
        Path application = workflow(command, mariadb, "events");

        ladle.run(application, Map.of());
        keyspace.execute("DELETE FROM events WHERE id = 2");
        mariadb.execute("INSERT INTO events VALUES (4)");
        ladle.run(application, Map.of());
        assertThat(keyspace.rows("SELECT id FROM events")).containsExactly("3", "4");

        keyspace.execute("DROP TABLE events", create);
        ladle.run(application, Map.of());
        assertThat(keyspace.rows("SELECT id FROM events")).containsExactly("2", "3", "4");

        assertThat(sqoop(command, between(mariadb, "events"))).contains("Retrieved 3 records.", "--last-value 4");
    }

    @Test
    void passwordsAreRecordedSealedOrNotAtAll() throws IOException {
        mariadb.execute("CREATE TABLE guarded (id INT PRIMARY KEY)", "INSERT INTO guarded VALUES (1)");
        keyspace.execute("CREATE TABLE guarded (id int PRIMARY KEY)");
        String password = variable("PASSWORD");
        String storePassword = variable("TRUSTSTORE_PASSWORD");
        List<String> command = List.of(
                "cql-import",
                "--verbose",
                "--table",
                "guarded",
                "--cassandra-port",
                variable("TLS_PORT"),
                "--cassandra-username",
                variable("USER"),
                "--cassandra-password",
                password,
                "--cassandra-truststore-location",
                variable("TRUSTSTORE"),
                "--cassandra-truststore-password",
                storePassword);
        List<String> flags = between(mariadb, "guarded");

        sqoop("job --create recorded --", command, flags);
        assertThat(sqoop("job --exec recorded") + sqoop("job --show recorded"))
                .contains("Retrieved 1 records.", "cassandra-password")
                .doesNotContain(password, storePassword);
        assertThat(TestFiles.holding(password, home())).isEmpty();

        sqoop("job -D sqoop.metastore.client.record.password=false --create unrecorded --", command, flags);
        List<String> others =
                List.of("--password", mariadb.password(), "--cassandra-truststore-password", storePassword);
        refused("job --exec unrecorded --", others).hasMessageContaining("no terminal to ask on");
        Path file = Files.writeString(directory.resolve("password"), "\uFEFF" + password + "\r\n");
        assertThat(sqoop("job --exec unrecorded -- --cassandra-password-file", file, others))
                .contains("Retrieved 1 records.");
    }

    @Test
    void aRehearsalWritesToNeitherSide() throws IOException {
        mariadb.execute("CREATE TABLE tried (id INT PRIMARY KEY)", "INSERT INTO tried VALUES (1)");
        keyspace.execute("CREATE TABLE tried (id int PRIMARY KEY)", "INSERT INTO tried (id) VALUES (2)");

        for (String tool : List.of("cql-import", "cql-export")) {
            Request rehearsal = Request.of(workflow(tool + " --table tried", mariadb, "tried"), Map.of())
                    .rehearsedIn(directory.resolve("root"));
            assertThat(ladle.run(rehearsal, RunListener.SILENT).steps())
                    .anyMatch(step -> step.message().orElse("").contains("--live"));
        }

        assertThat(keyspace.rows("SELECT id FROM tried")).containsExactly("2");
        assertThat(mariadb.query("SELECT id FROM tried")).containsExactly("1");
    }

    private Path workflow(String command, TestDatabase database, String table) throws IOException {
        String arguments = Stream.concat(Stream.of(command.split(" ")), between(database, table).stream())
                .collect(Collectors.joining("</arg><arg>", "<arg>", "</arg>"));
        Path application = Files.createTempDirectory(directory, table);
        Files.writeString(application.resolve("workflow.xml"), """
                <workflow-app xmlns="uri:oozie:workflow:1.0" name="w">
                  <start to="import"/>
                  <action name="import">
                    <sqoop xmlns="uri:oozie:sqoop-action:1.0">%s</sqoop>
                    <ok to="end"/><error to="fail"/>
                  </action>
                  <kill name="fail"><message>failed</message></kill>
                  <end name="end"/>
                </workflow-app>""".formatted(arguments));
        return application;
    }

    private static int closedPort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    private static String variable(String name) {
        return Servers.variable("cassandra", "CASSANDRA_" + name);
    }
}
