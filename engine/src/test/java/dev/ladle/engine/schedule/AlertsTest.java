package dev.ladle.engine.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ladle.engine.Engine;
import dev.ladle.engine.Ladle;
import dev.ladle.engine.alerts.Alerts;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunReport;
import dev.ladle.engine.settings.Settings;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.alerts.JobHealth;
import dev.ladle.metastore.alerts.JobHealthStore;
import dev.ladle.metastore.alerts.JobName;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.LeaseRequest;
import dev.ladle.schema.time.OozieProcessingTimeZone;
import dev.ladle.testing.Eventually;
import dev.ladle.testing.MetastoreUnderTest;
import dev.ladle.testing.TestFiles;
import dev.ladle.testing.TestWebhook;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Closing the engine sends what is due, so a test that restarts it has seen all that will come. */
@Tag("each-metastore")
@Tag("slow")
class AlertsTest {
    private static final String TOKEN = "T0KEN-of-the-hook";
    private static final Map<String, String> DAY_1 = Map.of("v", "1");

    private final MetastoreUnderTest metastore = MetastoreUnderTest.create();
    private final TestWebhook hook = new TestWebhook(0);
    private final Map<String, String> environment = new HashMap<>(metastore.environment());

    @TempDir
    Path directory;

    private Bench bench;
    private Path workflow;

    @BeforeEach
    void open() {
        environment.put("LADLE_ALERTS_WEBHOOK", hook.url("/" + TOKEN));
        environment.put("LADLE_ALERTS_EMAIL", "ops@example.com");
        environment.put("LADLE_SERVER_URL", "https://ladle.example/");
        bench = new Bench(directory, environment);
        workflow = directory.resolve("w");
    }

    @AfterEach
    void close() {
        bench.close();
        hook.close();
        metastore.close();
    }

    @Test
    void aFailureInASubWorkflowOfABundlesInstanceIsOneAlertAndItsRerunARecovery() {
        Path coordinator = bench.daily(1, "");
        bench.file("inner/workflow.xml", """
                <workflow-app xmlns='uri:oozie:workflow:0.5' name='inner'><start to='harmless'/>
                <action name='harmless'><note xmlns='urn:test'/><ok to='load'/><error to='load'/></action>
                <action name='load'><note xmlns='urn:test'/><ok to='end'/><error to='fail'/></action>
                <kill name='fail'><message>gave up</message></kill><end name='end'/></workflow-app>""");
        bench.file("w/workflow.xml", """
                <workflow-app xmlns='uri:oozie:workflow:0.5' name='w'><start to='call'/>
                <action name='call'><sub-workflow><app-path>../inner</app-path></sub-workflow>
                <ok to='end'/><error to='fail'/></action>
                <kill name='fail'><message>outer</message></kill><end name='end'/></workflow-app>""");
        Path bundle = bench.file("b/bundle.xml", """
                <bundle-app xmlns='uri:oozie:bundle:0.2' name='b'>
                <coordinator name='c'><app-path>%s</app-path></coordinator></bundle-app>""".formatted(coordinator));
        bench.failing.addAll(List.of("harmless", "load"));
        RunReport failed = bench.run(bundle);
        bench.restart();

        assertThat(told()).containsExactly("failure c");
        JsonNode alert = posts().get(0).at("/alerts/0");
        String inner = alert.get("run").asText();
        assertThat(bench.ladle.show(inner).run().name()).isEqualTo("inner");
        assertThat(alert.get("cause").asText()).isEqualTo("load broke");
        assertThat(alert.get("link").asText()).isEqualTo("https://ladle.example/runs/" + inner + "?node=load");
        assertThat(bench.mails).singleElement().satisfies(mail -> {
            assertThat(mail.subject()).isEqualTo("[Ladle] coordinator c failed at action load for 2024-01-01T00:00Z");
            assertThat(mail.body()).contains("load broke", alert.get("link").asText());
        });

        bench.rerun(failed.id(), Rerun.FAILED);
        bench.run(bundle);
        bench.restart();
        assertThat(told()).containsExactly("failure c", "recovery c");
    }

