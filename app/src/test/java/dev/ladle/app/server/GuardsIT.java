package dev.ladle.app.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.Bin;
import dev.ladle.app.http.RouteRegistry;
import dev.ladle.app.http.RouteRegistry.Route;
import dev.ladle.app.oozie.Apps;
import dev.ladle.app.sqoop2.StockClient;
import dev.ladle.testing.TestFiles;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.oozie.client.OozieClient;
import org.apache.sqoop.model.MConnection;
import org.apache.sqoop.model.MJob;
import org.apache.sqoop.validation.Status;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tries every route that the server registers on {@code bin/ladle server}. */
class GuardsIT {
    private static final String MARKER = "Mk7xQ2marker";
    /** These tell nothing of runs, jobs or settings. */
    private static final String OPEN = "GET /health|OPTIONS /oozie/\\*|(GET|POST) /login|GET /assets/.*";
    /** These have a body or end a login, and change nothing that is stored. */
    private static final String HARMLESS = "POST /oozie/v\\d/validate|POST /logout";

    @TempDir
    static Path directory;

    private static List<Route> routes;
    private static Bin bin;
    private static ServerProcess server;
    private static String reader;
    private static String unstarted;

    @BeforeAll
    static void start() throws Exception {
        try (TestServer same = new TestServer(directory.resolve("only-for-its-routes"))) {
            routes = same.routes();
        }
        bin = new Bin(directory);
        server = new ServerProcess(bin);
        reader = bin.ladle("tokens", "create", "viewer").succeeded().out().strip();
        Path app = new Apps(directory)
                .workflow(
                        "idle", Apps.action("first", "<fs><mkdir path='file://" + directory + "/made'/></fs>", "end"));
        unstarted = server.client().submit(Apps.properties(app));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void everyRouteRefusesACallerWithoutAToken() throws Exception {
        List<Route> guarded =
                routes.stream().filter(route -> !name(route).matches(OPEN)).toList();
        assertThat(guarded)
                .extracting(GuardsIT::name)
                .contains(
                        "GET /sqoop/{token}/v1/job/{id}",
                        "GET /metrics",
                        "GET /oozie/versions",
                        "PUT /oozie/v2/job/{id}");
        for (Route route : guarded) {
            for (String login : List.of(
                    "", "Bearer ", "Bearer " + reader + "0", "Basic !", basic("admin", ""), basic("admin", reader))) {
                HttpRequest.Builder request =
                        server.request(route.method().name(), path(route, unstarted) + "?action=start&user.name=admin");
                HttpResponse<String> reply =
                        server.send(login.isEmpty() ? request : request.header("Authorization", login));
                assertThat(reply.statusCode())
                        .as("%s with '%s'", name(route), login)
                        .isEqualTo(401);
                assertThat(reply.body()).doesNotContain("idle");
            }
        }
        assertThat(server.send(
                        server.request("OPTIONS", "/oozie/v2/job/" + unstarted + "?action=start", server.adminToken())))
                .returns(200, HttpResponse::statusCode)
                .returns("", HttpResponse::body);
        assertThat(server.send(server.request("GET", "/health")).body()).isEqualTo("{\"status\":\"UP\"}");
        assertThat(server.client().getStatus(unstarted)).isEqualTo("PREP");
    }

    @Test
    void everyChangingRouteRefusesAReadOnlyTokenAndAnotherSite() throws Exception {
        List<Route> changing = routes.stream()
                .filter(route -> !name(route).matches("GET .*|" + OPEN + "|" + HARMLESS))
                .toList();
        assertThat(changing).extracting(GuardsIT::name).contains("POST /oozie/v2/jobs", "PUT /oozie/v1/admin/status");
        for (Route route : changing) {
            String path = path(route, unstarted) + "?action=start&systemmode=SAFEMODE";
            HttpRequest.Builder admin = server.request(route.method().name(), path)
                    .header("Authorization", basic("admin", server.adminToken()));
            for (HttpRequest.Builder request : List.of(
                    server.request(route.method().name(), path, reader),
                    admin.copy().header("Origin", "http://elsewhere.example"),
                    admin.copy().header("Origin", "null"),
                    admin.copy().header("Sec-Fetch-Site", "same-site"))) {
                assertThat(server.send(request).statusCode()).as(name(route)).isEqualTo(403);
            }
        }
        assertThat(server.send(server.request("GET", "/oozie/v2/job/" + unstarted + "?show=status", reader))
                        .body())
                .contains("PREP");
        assertThat(server.client().getSystemMode()).isEqualTo(OozieClient.SYSTEM_MODE.NORMAL);
    }

    @Test
    void aPasswordIsInNoReply() throws Exception {
        Apps apps = new Apps(directory);
        Path workflow = apps.workflow(
                "leaky",
                "<!-- <name>password</name><value>" + MARKER + "-old</value> -->"
                        + Apps.action(
                                "first",
                                "<shell xmlns='uri:oozie:shell-action:0.3'><exec>echo</exec><argument>seen=${db_password}</argument><capture-output/></shell>",
                                "second")
                        + Apps.action(
                                "second",
                                "<sqoop xmlns='uri:oozie:sqoop-action:0.4'><arg>eval</arg><arg>--connect</arg><arg>jdbc:h2:mem:x;PASSWORD="
                                        + MARKER
                                        + "-url</arg><arg>--password</arg><arg>${opener}</arg><arg>--query</arg><arg>SELECT '${opener}' FROM absent</arg></sqoop>",
                                "end"));
        Path bundle = apps.bundle("leaks", apps.coordinator("daily", workflow, ""));
        OozieClient oozie = server.client();
        String id = oozie.run(Apps.properties(
                bundle, "end", "2020-01-02T00:00Z", "db_password", MARKER + "-named", "opener", MARKER + "-used"));
        assertThat(server.awaitEnd(id)).isEqualTo("KILLED");
        String coordinator = oozie.getBundleJobInfo(id).getCoordinators().get(0).getId();
        String child = oozie.getCoordActionInfo(coordinator + "@1").getExternalId();

        StringBuilder replies = new StringBuilder();
        List<String> queries = Stream.concat(
                        Stream.of("info", "definition", "log", "errorlog", "auditlog", "allruns", "retries")
                                .map("show="::concat),
                        Stream.of(
                                "",
                                "jobtype=coord",
                                "jobtype=bundle",
                                "node=first&attempt=1",
                                "node=second&attempt=1",
                                "instance=1"))
                .toList();
        for (String path : routes.stream()
                .filter(route -> name(route).startsWith("GET "))
                .flatMap(route -> Stream.of(
                                id, coordinator, coordinator + "@1", child, child + "@first", child + "@second")
                        .map(run -> path(route, run)))
                .filter(path -> !path.matches("/oozie/v[01]/.*"))
                .distinct()
                .toList()) {
            for (String query : queries) {
                HttpResponse<String> reply =
                        server.send(server.request("GET", path + "?" + query, server.adminToken()));
                assertThat(reply.statusCode()).as(path + "?" + query).isLessThan(500);
                assertThat(reply.headers() + reply.body())
                        .as(path + "?" + query)
                        .doesNotContain(MARKER, server.adminToken());
                replies.append(reply.body());
            }
        }
        assertThat(replies).contains("<name>opener</name>", "seen=****", "PASSWORD=****");
        assertThat(oozie.dryrun(Apps.properties(
                        bundle,
                        "end",
                        "2020-01-02T00:00Z",
                        "db_password",
                        MARKER + "-named",
                        "opener",
                        MARKER + "-used")))
                .doesNotContain(MARKER);
        assertThat(Assertions.catchThrowable(
                        () -> oozie.run(Apps.properties(bundle, "end", "${db_password}", "db_password", MARKER))))
                .hasMessageContaining("****")
                .hasMessageNotContaining(MARKER);
        assertThat(server.log()).contains(child).doesNotContain(MARKER, server.adminToken());
    }

    @Test
    void aTokenInThePathKeepsItsRoleAndIsNeverRepeated() throws Exception {
        List<Route> inPath = routes.stream()
                .filter(route -> route.path().contains("{token}"))
                .toList();
        assertThat(inPath).extracting(GuardsIT::name).contains("POST /sqoop/{token}/v1/submission/action/{id}");

        StringBuilder replies = new StringBuilder();
        for (Route route : inPath) {
            String method = route.method().name();
            String path = route.path().replace("{id}", "all");
            int readable = path.contains("/action/") ? 400 : 200;
            assertThat(reply(method, path.replace("{token}", reader + "0"), replies))
                    .as(name(route))
                    .isEqualTo(401);
            assertThat(reply(method, path.replace("{token}", reader), replies))
                    .as(name(route))
                    .isEqualTo(method.equals("GET") ? readable : 403);
        }
        for (String method : List.of("GET", "POST", "PATCH", "OPTIONS")) {
            for (String path : List.of(
                    "/sqoop/%s",
                    "/sqoop/%s/v1/job/%<s",
                    "/sqoop/%s//v1",
                    "/sqoop2/%s/",
                    "/sqoop/%s/%%2e%%2e/%%2f",
                    "/sqoop/%s/../../..")) {
                assertThat(reply(method, path.formatted(server.adminToken()), replies))
                        .as(method + " " + path)
                        .isBetween(400, 404);
            }
        }
        assertThat(reply("GET", "/sqoop/" + server.adminToken() + "/version?" + "x".repeat(20_000), replies))
                .isEqualTo(414);
        for (String page : List.of("/metrics", "/activity")) {
            replies.append(server.send(server.request("GET", page, reader)).body());
        }

        assertThat(replies + server.log())
                .contains("route=\"/sqoop/{token}/version\"")
                .doesNotContain(reader, server.adminToken());
    }

    @Test
    void aConnectionsPasswordIsInNoReply() throws Exception {
        StockClient client = new StockClient(server.address(), server.adminToken());
        MConnection connection = client.connection(
                "leaky",
                "connection.jdbcDriver",
                "org.h2.Driver",
                "connection.connectionString",
                "jdbc:h2:mem:y;IFEXISTS=TRUE;PASSWORD=" + MARKER + "-url",
                "connection.password",
                MARKER + "-own",
                "connection.jdbcProperties",
                Map.of("apiToken", MARKER + "-property"));
        assertThat(client.createConnection(connection)).isEqualTo(Status.ACCEPTABLE);
        long job = client.created(client.job(
                "leaky",
                connection.getPersistenceId(),
                MJob.Type.IMPORT,
                "table.tableName",
                "t",
                "output.outputDirectory",
                "leaky-out"));
        String run = client.run(job).getExternalId();

        StringBuilder replies = new StringBuilder(
                connection.getConnectorPart().getForms().get(0).getValidationMessage());
        for (String path : List.of("connection/all", "job/all", "submission/history/all")) {
            for (String token : List.of(reader, server.adminToken())) {
                String address = "/sqoop/" + token + "/v1/" + path;
                assertThat(reply("GET", address, replies)).isEqualTo(200);
            }
        }
        for (String page : List.of(
                "/runs/" + run,
                "/runs/" + run + "/definition",
                "/job?name=job/leaky",
                "/oozie/v2/job/" + run + "?show=log")) {
            replies.append(server.send(server.request("GET", page, reader)).body());
        }
        HttpResponse<String> broken =
                server.send(server.request("POST", "/sqoop/" + server.adminToken() + "/v1/connection")
                        .POST(BodyPublishers.ofString("{\"all\": [" + MARKER + "]}")));

        assertThat(broken.statusCode()).isEqualTo(400);
        assertThat(replies + broken.body() + server.log())
                .contains("PASSWORD%3D****", "\"FAILED\"")
                .doesNotContain(MARKER);
        assertThat(TestFiles.holding(MARKER + "-own", bin.home())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/oozie/v2/jobs", "/sqoop/v1/connection"})
    void aLargeBodyIsRefusedBeforeItsEnd(String path) throws Exception {
        for (String framing : List.of("Content-Length: 5000000000", "Transfer-Encoding: chunked")) {
            URI address = URI.create(server.address());
            try (Socket socket = new Socket(address.getHost(), address.getPort())) {
                // The body never ends, so only a refusal in mid-body brings a reply.
                String start = framing.contains("chunked")
                        ? "fffffff\r\n" + "x".repeat(RouteRegistry.MAX_BODY_BYTES + 20_000)
                        : "x";
                socket.getOutputStream()
                        .write(("POST " + path
                                        + " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/xml\r\nAuthorization: Bearer "
                                        + server.adminToken() + "\r\n" + framing + "\r\n\r\n" + start)
                                .getBytes(UTF_8));
                assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine())
                        .as(framing)
                        .startsWith("HTTP/1.1 413");
            }
        }
    }

    @Test
    void aBodyAtTheLimitIsRead() throws Exception {
        byte[] atTheLimit = " "
                .repeat(RouteRegistry.MAX_BODY_BYTES - "<configuration/>".length())
                .concat("<configuration/>")
                .getBytes(UTF_8);
        assertThat(server.send(server.request("POST", "/oozie/v2/jobs", server.adminToken())
                                .header("Content-Type", "application/xml")
                                .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(atTheLimit))))
                        .body())
                .contains("name no application");
    }

