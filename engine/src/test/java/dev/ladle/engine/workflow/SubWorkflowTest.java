package dev.ladle.engine.workflow;

import static dev.ladle.engine.workflow.Rig.configuration;
import static dev.ladle.engine.workflow.Rig.fork;
import static dev.ladle.engine.workflow.Rig.join;
import static dev.ladle.engine.workflow.Rig.step;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.engine.Engine;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunReport;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunFilter;
import dev.ladle.metastore.runs.RunStatus;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubWorkflowTest extends WithRig {
    private static String call(String name, String ok, String app, String more) {
        return "<action name='%s'><sub-workflow><app-path>%s</app-path>%s</sub-workflow><ok to='%s'/><error to='fail'/></action>\n"
                .formatted(name, app, more, ok);
    }

    @ParameterizedTest
    @CsvSource({"<propagate-configuration/>, outer inline, global", "'', ' inline',"})
    void propertiesAndGlobalAreInheritedOnlyOnRequest(String propagate, String expected, String inherited) {
        rig.workflow("child", "x", step("x", "end", "fail", "<arg>[${wf:conf('a')} ${b}]</arg>"));
        Path parent = rig.workflow(
                "parent",
                "<global>" + configuration("g", "global") + "</global>",
                "sub",
                call("sub", "end", "${wf:appPath()}/../child", propagate + configuration("b", "inline")),
                "");

        assertThat(rig.ladle.run(parent, Map.of("a", "outer", "b", "outer")).succeeded())
                .isTrue();
        assertThat(rig.seen.get("x").body().childText("arg")).contains("[" + expected + "]");
        assertThat(rig.seen.get("x").configuration().get("g")).isEqualTo(inherited);
    }

    /** OOZIE-2029. */
    @Test
    void aRerunDoesNotRepeatWhatSucceededInsideTheChild() {
        rig.workflow("child", "export", step("export", "next") + step("next", "end"));
        rig.fails("next");
        RunReport first = rig.run(rig.workflow("parent", "sub", call("sub", "end", "../child", "")));
        assertThat(first.run().error().orElseThrow()).contains("next broke");

        assertThat(rig.rerun(first, Rerun.FAILED).succeeded()).isTrue();
        assertThat(rig.ran).containsExactly("next");
        rig.rerun(first, Rerun.ALL);
        assertThat(rig.ran).containsExactly("export", "next");
        assertThat(rig.ladle.runs(RunFilter.newest(9))).hasSize(2);
    }

    @Test
    void outputThatIsGoneIsMadeAgainInsideAChildThatSucceeded() {
        rig.workflow("child", "import", step("import", "other") + step("other", "end"));
        rig.fails("export");
        RunReport first =
                rig.run(rig.workflow("parent", "sub", call("sub", "export", "../child", "") + step("export", "end")));
        rig.outputGone.add("import");

        assertThat(rig.rerun(first, Rerun.FAILED).succeeded()).isTrue();
        assertThat(rig.ran).containsExactly("import", "export");
    }

    @Test
    void killingTheParentKillsTheChild() throws Exception {
        rig.workflow("child", "x", step("x", "end"));
        rig.holds("x");
        CompletableFuture<RunReport> parent =
                rig.start(rig.workflow("parent", "sub", call("sub", "end", "../child", "")));
        rig.awaitStart("x");
        rig.ladle.kill("1");

        assertThat(Rig.statuses(parent.join())).containsExactly("sub KILLED");
        assertThat(rig.ladle.runs(RunFilter.newest(9)))
                .extracting(Run::status)
                .containsExactly(RunStatus.KILLED, RunStatus.KILLED);
    }

    @Test
    void aWorkflowThatCallsItselfMeetsALimit() {
        RunReport report = rig.run(rig.workflow("app", "sub", call("sub", "end", ".", "")));

        assertThat(report.run().error().orElseThrow())
                .contains("may nest 50 deep")
                .hasSizeLessThan(1000);
    }

    @Test
    void soDoesOneThatCallsItselfOnBothPathsOfAFork() {
        RunReport report = rig.run(rig.workflow(
                "app",
                "f",
                fork("f", "a", "b") + call("a", "j", ".", "") + call("b", "j", ".", "") + join("j", "end")));

        assertThat(report.run().error().orElseThrow()).contains("may call itself 100 times");
        assertThat(rig.ladle.runs(new RunFilter(Optional.of(RunStatus.RUNNING), Optional.empty(), 9)))
                .isEmpty();
    }

    @Test
    void aPasswordStaysMaskedInAChildThatGetsItUnderAnotherName() {
        rig.workflow("child", "x", step("x", "end", "fail", "<arg>${p}</arg>"));
        rig.behaviour.put("x", context -> {
            throw new LadleException("got " + context.body().childText("arg").orElseThrow());
        });
        rig.ladle.run(
                rig.workflow("parent", "sub", call("sub", "end", "../child", configuration("p", "${dbPassword}"))),
                Map.of("dbPassword", "marker"));
        Run child = rig.ladle.show("2").run();

        assertThat(child.error()).contains("x: got ****");
        assertThat(Engine.of(rig.ladle).definitions().describe(child).properties())
                .containsEntry("p", "****");
    }

    @Test
    void aValueThatOnlyASubWorkflowUsesAsAPasswordIsMaskedAboveAndBesideItBeforeThatRuns() {
        rig.workflow("login", "x", step("x", "end", "fail", "<arg>--password</arg><arg>${word}</arg>"));
        rig.workflow(
                "middle", "sub", call("sub", "end", "${wf:appPath()}/../login", configuration("word", "${opener}")));
        rig.workflow("beside", "y", step("y", "end", "fail", "<arg>${opener}</arg>"));
        rig.behaviour.put("y", context -> {
            throw new LadleException("got " + context.body().childText("arg").orElseThrow());
        });
        String propagate = "<propagate-configuration/>";

        rig.ladle.run(
                rig.workflow(
                        "parent",
                        "a",
                        call("a", "b", "../beside", propagate) + call("b", "end", "../middle", propagate)),
                Map.of("opener", "marker", "plain", "shown"));

        assertThat(rig.ran).containsExactly("y");
        assertThat(rig.ladle.runs(RunFilter.newest(9))).hasSize(2).allSatisfy(run -> {
            assertThat(run.error().orElseThrow()).endsWith("got ****");
            assertThat(Engine.of(rig.ladle).definitions().describe(run).properties())
                    .containsEntry("opener", "****")
                    .containsEntry("plain", "shown");
        });
    }

    @Test
    void soIsOneOfASubWorkflowThatOnlyTheRunCanFindOnceThatHasStarted() {
        rig.workflow("OK", "x", step("x", "end", "fail", "<arg>--password</arg><arg>${opener}</arg>"));
        Path parent = rig.workflow(
                "parent",
                "a",
                step("a", "b")
                        + call(
                                "b",
                                "end",
                                "../${wf:transition('a') eq 'b' ? 'OK' : 'none'}",
                                "<propagate-configuration/>"));

        RunReport report = rig.ladle.run(parent, Map.of("opener", "marker"));

        assertThat(rig.ran).containsExactly("a", "x");
        assertThat(Engine.of(rig.ladle).definitions().describe(report.run()).properties())
                .containsEntry("opener", "****");
    }
}