    @Test
    void theTextIsEscapedForSlackAndNothingHoldsASecret() throws Exception {
        hook.answer(request -> 500);
        bench.effects.put("a1", () -> {
            throw new LadleException("<!channel> R&D cannot log in with hunter2-secret at " + hook.url("/" + TOKEN));
        });
        bench.ladle.run(workflow, Map.of("v", "1", "db.password", "hunter2-secret"));
        bench.restart();

        assertThat(alerts().undelivered(9))
                .singleElement()
                .satisfies(waiting ->
                        assertThat(waiting.error()).contains("ladle.alerts.webhook answered with HTTP status 500"));
        hook.answer(request -> 200);
        alerts().sendNow();
        assertThat(posts().get(0).get("text").asText())
                .contains("&lt;!channel&gt; R&amp;D cannot log in with **** at ****", "<https://ladle.example/runs/");
        assertThat(TestFiles.holding(TOKEN, directory)).isEmpty();
        assertThat(Engine.of(bench.ladle).installation().environment()).doesNotContainKey("LADLE_ALERTS_WEBHOOK");
    }

    @Test
    void aBackfillOfFailuresIsOnePromptAlertAndADigest() throws Exception {
        Path app = bench.daily("c", 30, "", "x");
        bench.failing.add("ax");
        bench.run(app);
        Eventually.holds("the first is told", () -> !hook.accepted().isEmpty());
        bench.restart();

        assertThat(posts()).extracting(post -> post.get("count").asInt()).containsExactly(1, 29);
        assertThat(posts().get(1).get("text").asText())
                .contains(
                        "29 alerts for coordinator c",
                        "for 2024-01-30T00:00Z",
                        "latest of 29",
                        "Earlier at action a for 2024-01-29T00:00Z: ax broke");
    }

    @Test
    void aJobThatFailsInOneProcessAfterAnotherWaitsForItsDigestWhichARecoveryDoesNotOvertake() {
        bench.failing.add("a1");
        for (int process = 0; process < 3; process++) {
            bench.ladle.run(workflow, DAY_1);
            bench.restart();
        }
        assertThat(told()).containsExactly("failure w");

        bench.setClock("2024-06-01T00:15Z");
        bench.ladle.run(workflow, DAY_1);
        bench.restart();
        assertThat(told()).containsExactly("failure w", "failure w, failure w");

        bench.ladle.run(workflow, Map.of("v", "2"));
        bench.restart();
        assertThat(told()).endsWith("failure w, recovery w");
    }

    @Test
    void aKillOnRequestAndAStopAreNoFailures() throws Exception {
        bench.hold("a1");
        Bench.Live killed = bench.start(bench.daily(2, ""));
        bench.awaitRan("a1");
        bench.ladle.kill(killed.id());
        bench.hold("a2");
        bench.inBackground(() -> bench.ladle.run(workflow, Map.of("v", "2")));
        bench.awaitRan("a2");
        bench.restart();

        assertThat(told()).isEmpty();
        assertThat(bench.mails).isEmpty();
    }

    @Test
    void inputsThatTimeOutAndInstancesThatCannotStartAreTold() throws Exception {
        bench.setClock("2024-01-01T00:00Z");
        Bench.Live live =
                bench.start(bench.daily(2, Bench.controls("timeout", 10) + bench.input("${coord:current(0)}")));
        bench.awaitStatuses(live.id(), "WAITING", "PREP");
        bench.setClock("2024-01-01T00:11Z");
        Eventually.holds("the timeout is told", () -> !told().isEmpty());
        bench.file("w/workflow.xml", "<broken");
        bench.file("data/02/_SUCCESS", "");
        bench.setClock("2024-01-02T00:00Z");
        live.end();
        bench.restart();

        assertThat(told()).containsExactly("timeout c", "failure c");
        assertThat(posts().get(0).at("/alerts/0/cause").asText()).contains("data/01");
        assertThat(posts().get(1).at("/alerts/0/cause").asText()).contains("workflow.xml");
    }

    @Test
    void aLateInstanceIsToldToOperatorsAndContactsButAFailedOneOnlyAsAFailure() throws Exception {
        bench.setClock("2024-01-01T02:00Z");
        Path app = bench.daily(2, "");
        bench.edit(app, "</workflow>", """
                </workflow><sla:info><sla:nominal-time>${coord:nominalTime()}</sla:nominal-time>
                <sla:should-end>${1 * HOURS}</sla:should-end><sla:alert-contact>owner@example.com</sla:alert-contact></sla:info>""");
        bench.failing.add("a2");
        Bench.Live live = bench.start(app);
        Eventually.holds("the miss is told", () -> !told().isEmpty());
        bench.setClock("2024-01-02T00:00Z");
        live.end();
        bench.restart();

        assertThat(told()).containsExactly("sla_miss c", "failure c");
        assertThat(bench.mails)
                .filteredOn(mail -> mail.to().equals("owner@example.com"))
                .extracting(Bench.Mail::subject)
                .containsExactly(
                        "[Ladle] coordinator c missed its SLA for 2024-01-01T00:00Z",
                        "[Ladle] coordinator c missed its SLA for 2024-01-02T00:00Z");
    }

