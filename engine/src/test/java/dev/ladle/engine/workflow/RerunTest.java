package dev.ladle.engine.workflow;

import static dev.ladle.engine.workflow.Rig.fork;
import static dev.ladle.engine.workflow.Rig.join;
import static dev.ladle.engine.workflow.Rig.statuses;
import static dev.ladle.engine.workflow.Rig.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.engine.Engine;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.action.Origin;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunReport;
import dev.ladle.engine.run.RunStateJsonCodec;
import dev.ladle.metastore.runs.RunStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RerunTest extends WithRig {
    private static final String CHAIN =
            step("a", "b") + step("b", "c", "fail", "<arg>${x}-${y}-${wf:run()}</arg>") + step("c", "end");

    @Test
    void onlyWhatDidNotSucceedRunsWithStoredPropertiesUnderOverrides() {
        rig.fails("b");
        RunReport first = rig.ladle.run(
                rig.workflow("app", "a", CHAIN), Map.of("x", "1", "y", "2", "oozie.wf.rerun.failnodes", "false"));
        String pass = rig.seen.get("b").origin().pass();
        RunReport second = rig.rerun(first, Rerun.FAILED.with(Map.of("y", "3")));

        assertThat(second.id()).isEqualTo(first.id());
        assertThat(statuses(second)).containsExactly("a OK", "b ERROR", "b OK", "c OK");
        assertThat(rig.seen.get("b").body().childText("arg")).contains("1-3-1");
        assertThat(rig.seen.get("b").origin().pass()).isEqualTo(pass);
    }

    @Test
    void valuesThatRerunsHaveReplacedStayHiddenFromThoseWhoMayOnlyLook() {
        RunReport first = rig.ladle.run(
                rig.workflow("app", "a", step("a", "end", "fail", "<arg>key=written</arg>")),
                Map.of("dbLogin", "oldest"));
        rig.workflow("app", "a", step("a", "end"));
        rig.rerun(first, Rerun.ALL.with(Map.of("dbLogin", "older")));
        rig.rerun(first, Rerun.ALL.with(Map.of("dbLogin", "newest")));

        var description = Engine.of(rig.ladle).definitions().describe(first.run());
        String line = "tried oldest older newest written";
        assertThat(description.restricted().masker().mask(line)).isEqualTo("tried **** **** **** ****");
        assertThat(description.masker().mask(line)).isEqualTo(line);
    }

    @Test
    void aRunThatWasStoredWithoutReplacedValuesOpens() throws IOException {
        RunReport first = rig.run(rig.workflow("app", "a", step("a", "end")));
        ObjectNode stored = (ObjectNode)
                new ObjectMapper().readTree(Engine.of(rig.ladle).runStore().definition(first.id()));
        stored.retain("submission", "name", "xml", "defaults", "lineage", "redoneFrom");

        assertThat(RunStateJsonCodec.write(RunStateJsonCodec.read(stored.toString(), StoredWorkflow.class)))
                .isEqualTo(Engine.of(rig.ladle).runStore().definition(first.id()));
    }

    @Test
    void aRunThatSucceededIsRerunOnlyFromANodeOrWhole() {
        RunReport first = rig.ladle.run(rig.workflow("app", "a", CHAIN), Map.of("x", "1", "y", "2"));
        Origin before = rig.seen.get("b").origin();

        assertThatThrownBy(() -> rig.rerun(first, Rerun.FAILED)).hasMessageContaining("--from NODE or --all");
        assertThatThrownBy(() -> rig.rerun(first, Rerun.from("nope"))).hasMessageContaining("no node nope");
        assertThat(rig.ladle.show(first.id()).run()).isEqualTo(first.run());

        rig.rerun(first, Rerun.from("b"));
        assertThat(rig.ran).containsExactly("b", "c");
        assertThat(rig.seen.get("b").origin().step()).isEqualTo(before.step());
        assertThat(rig.seen.get("b").origin().pass()).isNotEqualTo(before.pass());
        rig.rerun(first, Rerun.ALL);
        assertThat(rig.ran).containsExactly("a", "b", "c");
    }

    @Test
    void oozieSkipsTheNamedNodesAndRerunsAllOthers() {
        rig.fails("c");
        RunReport first = rig.ladle.run(rig.workflow("app", "a", CHAIN), Map.of("x", "1", "y", "2"));

        assertThatThrownBy(
                        () -> rig.rerun(first, Rerun.FAILED.with(Map.of(Rerun.SKIP, "b", Rerun.FAILED_ONLY, "true"))))
                .hasMessageContaining("not both");
        assertThatThrownBy(() -> rig.rerun(first, Rerun.FAILED.with(Map.of(Rerun.SKIP, "end"))))
                .hasMessageContaining("has not ended as OK or ERROR");
        assertThat(rig.rerun(first, Rerun.FAILED.with(Map.of(Rerun.SKIP, "b"))).succeeded())
                .isTrue();
        assertThat(rig.ran).containsExactly("a", "c");
    }

    /** OOZIE-1879 and OOZIE-1993. */
    @ParameterizedTest
    @ValueSource(strings = {"a", "b1"})
    void afterAnUnevenForkOnlyTheFailedNodeRunsWhicheverPathEndedLast(String slow) throws Exception {
        CompletableFuture<ActionResult> release = rig.holds(slow);
        rig.fails("c");
        CompletableFuture<RunReport> first = rig.start(rig.workflow(
                "app",
                "f",
                fork("f", "a", "b1")
                        + step("a", "j")
                        + step("b1", "b2")
                        + step("b2", "j")
                        + join("j", "c")
                        + step("c", "end")));
        rig.awaitStart(slow.equals("a") ? "b2" : "a");
        release.complete(ActionResult.NONE);

        assertThat(rig.rerun(first.join(), Rerun.FAILED).succeeded()).isTrue();
        assertThat(rig.ran).containsExactly("c");
    }

    @Test
    void aDecisionAboutAFailureIsMadeAnewAndAnEarlierOneStands() {
        String decisions = """
                <decision name='before'><switch><case to='a'>${wf:run() eq 0}</case><default to='fail'/></switch></decision>
                <decision name='after'><switch><case to='end'>${empty wf:lastErrorNode()}</case><default to='fail'/></switch></decision>
                """;
        rig.fails("a");
        RunReport first = rig.run(rig.workflow("app", "before", decisions + step("a", "after", "after", "")));

        assertThat(first.status()).isEqualTo(RunStatus.KILLED);
        assertThat(rig.rerun(first, Rerun.FAILED).succeeded()).isTrue();
    }

    @Test
    void aMendedDefinitionIsReadAnew() {
        rig.fails("b");
        RunReport first = rig.run(rig.workflow("app", "a", step("a", "b") + step("b", "end")));
        rig.workflow("app", "a", step("a", "instead") + step("instead", "end"));

        assertThat(rig.rerun(first, Rerun.FAILED).succeeded()).isTrue();
        assertThat(rig.ran).containsExactly("instead");
    }

    @Test
    void anActionWhoseOutputIsGoneRunsAgainOnlyIfALaterOneNeedsIt() {
        rig.fails("b");
        RunReport first = rig.run(rig.workflow(
                "app",
                "a",
                step("a", "b", "alert", "")
                        + step("b", "c", "c", "")
                        + step("c", "end", "alert", "")
                        + step("alert", "fail")));
        rig.outputGone.addAll(List.of("a", "c"));

        assertThat(rig.rerun(first, Rerun.FAILED).succeeded()).isTrue();
        assertThat(rig.ran).containsExactly("a", "b");
    }

    @Test
    void aDecisionThatGaveUpIsMadeAnew() {
        String decision =
                "<decision name='ready'><switch><case to='a'>${fs:exists(flag)}</case><default to='alert'/></switch></decision>";
        RunReport first = rig.ladle.run(
                rig.workflow("app", "ready", decision + step("a", "end") + step("alert", "fail")),
                Map.of("flag", rig.directory.resolve("flag").toString()));
        rig.file("flag", "");

        assertThat(rig.rerun(first, Rerun.FAILED).succeeded()).isTrue();
        assertThat(rig.ran).containsExactly("a");
    }

    @Test
    void whatASucceededActionOnceNeededMayBeGone() throws IOException {
        Path file = rig.file("app/once.txt", "");
        String mail =
                "<action name='a'><email xmlns='urn:test'><file>once.txt</file></email><ok to='b'/><error to='fail'/></action>";
        rig.fails("b");
        RunReport first = rig.run(rig.workflow("app", "a", mail + step("b", "end")));
        Files.delete(file);

        assertThat(rig.rerun(first, Rerun.FAILED).succeeded()).isTrue();
        assertThat(rig.mails).hasSize(1);
    }

    @Test
    void aKillWhileLostOutputIsBeingSetAsideEndsTheRun() {
        rig.fails("b");
        RunReport first = rig.run(rig.workflow("app", "a", step("a", "b") + step("b", "end")));
        rig.outputGone.add("a");
        RunListener killer = new RunListener() {
            @Override
            public void logged(String runId, String step, String line) {
                Engine.of(rig.ladle).runStore().requestKill(runId);
            }
        };

        // The engine's own view calls the listener on the run's thread, so the kill comes at exactly that point.
        assertThat(Engine.of(rig.ladle)
                        .api()
                        .rerun(first.id(), Rerun.FAILED, killer)
                        .run()
                        .error())
                .contains("killed on request");
        assertThat(rig.ran).containsExactly("a", "b");
    }
}
