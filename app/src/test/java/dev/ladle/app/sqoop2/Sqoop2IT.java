package dev.ladle.app.sqoop2;

import static dev.ladle.app.sqoop2.StockClient.forms;
import static dev.ladle.app.sqoop2.StockClient.messages;
import static dev.ladle.app.sqoop2.StockClient.rowsRead;
import static org.apache.sqoop.model.MJob.Type.EXPORT;
import static org.apache.sqoop.model.MJob.Type.IMPORT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.Bin;
import dev.ladle.app.server.ServerProcess;
import dev.ladle.testing.Eventually;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestFiles;
import java.net.URI;
import java.nio.file.Path;
import org.apache.sqoop.model.MJob;
import org.apache.sqoop.model.MSubmission;
import org.apache.sqoop.submission.SubmissionStatus;
import org.apache.sqoop.validation.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sqoop 1.99.3's client on {@code bin/ladle server}. */
class Sqoop2IT {
    private static final String SLEEPERS =
            "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'";

    @TempDir
    Path directory;

    @Test
    void importsExportsRefusesAndStops() throws Exception {
        Bin bin = new Bin(directory);
        try (TestDatabase database = TestDatabase.postgresql();
                ServerProcess server = new ServerProcess(bin)) {
            database.execute(
                    "CREATE TABLE birds (id INT PRIMARY KEY, name TEXT)",
                    "INSERT INTO birds SELECT n, 'bird ' || n FROM generate_series(1, 1000) n",
                    "CREATE TABLE copy (LIKE birds)");
            StockClient client = new StockClient(server.address(), server.adminToken());
            long shop = client.created(client.connection("shop", database));

            MJob wrong = client.job("wrong", shop, IMPORT, "table.sql", "SELECT 1", "throttling.extractors", 1);
            assertThat(client.createJob(wrong)).isEqualTo(Status.UNACCEPTABLE);
            assertThat(messages(forms(wrong))).containsOnlyKeys("table.sql", "output.outputDirectory");

            long in = client.created(
                    client.job("birds in", shop, IMPORT, "table.tableName", "birds", "output.outputDirectory", "out"));
            long out = client.created(
                    client.job("birds out", shop, EXPORT, "table.tableName", "copy", "input.inputDirectory", "out"));
            MSubmission imported = client.startSubmission(in, null, 50);
            assertThat(imported.getStatus()).as(imported.getExceptionInfo()).isEqualTo(SubmissionStatus.SUCCEEDED);
            assertThat(rowsRead(client.run(out))).isEqualTo(1000);
            assertThat(database.query("SELECT * FROM copy ORDER BY id"))
                    .isEqualTo(database.query("SELECT * FROM birds ORDER BY id"));

            long slow = client.created(client.job(
                    "slow",
                    shop,
                    IMPORT,
                    "table.sql",
                    "SELECT id, pg_sleep(600)::text FROM birds WHERE ${CONDITIONS}",
                    "throttling.extractors",
                    1,
                    "output.outputDirectory",
                    "slow"));
            client.startSubmission(slow);
            Eventually.holds("the query runs", () -> database.query(SLEEPERS).contains("1"));
            client.stopSubmission(slow);
            assertThat(client.awaitEnd(slow))
                    .returns(SubmissionStatus.FAILED, MSubmission::getStatus)
                    .returns("The submission was stopped", MSubmission::getExceptionInfo);
            Eventually.holds(
                    "the query has ended", () -> database.query(SLEEPERS).contains("0"));
            assertThat(directory.resolve("slow")).doesNotExist();

            assertThat(bin.sqoop("job", "--list").succeeded().out()).contains("birds in", "birds out", "slow");
            String page = URI.create(imported.getExternalLink()).getPath();
            assertThat(imported.getExternalLink()).isEqualTo(server.address() + "/runs/" + imported.getExternalId());
            assertThat(server.send(server.request("GET", page, server.adminToken()))
                            .body())
                    .contains("birds in (Sqoop 2 job " + in + ")");
            assertThat(server.log()).contains(imported.getExternalId()).doesNotContain(server.adminToken());
            assertThat(TestFiles.holding(server.adminToken(), bin.home()))
                    .containsExactly(bin.home().resolve("admin-token"));
            assertThat(TestFiles.holding(database.password(), bin.home())).isEmpty();
        }
    }
}
