package dev.ladle.engine.workflow;

import static dev.ladle.engine.workflow.Rig.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.Ladle;
import dev.ladle.engine.RunHandle;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.application.Request;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.Plan;
import dev.ladle.engine.run.Step;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.RunFilter;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.schedules.CoordinatorInstanceStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EmbeddingTest extends WithRig {
    @Test
    void startReturnsWhileTheRunGoesOn() throws Exception {
        CompletableFuture<ActionResult> release = rig.holds("a");

        RunHandle handle = rig.ladle.start(app(), Map.of());

        assertThat(handle.status()).isEqualTo(RunStatus.RUNNING);
        assertThat(handle.await(Duration.ofMillis(20))).isEmpty();
        handle.future().cancel(true);
        Thread.currentThread().interrupt();
        assertThatThrownBy(handle::await).isInstanceOf(InterruptedException.class);
        release.complete(ActionResult.NONE);
        assertThat(handle.await().id()).isEqualTo(handle.id());
        handle.kill();
        assertThat(handle.future().join().succeeded()).isTrue();
    }

    @Test
    void aHandleKillsItsRun() throws Exception {
        rig.holds("a");
        RunHandle handle = rig.ladle.start(app(), Map.of());
        rig.awaitStart("a");

        handle.kill();

        assertThat(handle.await().steps()).last().extracting(Step::state).isEqualTo(Step.State.KILLED);
    }

    @Test
    void closingRightAfterStartLeavesNoRunBehind() throws Exception {
        rig.holds("a");
        RunHandle handle = rig.ladle.start(app(), Map.of());

        rig.ladle.close();

        assertThat(handle.await().status()).isEqualTo(RunStatus.KILLED);
        assertThat(handle.status()).isEqualTo(RunStatus.KILLED);
    }

    @Test
    void aHandleAnswersWhileAnotherThreadClosesTheEngine() throws Exception {
        RunHandle run = rig.ladle.start(app(), Map.of());

        CompletableFuture<Void> closed = CompletableFuture.runAsync(rig.ladle::close);
        while (!closed.isDone()) {
            run.status();
            run.kill();
        }

        assertThat(run.status()).isEqualTo(run.await().status());
    }

    @Test
    void startThrowsWhatCannotStart() {
        Path broken = rig.workflow("app", "a", step("a", "nowhere"));

        assertThatThrownBy(() -> rig.ladle.start(broken, Map.of())).hasMessageContaining("nowhere");
        assertThat(rig.ladle.runs(RunFilter.newest(1))).isEmpty();
    }

    @Test
    void theBuilderGivesSettingsAndSecretsWithoutFilesOrVariables() throws Exception {
        Path home = rig.file("other/ladle.properties", "ladle.format=file").getParent();
        byte[] key = new byte[32];
        rig.behaviour.put("a", context -> {
            throw new LadleException(
                    "refused " + context.workplace().secret("shop").orElseThrow());
        });
        Ladle.Builder builder = Ladle.builder(home)
                .masterKey(key)
                .environment(Map.of("LADLE_FORMAT", "variable"))
                .setting("ladle.format", "builder")
                .secrets(alias -> Optional.of("marker-of-" + alias))
                .actionType(rig);

        try (Ladle ladle = builder.open()) {
            assertThat(ladle.run(app(), Map.of()).run().error()).contains("a: refused ****");
        }

        Workplace workplace = rig.seen.get("a").workplace();
        assertThat(workplace.settings().asMap())
                .containsEntry("ladle.format", "builder")
                .doesNotContainKey("ladle.key");
        assertThat(workplace.environment()).containsOnlyKeys("LADLE_FORMAT");
        assertThat(home.resolve("key")).doesNotExist();
        key[0] = 1;
        try (Ladle ladle = builder.masterKey(key).open()) {
            assertThatThrownBy(() -> ladle.run(app(), Map.of())).hasMessageContaining("is not the one");
        }
        assertThatThrownBy(() -> builder.masterKey(new byte[16])).hasMessage("a key must have 32 bytes, not 16");
        assertThatThrownBy(() -> builder.setting("ladle.metastore.uri", "x").open())
                .hasMessageContaining("Did you mean ladle.metastore.url?");
    }

    @Test
    void everyStoredStatusIsAState() {
        assertThat(Stream.of(AttemptStatus.values(), CoordinatorInstanceStatus.values(), RunStatus.values())
                        .flatMap(Arrays::stream)
                        .map(status -> Step.State.valueOf(status.name()))
                        .distinct())
                .containsExactlyInAnyOrder(Step.State.values());
    }

    @Test
    void aPlanIsAValueWithoutPasswords() {
        rig.workflow(
                "app",
                "a",
                step("a", "choose", "fail", "<arg>${day}</arg><arg>marker-secret</arg>")
                        + "<decision name='choose'><switch><case to='b'>${day eq 'x'}</case><default to='end'/></switch></decision>"
                        + step("b", "end", "fail", "<password>marker-secret</password>"));
        Path coordinator = rig.file("app/coordinator.xml", """
                <coordinator-app xmlns='uri:oozie:coordinator:0.4' name='daily' frequency='1440'
                    start='2024-01-01T00:00Z' end='2024-01-03T00:00Z' timezone='UTC'>
                  <action><workflow><app-path>workflow.xml</app-path>%s</workflow></action>
                </coordinator-app>
                """.formatted(
                        Rig.configuration("day", "${coord:nominalTime()}", "db.password", "other-secret")));

        Plan plan = rig.ladle.explain(Request.of(coordinator, Map.of()));

        assertThat(plan.name()).isEqualTo("daily");
        assertThat(plan.instances())
                .hasSize(2)
                .last()
                .isEqualTo(new Plan.Instance(
                        2,
                        Instant.parse("2024-01-02T00:00:00Z"),
                        false,
                        Map.of(),
                        Map.of(),
                        Map.of("day", "2024-01-02T00:00Z", "db.password", "****")));
        assertThat(plan.children().get(0).nodes())
                .contains(
                        new Plan.Node(
                                "a",
                                "step",
                                false,
                                false,
                                List.of("choose", "fail"),
                                List.of("2024-01-01T00:00Z", "****")),
                        new Plan.Node("choose", "decision", true, false, List.of("b", "end"), List.of("false")));
        assertThat(plan.lines()).containsSequence("  decision choose", "      if false -> b", "      else -> end");
        assertThat(plan.toString()).doesNotContain("-secret");
    }

    private Path app() {
        return rig.workflow("app", "a", step("a", "end"));
    }
}
