package dev.ladle.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.access.AuthenticatedCaller;
import dev.ladle.app.server.TestServer;
import dev.ladle.engine.Engine;
import dev.ladle.engine.Ladle;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.action.ActionType;
import dev.ladle.engine.application.Request;
import dev.ladle.engine.run.ApplicationSubmission;
import dev.ladle.metastore.access.TokenRole;
import dev.ladle.schema.xml.Element;
import dev.ladle.testing.Eventually;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveRowsTest {
    @TempDir
    Path directory;

    private final CompletableFuture<Long> total = new CompletableFuture<>();

    /** Moves some rows, and then waits for the test to say how many there are in all. */
    private final ActionType copy = new ActionType() {
        @Override
        public String name() {
            return "copy";
        }

        @Override
        public List<String> describe(Element body, Map<String, String> configuration) {
            return List.of(name());
        }

        @Override
        public ActionResult run(ActionContext context) {
            context.workplace().monitor().rows(1234);
            return new ActionResult(Map.of(), Map.of(), OptionalLong.of(total.join()), Optional.empty());
        }
    };

    @Test
    void aStartedWorkflowShowsItsRowsWhileTheyMove() throws Exception {
        Path file = Files.writeString(directory.resolve("workflow.xml"), """
                <workflow-app xmlns="uri:oozie:workflow:1.0" name="w">
                  <start to="orders"/>
                  <action name="orders"><copy xmlns="uri:test:copy:1"/><ok to="end"/><error to="end"/></action>
                  <end name="end"/>
                </workflow-app>
                """);
        Engine ladle = Engine.of(Ladle.open(directory.resolve("home"), Map.of(), Clock.systemUTC(), List.of(copy)));
        try (TestServer server = new TestServer(ladle)) {
            ApplicationSubmission submission = ladle.definitions().locate(Request.of(file, Map.of()));
            String address = "/runs/"
                    + server.services()
                            .control()
                            .submit(new AuthenticatedCaller("ci", TokenRole.OPERATOR), submission)
                            .id();
            Client client = new Client(server.address());
            client.logIn(server.adminToken(), "/");

            try {
                WithConsole.accepted(client.press(client.page(address), "Start"));
                Eventually.holds(
                        "rows move",
                        () -> client.page(address).select("#rows").text().equals("1,234"));
                assertThat(client.page(address).select(".node.running").text()).contains("1,234 rows");
                assertThat(client.page("/").select("#live").text()).contains("orders, 1,234 rows");
            } finally {
                total.complete(5000L);
            }

            Eventually.holds(
                    "it ends",
                    () -> client.page(address).select("#status").text().equals("SUCCEEDED"));
            assertThat(client.page(address).select("#rows").text()).isEqualTo("5,000");
        }
    }
}