    @Test
    void aReceiverThatHangsHoldsUpNeitherRunsNorMailAndTwoEnginesSendOnce() throws Exception {
        CompletableFuture<Integer> answer = new CompletableFuture<>();
        hook.answer(request -> answer.join());
        bench.failing.add("a1");
        bench.ladle.run(workflow, DAY_1);
        Eventually.holds("the mail is sent", () -> bench.mails.size() == 1 && hook.attempts() == 1);

        Map<String, String> hookOnly = new HashMap<>(environment);
        hookOnly.remove("LADLE_ALERTS_EMAIL");
        try (Ladle other =
                Ladle.builder(directory.resolve("home")).environment(hookOnly).open()) {
            Engine.of(other).installation().alerts().sendNow();
        }
        answer.complete(200);
        bench.restart();

        assertThat(hook.attempts()).isEqualTo(1);
        assertThat(alerts().undelivered(9)).isEmpty();
    }

    @Test
    void aDeadReceiverIsTriedAgainLaterAndLater() throws Exception {
        hook.answer(request -> 503);
        bench.failing.add("a1");
        bench.ladle.run(workflow, DAY_1);
        awaitNextTry("2024-06-01T00:00:01Z");
        bench.setClock("2024-06-01T00:00:01Z");
        awaitNextTry("2024-06-01T00:00:03Z");
        hook.answer(request -> 200);
        bench.setClock("2024-06-01T00:00:03Z");

        Eventually.holds("it is delivered", () -> alerts().undelivered(9).isEmpty());
        assertThat(hook.attempts()).isEqualTo(3);
        assertThat(told()).containsExactly("failure w");
    }

    @Test
    void aJobsPropertiesMayNameOtherReceiversOrNone() {
        bench.failing.add("a1");
        bench.ladle.run(
                workflow, Map.of("v", "1", "ladle.alerts.email", "none", "ladle.alerts.webhook", hook.url("/own")));
        bench.restart();

        assertThat(hook.accepted()).extracting(TestWebhook.Request::target).containsExactly("/own");
        assertThat(bench.mails).isEmpty();
    }

