package dev.ladle.app.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.app.oozie.Apps;
import dev.ladle.app.server.LadleHttpServer.ServerLog;
import dev.ladle.engine.Engine;
import dev.ladle.engine.Ladle;
import dev.ladle.engine.application.Request;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.runs.RunFilter;
import dev.ladle.testing.Eventually;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class OperationsTest {
    @TempDir
    Path directory;

    private Engine open(Duration ahead, String... variables) {
        Map<String, String> environment = new HashMap<>(Map.of("PATH", System.getenv("PATH")));
        Apps.of(variables).forEach((name, value) -> environment.put((String) name, (String) value));
        return Engine.of(
                Ladle.open(directory.resolve("home"), environment, Clock.offset(Clock.systemUTC(), ahead), List.of()));
    }

    private Path talker() {
        return new Apps(directory)
                .workflow(
                        "talks",
                        Apps.action(
                                "first", "<shell xmlns='uri:oozie:shell-action:0.3'><exec>env</exec></shell>", "end"));
    }

    private static HttpResponse<String> get(HttpClient client, URI address, String token) throws Exception {
        return client.send(
                HttpRequest.newBuilder(address)
                        .header("Authorization", "Bearer " + token)
                        .build(),
                BodyHandlers.ofString());
    }

    private static int head(TestServer server, String path) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(server.address().resolve(path))
                .method("HEAD", HttpRequest.BodyPublishers.noBody())
                .build();
        return HttpClient.newHttpClient()
                .send(request, BodyHandlers.discarding())
                .statusCode();
    }

    @Test
    void aFaultInTheMetastoreTellsAStrangerNothingOfIt() throws Exception {
        try (TestServer server = new TestServer(open(Duration.ZERO))) {
            server.ladle().metastore().update(session -> session.execute("DROP TABLE access_token"));

            HttpResponse<String> reply =
                    get(HttpClient.newHttpClient(), server.address().resolve("/metrics"), "guess");

            assertThat(reply.statusCode()).isEqualTo(503);
            assertThat(reply.body()).contains("does not answer").doesNotContain(directory.toString());
        }
    }

    @Test
    void aRunThatAFaultInterruptsIsNoLongerCountedAsActive() throws Exception {
        try (TestServer server = new TestServer(open(Duration.ZERO))) {
            Engine ladle = server.ladle();
            ladle.metastore().update(session -> session.execute("ALTER TABLE run ADD CHECK (ended IS NULL)"));

            String id = ladle.api().submit(Request.of(talker(), Map.of())).id();

            Eventually.holds(
                    "the run is interrupted",
                    () -> !ladle.api().show(id).steps().isEmpty()
                            && ladle.runStore().get(id).abandoned());
            HttpClient client = HttpClient.newHttpClient();
            Eventually.holds(
                    "no run is active",
                    () -> get(client, server.address().resolve("/metrics"), server.adminToken())
                            .body()
                            .contains("ladle_runs_active{kind=\"workflow\"} 0.0"));
        }
    }

    @Test
    void metricsCountRunsAndHealthFollowsTheEngine() throws Exception {
        try (TestServer server = new TestServer(open(Duration.ZERO))) {
            HttpClient client = HttpClient.newHttpClient();
            Callable<String> metrics = () -> get(client, server.address().resolve("/metrics"), server.adminToken())
                    .body();
            assertThat(metrics.call())
                    .contains(
                            "ladle_runs_ended_total{kind=\"workflow\",status=\"KILLED\"} 0.0", "jvm_memory_used_bytes");

            server.ladle()
                    .api()
                    .submit(Request.of(
                            new Apps(directory).coordinator("daily", talker(), ""),
                            Map.of("end", "2020-01-03T00:00Z")));
            Eventually.holds(
                    "the coordinator is counted",
                    () -> metrics.call().contains("{kind=\"coordinator\",status=\"SUCCEEDED\"} 1.0"));
            assertThat(metrics.call())
                    .contains(
                            "ladle_runs_active{kind=\"workflow\"} 0.0",
                            "ladle_steps_ended_total{status=\"OK\",type=\"shell\"} 2.0",
                            "ladle_instance_delay_seconds_count 2",
                            "ladle_http_requests_seconds_count{method=\"GET\",route=\"/metrics\",status=\"200\"}");

            assertThat(head(server, "/health")).isEqualTo(200);
            assertThat(head(server, "/metrics")).isEqualTo(401);
            server.ladle().stop();
            assertThat(head(server, "/health")).isEqualTo(503);
            assertThat(get(client, server.address().resolve("/health"), "").statusCode())
                    .isEqualTo(503);
        }
    }

    @Test
    void retentionDeletesOnlyWhatASettingAsksFor() {
        String id;
        try (Engine ladle = open(Duration.ZERO)) {
            id = ladle.api().run(talker(), Map.of()).id();
        }
        Path logs = directory.resolve("home/logs").resolve(id);

        assertThat(runsAfterSweep(Duration.ofDays(9999))).isOne();
        assertThat(runsAfterSweep(
                        Duration.ofDays(29), "LADLE_RETENTION_LOGS_DAYS", "30", "LADLE_RETENTION_RUNS_DAYS", "30"))
                .isOne();
        assertThat(logs).isNotEmptyDirectory();
        assertThat(runsAfterSweep(Duration.ofDays(31), "LADLE_RETENTION_LOGS_DAYS", "30"))
                .isOne();
        assertThat(logs).doesNotExist();
        assertThatThrownBy(() -> runsAfterSweep(Duration.ZERO, "LADLE_RETENTION_RUNS_DAYS", "0"))
                .hasMessageContaining("Leave it out to keep everything");
        assertThat(runsAfterSweep(Duration.ofDays(31), "LADLE_RETENTION_RUNS_DAYS", "30"))
                .isZero();
    }

    @Test
    void servesTlsAndKeepsItsPasswordFromActions() throws Exception {
        Path file = directory.resolve("server.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=localhost",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        "key-store-word")
                .start();
        assertThat(keytool.waitFor()).isZero();
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(KeyStore.getInstance(file.toFile(), "key-store-word".toCharArray()));
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);

        try (Engine ladle = open(
                        Duration.ZERO,
                        "LADLE_SERVER_KEYSTORE",
                        file.toString(),
                        "LADLE_SERVER_KEYSTORE_PASSWORD",
                        "key-store-word");
                LadleHttpServer server = start(ladle, 0)) {
            assertThat(server.address()).hasScheme("https");
            String token = server.services().tokens().admin().orElseThrow();
            assertThat(get(
                                    HttpClient.newBuilder().sslContext(tls).build(),
                                    server.address().resolve("/oozie/versions"),
                                    token)
                            .body())
                    .isEqualTo("[0,1,2]");
            assertThat(ladle.installation().environment()).containsOnlyKeys("PATH");
        }
        try (Engine ladle = open(
                Duration.ZERO,
                "LADLE_SERVER_KEYSTORE",
                file.toString(),
                "LADLE_SERVER_KEYSTORE_PASSWORD",
                "mistaken-word")) {
            assertThatThrownBy(() -> start(ladle, 0))
                    .isInstanceOf(LadleException.class)
                    .hasMessageContaining("with the key store " + file)
                    .hasMessageNotContaining("mistaken-word");
        }
        try (Engine ladle = open(Duration.ZERO, "LADLE_SERVER_KEYSTORE_PASSWORD", "key-store-word")) {
            assertThatThrownBy(() -> start(ladle, 0)).hasMessageContaining("TLS needs both");
        }
    }

    @Test
    void aPortThatIsTakenIsAPlainError() {
        try (TestServer first = new TestServer(directory.resolve("other"));
                Engine ladle = open(Duration.ZERO)) {
            int port = first.address().getPort();
            assertThatThrownBy(() -> start(ladle, port))
                    .isInstanceOf(LadleException.class)
                    .hasMessageStartingWith("cannot listen on 127.0.0.1:" + port + ": ");
        }
    }

    private static LadleHttpServer start(Engine ladle, int port) {
        return LadleHttpServer.start(
                ladle, ListenAddress.of(Optional.empty(), Optional.of(port), ladle.installation()), line -> {});
    }

    private int runsAfterSweep(Duration ahead, String... variables) {
        try (Engine ladle = open(ahead, variables);
                RetentionTask retention = new RetentionTask(ladle, new ServerLog(line -> {}, Clock.systemUTC()))) {
            retention.sweep();
            return ladle.api().runs(RunFilter.newest(9)).size();
        }
    }
}
