package dev.ladle.engine.workflow;

import static dev.ladle.engine.workflow.Rig.statuses;
import static dev.ladle.engine.workflow.Rig.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.Engine;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunReport;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.testing.Eventually;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ControlTest extends WithRig {
    private static final String CHAIN = step("a", "b") + step("b", "end");

    @Test
    void anotherEngineSuspendsAndResumesARun() throws Exception {
        CompletableFuture<ActionResult> release = rig.holds("a");
        CompletableFuture<RunReport> run = rig.start(rig.workflow("app", "a", CHAIN));
        rig.awaitStart("a");
        try (Rig other = new Rig(rig.directory, metastore.environment())) {
            other.ladle.suspend("1");
            release.complete(ActionResult.NONE);
            Eventually.holds("a ends", () -> statuses(rig.ladle.show("1")).contains("a OK"));
            assertThat(statuses(rig.ladle.show("1"))).containsExactly("a OK");
            assertThatThrownBy(() -> other.ladle.rerun("1", Rerun.ALL, RunListener.SILENT))
                    .hasMessageContaining("still SUSPENDED");

            other.ladle.resume("1", RunListener.SILENT);
            assertThat(run.join().succeeded()).isTrue();
            assertThat(other.ran).isEmpty();
        }
    }

    @Test
    void anActionThatFinishesDespiteAKillIsNotRunAgain() throws Exception {
        rig.behaviour.put("a", context -> {
            CompletableFuture<ActionResult> committed = new CompletableFuture<>();
            context.workplace().cancellation().onRequest(() -> committed.complete(ActionResult.NONE));
            return committed.join();
        });
        CompletableFuture<RunReport> run = rig.start(rig.workflow("app", "a", CHAIN));
        rig.awaitStart("a");

        assertThat(rig.ladle.kill("1").status()).isEqualTo(RunStatus.KILLED);
        rig.rerun(run.join(), Rerun.FAILED);
        assertThat(rig.ran).containsExactly("b");
    }

    @Test
    void aKillEndsTheWaitForARetry() throws Exception {
        rig.fails("a");
        CompletableFuture<RunReport> run =
                rig.start(rig.workflow("app", "a", CHAIN.replace("name='a'", "name='a' retry-max='1'")));
        rig.awaitStart("a");
        Eventually.holds("a waits", () -> statuses(rig.ladle.show("1")).contains("a USER_RETRY"));
        assertThat(rig.ladle.show("1").steps().get(1).message().orElseThrow()).startsWith("a broke (next try at ");
        rig.ladle.kill("1");

        assertThat(statuses(run.join())).containsExactly("a KILLED");
        assertThat(run.join().steps().get(1).message()).contains("a broke");
        assertThat(rig.ran).containsExactly("a");
    }

    @Test
    void stoppingTheEngineKillsItsRuns() throws Exception {
        rig.holds("a");
        CompletableFuture<RunReport> run = rig.start(rig.workflow("app", "a", CHAIN));
        rig.awaitStart("a");
        rig.ladle.close();

        assertThat(run.join().run().error()).contains("killed because Ladle was stopped");
    }

    @Test
    void aRunWhoseProcessDiedContinuesFromTheStoredDefinitionInTheSamePass() throws Exception {
        Path app = rig.workflow("app", "a", CHAIN);
        rig.run(app);
        String pass = rig.seen.get("b").origin().pass();
        ProcessId self = ProcessId.current();
        // As the store stood while b was running.
        Engine.of(rig.ladle).metastore().update(session -> {
            session.execute("DELETE FROM attempt WHERE node = 'end'");
            session.execute("UPDATE attempt SET status = 'RUNNING', ended = NULL, transition = NULL WHERE node = 'b'");
            session.execute(
                    "UPDATE run SET status = 'RUNNING', ended = NULL, owner = ?",
                    new ProcessId(self.host(), self.pid(), "earlier").stored());
        });
        Files.delete(app.resolve("workflow.xml"));
        rig.behaviour.clear();

        assertThat(rig.ladle.show("1").run().abandoned()).isTrue();
        RunReport resumed = rig.ladle.resume("1", RunListener.SILENT);
        assertThat(statuses(resumed)).containsExactly("a OK", "b KILLED", "b OK");
        assertThat(resumed.succeeded()).isTrue();
        assertThat(rig.seen.get("b").origin().pass()).isEqualTo(pass);
    }

    @Test
    void purgingTakesTheLogsAlong() {
        rig.fails("a");
        RunReport report = rig.run(rig.workflow("app", "a", CHAIN));
        Path log = rig.ladle.log(report, report.steps().get(1)).orElseThrow();

        assertThat(rig.ladle.purge(Instant.now().plusSeconds(1))).isOne();
        assertThat(log).doesNotExist();
    }

    @Test
    void aForkRunsNoMoreActionsAtOnceThanTheSettingAllows() throws Exception {
        Path app = rig.workflow(
                "app",
                "f",
                Rig.fork("f", "a", "b", "c") + step("a", "j") + step("b", "j") + step("c", "j") + Rig.join("j", "end"));
        CompletableFuture<ActionResult> first = rig.holds("a");
        CompletableFuture<ActionResult> second = rig.holds("b");
        CompletableFuture<RunReport> run = CompletableFuture.supplyAsync(
                () -> rig.ladle.run(app, Map.of("ladle.actions.parallel", "2")), work -> new Thread(work).start());
        rig.awaitStart("b");
        assertThat(statuses(rig.ladle.show("1"))).containsExactly("a RUNNING", "b RUNNING");

        second.complete(ActionResult.NONE);
        rig.awaitStart("c");
        first.complete(ActionResult.NONE);

        assertThat(run.join().succeeded()).isTrue();
        assertThatThrownBy(() -> rig.ladle.run(app, Map.of("ladle.actions.parallel", "0")))
                .hasMessage("ladle.actions.parallel must be at least 1, not 0");
    }
}