    @Test
    void aJobsMailServerGetsOnlyItsOwnAlertsAndItsLoginIsKnownToBeItsOwn() {
        String smtp = "oozie.email.smtp.";
        bench.file("home/ladle.properties", """
                oozie.email.smtp.host=127.0.0.1
                oozie.email.smtp.port=%d
                oozie.email.smtp.auth=true
                oozie.email.smtp.username=ladle
                oozie.email.smtp.password=of-the-installation""".formatted(hook.port()));
        bench.restart();
        bench.failing.add("a1");
        for (Map<String, String> own : List.of(
                Map.of(smtp + "host", "localhost"),
                Map.of(smtp + "host", "localhost", "ladle.alerts.email", "a@example.com"),
                Map.of(smtp + "host", "localhost", "ladle.alerts.email", "b@example.com", smtp + "password", "own"),
                Map.of("ladle.alerts.email", "c@example.com"))) {
            bench.ladle.run(workflow, new Settings(DAY_1).with(own).asMap());
        }
        bench.restart();

        assertThat(bench.mails)
                .map(mail -> mail.to() + " "
                        + Stream.of("host", "auth", "password")
                                .filter(name -> mail.settings().isOverridden(smtp + name))
                                .flatMap(name -> mail.settings().text(smtp + name).stream())
                                .toList())
                .containsExactlyInAnyOrder(
                        "ops@example.com []",
                        "a@example.com [localhost]",
                        "b@example.com [localhost, own]",
                        "c@example.com []");
        assertThat(bench.mails)
                .allSatisfy(mail -> assertThat(mail.settings().installed().text(smtp + "host"))
                        .contains("127.0.0.1"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anUnknownCommitGoesToItsJobsChannels(boolean installationHasChannels) {
        if (!installationHasChannels) {
            environment.keySet().removeIf(name -> name.startsWith("LADLE_ALERTS_"));
            bench.restart();
        }
        Map<String, String> own =
                Map.of("v", "1", "ladle.alerts.email", "none", "ladle.alerts.webhook", hook.url("/own"));
        String run = bench.ladle.run(workflow, own).id();
        JobStore jobs = Engine.of(bench.ladle).installation().jobs();
        Optional<String> none = Optional.empty();
        jobs.leases().acquire(new LeaseRequest("t", "orders", none, ProcessId.current(), "", Duration.ofHours(1)));
        var commit = new CommitRecord("c1", CommitState.INTENDED, run, "a", "s", "p", "orders", none, 1, "", none);
        jobs.commits().put("t", commit, Optional.empty());
        jobs.commits().unknown("t", "c1", "no reply came");
        bench.restart();

        assertThat(hook.accepted()).extracting(TestWebhook.Request::target).containsExactly("/own");
        assertThat(told()).containsExactly("unknown_commit orders");
        assertThat(bench.mails).isEmpty();
    }

    @Test
    void switchingTheWebhookOffMakesNoPasswordOfTheWord() {
        bench.effects.put("a1", () -> {
            throw new LadleException("none of the files came");
        });
        bench.ladle.run(workflow, Map.of("v", "1", "ladle.alerts.webhook", "none"));
        bench.restart();

        assertThat(bench.mails)
                .singleElement()
                .satisfies(mail -> assertThat(mail.body()).contains("none of the files"));
    }

    @Test
    void namesThatRanOnceMakeWayBeforeThoseThatRecurOrFail() {
        var store = Engine.of(bench.ladle).metastore();
        JobHealthStore health = new JobHealthStore(store);
        Instant start = Bench.time("2024-01-01T00:00Z");
        ObjIntConsumer<String> succeed = (name, second) -> health.succeeded(
                new JobName(JobName.Type.WORKFLOW, name),
                start,
                new JobHealth.Success(start.plusSeconds(second), start, OptionalLong.empty()));
        store.update(session -> {
            health.failed(new JobName(JobName.Type.WORKFLOW, "failing"), start, start);
            succeed.accept("nightly", 0);
            succeed.accept("nightly", 1);
            IntStream.range(2, 2010).forEach(second -> succeed.accept("once-" + second, second));
        });

        assertThat(health.of(JobName.Type.WORKFLOW).stream()
                        .map(job -> job.job().name())
                        .filter(name -> name.matches("\\D+|once-(2|2009)")))
                .containsExactlyInAnyOrder("failing", "nightly", "once-2009");
    }

    @ParameterizedTest
    @ValueSource(strings = {"5-1", "2024-01-05T00:00Z::2024-01-01T00:00Z"})
    void aBackwardRangeOfInstancesIsRefused(String range) {
        assertThatThrownBy(() -> InstanceSlaRules.selection(range, "the choice", OozieProcessingTimeZone.UTC))
                .hasMessageContainingAll(range, "ends before it starts");
    }

    @Test
    void aSandboxRunAlertsNobodyAndChangesNoJobsHealth() {
        bench.failing.add("a1");
        bench.ladle.run(NotificationsTest.inSandbox(workflow, DAY_1, directory, true), RunListener.SILENT);
        bench.restart();

        assertThat(told()).isEmpty();
        assertThat(new JobHealthStore(Engine.of(bench.ladle).metastore()).of(JobName.Type.WORKFLOW))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "ladle.alerts.webhook, hooks.example/T0KEN, must be one http:// or https:// URL",
        "ladle.alerts.slack, T0KEN, Those for alerts are",
        "ladle.alerts.digest.minutes, -1, must lie between",
        "ladle.server.url, https://me:T0KEN@ladle.example, ladle.server.url"
    })
    void aBadSettingIsRefusedByNameBeforeAnythingRuns(String name, String value, String why) {
        assertThatThrownBy(() -> Ladle.builder(directory.resolve("other"))
                        .environment(Map.of())
                        .setting(name, value)
                        .open())
                .hasMessageContainingAll(name, why)
                .hasMessageNotContaining("T0KEN");
        assertThatThrownBy(() -> bench.ladle.run(workflow, Map.of("v", "1", name, value)))
                .hasMessageContainingAll(name, why);
        assertThat(bench.ran).isEmpty();
    }

    private void awaitNextTry(String time) throws Exception {
        Eventually.holds(
                "the next try is at " + time,
                () -> alerts().undelivered(9).stream()
                        .anyMatch(waiting -> waiting.nextTry().toString().equals(time)));
    }

    private Alerts alerts() {
        return Engine.of(bench.ladle).installation().alerts();
    }

    /** Each message as the events and jobs in it. */
    private List<String> told() {
        return posts().stream()
                .map(post -> post.get("alerts")
                        .valueStream()
                        .map(alert -> alert.get("event").asText() + " "
                                + alert.get("job").asText())
                        .collect(Collectors.joining(", ")))
                .toList();
    }

    private List<JsonNode> posts() {
        return hook.accepted().stream().map(AlertsTest::json).toList();
    }

    private static JsonNode json(TestWebhook.Request request) {
        try {
            return new ObjectMapper().readTree(request.body());
        } catch (JsonProcessingException e) {
            throw new AssertionError(e);
        }
    }
}