    @Test
    void tokensArePrivateNamedAndRevocable() throws Exception {
        String token = bin.ladle("tokens", "create", "deploy", "--operator")
                .succeeded()
                .out()
                .strip();
        String id = server.client().submit(Apps.properties(directory.resolve("idle")));
        HttpRequest.Builder kill = server.request("PUT", "/oozie/v2/job/" + id + "?action=kill")
                .header("Authorization", basic("deploy", token));

        assertThat(server.send(kill).statusCode()).isEqualTo(200);
        assertThat(server.send(server.request("GET", "/oozie/v2/job/" + id + "?show=auditlog", reader))
                        .body())
                .contains("deploy kill " + id);
        assertThat(bin.ladle("tokens").succeeded().out())
                .containsPattern("deploy +operator")
                .containsPattern("viewer +read-only")
                .doesNotContain(token);
        assertThat(TestFiles.holding(token, bin.home())).isEmpty();
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(bin.home().resolve("admin-token"))))
                .isEqualTo("rw-------");
        assertThat(server.address()).startsWith("http://127.0.0.1:");

        bin.ladle("tokens", "revoke", "deploy").succeeded();
        assertThat(server.send(kill).statusCode()).isEqualTo(401);
    }

    @Test
    void aCommandBesideTheServerIsRecordedUnderItsUser() throws Exception {
        String id = server.client().submit(Apps.properties(directory.resolve("idle")));

        assertThat(bin.ladle("kill", id, "--json")
                        .succeeded()
                        .json()
                        .get("status")
                        .asText())
                .isEqualTo("KILLED");

        assertThat(server.send(server.request("GET", "/oozie/v2/job/" + id + "?show=auditlog", reader))
                        .body())
                .containsSubsequence("admin submit " + id, "os:" + System.getProperty("user.name") + " kill " + id);
    }

    /** Sends no login but what the path holds. Returns the status. */
    private static int reply(String method, String path, StringBuilder replies) throws Exception {
        // The server hangs up after a malformed address, and a shared client would race to use that connection again.
        HttpResponse<String> reply = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(server.request(method, path).build(), HttpResponse.BodyHandlers.ofString());
        replies.append(reply.headers().map()).append(reply.body());
        return reply.statusCode();
    }

    private static String name(Route route) {
        return route.method().name() + " " + route.path();
    }

    private static String path(Route route, String id) {
        return route.path().replace("{id}", id).replaceAll("\\*|\\{\\w+}|<\\w+>", "other");
    }

    private static String basic(String user, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }
}
