package dev.ladle.engine.schedule;

import static dev.ladle.engine.schedule.Bench.choosing;
import static dev.ladle.engine.schedule.Bench.statuses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.Engine;
import dev.ladle.engine.action.Origin;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunReport;
import dev.ladle.engine.run.Step;
import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.runs.RunStatus;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("each-metastore")
class InstanceRerunTest extends WithBench {
    private static final String DAY_OF_YEAR = "${coord:formatTime(coord:nominalTime(), 'D')}";

    /** OOZIE-2020 */
    @Test
    void oneCommandRerunsExactlyTheInstancesThatFailed() {
        List<String> broken = List.of("b3", "b17", "b18", "b42", "b64", "b99", "b100");
        bench.failing.addAll(broken);
        RunReport first = bench.run(bench.daily("c", 100, "", DAY_OF_YEAR));
        assertThat(first.status()).isEqualTo(RunStatus.DONEWITHERROR);
        assertThat(first.run().error()).contains("7 of 100 instances did not succeed");

        RunReport second = bench.rerun(first.id(), Rerun.FAILED);

        assertThat(second.succeeded()).isTrue();
        assertThat(bench.ran).isEqualTo(broken);
        assertThat(second.steps())
                .filteredOn(step -> step.name().equals("17"))
                .extracting(Step::message)
                .containsExactly(Optional.of("b17 broke"), Optional.empty());
        assertThatThrownBy(() -> bench.rerun(first.id(), Rerun.FAILED)).hasMessageContaining("add --all");
    }

    /** OOZIE-2390 */
    @Test
    void rerunningWhatFailedKeepsTheOutputOfWhatDidNot() {
        bench.effects.put("a1", () -> bench.file("data/01/part", "rows"));
        bench.failing.add("b1");
        RunReport first = bench.run(bench.daily(1, bench.output("${DAY}")));
        assertThat(first.status()).isEqualTo(RunStatus.KILLED);

        assertThat(bench.rerun(first.id(), Rerun.FAILED).succeeded()).isTrue();
        assertThat(bench.ran).containsExactly("b1");
        assertThat(bench.directory.resolve("data/01/part")).exists();
    }

    @Test
    void aFaultInTheStoreDoesNotLeaveAReopenedWorkflowWithoutADriver() {
        bench.failing.add("b1");
        RunReport first = bench.run(bench.daily(1, ""));
        String workflow = bench.origins.get("b1").runId();
        Metastore store = Engine.of(bench.ladle).metastore();
        store.update(session -> session.execute(
                "ALTER TABLE instance ADD CONSTRAINT fault CHECK (attempt = 1 OR status <> 'RUNNING')"));

        assertThatThrownBy(() -> bench.rerun(first.id(), Rerun.FAILED))
                .hasMessageContaining("cannot use the metastore");
        assertThat(bench.ladle.show(workflow).status()).isEqualTo(RunStatus.KILLED);

        store.update(session -> session.execute("ALTER TABLE instance DROP CONSTRAINT fault"));
        assertThat(bench.resume(first.id()).end().succeeded()).isTrue();
        assertThat(bench.ran).containsExactly("b1");
    }

    /** OOZIE-1514 */
    @Test
    void anInstanceWithoutInputsRerunsAtOnceAsANewWorkflowOfTheSameStep() {
        RunReport first = bench.run(bench.daily(2, ""));
        Origin before = bench.origins.get("a1");

        assertThat(bench.rerun(first.id(), choosing(true, "1", false, false)).succeeded())
                .isTrue();

        assertThat(bench.ran).containsExactly("a1", "b1");
        assertThat(bench.origins.get("a1").step())
                .isEqualTo(before.step())
                .isNotEqualTo(bench.origins.get("a2").step());
        assertThat(bench.origins.get("a1").runId()).isNotEqualTo(before.runId());
    }

    @Test
    void aRerunFromScratchDeletesOnlyItsOwnOutput() {
        List.of("01[ab]", "01a", "02[ab]", "03[ab]").forEach(name -> bench.file("data/" + name + "/part", "rows"));
        RunReport first = bench.run(bench.daily(3, bench.output("${DAY}[ab]")));

        bench.rerun(first.id(), choosing(true, "2", false, true));
        bench.rerun(first.id(), choosing(true, "1", false, false));

        assertThat(bench.directory.resolve("data").toFile().list())
                .containsExactlyInAnyOrder("01a", "02[ab]", "03[ab]");
    }

    @Test
    void anOutputThatOtherInstancesShareIsNotDeleted() {
        Path shared = bench.file("data/01/part", "rows");
        RunReport first = bench.run(bench.daily(2, bench.output("${MONTH}")));

        assertThatThrownBy(() -> bench.rerun(first.id(), choosing(true, "2", false, false)))
                .hasMessageContainingAll("instance 1 also wrote", "--no-cleanup");
        assertThat(shared).exists();
        assertThat(bench.ladle.show(first.id()).succeeded()).isTrue();
    }

    @Test
    void anOutputThatHoldsTheOutputOfOtherInstancesIsNotDeleted() {
        String id = bench.run(bench.daily(2, bench.output("${DAY == 1 ? 'all' : concat('all/', DAY)}")))
                .id();

        assertThatThrownBy(() -> bench.rerun(id, choosing(true, "1", false, false)))
                .hasMessageContaining("data/all, which instance 2 also wrote");
    }

    @Test
    void instancesAreChosenByNumberOrDate() {
        bench.failing.addAll(List.of("a1", "a2", "a4", "a5"));
        String id = bench.run(bench.daily(5, "")).id();

        assertThat(statuses(bench.rerun(id, choosing(false, "2-3, 5", false, false))))
                .containsExactly("KILLED", "SUCCEEDED", "SUCCEEDED", "KILLED", "SUCCEEDED");
        assertThat(bench.ran).containsExactly("a2", "b2", "a5", "b5");
        var dates = new Rerun.Instances(
                Optional.empty(), Optional.of("2024-01-03T00:00Z::2024-01-04T00:00Z"), false, false);
        bench.rerun(id, new Rerun(true, Optional.empty(), dates, Map.of()));
        assertThat(bench.ran).containsExactly("a3", "b3", "a4", "b4");
        assertThatThrownBy(() -> bench.rerun(id, choosing(false, "1,9", false, false)))
                .hasMessageContaining("no instance 9");
        assertThatThrownBy(() -> bench.rerun(id, choosing(false, "one", false, false)))
                .hasMessageContaining("numbers and ranges");
        assertThatThrownBy(() -> bench.rerun(id, Rerun.from("b"))).hasMessageContaining("only a workflow has nodes");
    }

    @Test
    void latestKeepsItsChoiceUnlessRefreshed() {
        bench.setClock("2024-01-05T00:00Z");
        bench.file("data/02/_SUCCESS", "");
        String id = bench.run(bench.daily(
                        "c", 1, bench.input("${coord:latest(0)}"), "${replaceAll(coord:dataIn('in'), '.*/', '')}"))
                .id();
        bench.file("data/04/_SUCCESS", "");
        bench.file("data/08/_SUCCESS", "");
        bench.setClock("2024-01-09T00:00Z");

        bench.rerun(id, Rerun.ALL);
        assertThat(bench.ran).containsExactly("a02", "b02");
        bench.rerun(id, choosing(true, null, true, false));
        assertThat(bench.ran).containsExactly("a08", "b08");
    }

    @Test
    void newPropertiesReachOnlyTheRerunInstancesAndStayWithThem() {
        bench.failing.add("b2old");
        Path app = bench.daily("c", 2, "", Bench.DAY + "${tag}");
        String id = bench.ladle
                .run(app, Map.of("tag", "old", "oozie.wf.rerun.failnodes", "false"))
                .id();

        bench.rerun(id, Rerun.FAILED.with(Map.of("tag", "new")));
        assertThat(bench.ran).containsExactly("b2new");
        bench.rerun(id, Rerun.ALL);
        assertThat(bench.ran).containsExactly("a1old", "b1old", "a2new", "b2new");
    }

    @Test
    void aWorkflowThatWasMendedByItselfIsNotRunAgain() {
        bench.failing.add("b1");
        RunReport first = bench.run(bench.daily(1, ""));
        bench.rerun(first.steps().get(0).externalId().orElseThrow(), Rerun.FAILED);

        assertThat(bench.rerun(first.id(), Rerun.FAILED).succeeded()).isTrue();
        assertThat(bench.ran).isEmpty();
    }

    @Test
    void aCoordinatorThatStillRunsTakesARerun() throws Exception {
        bench.setClock("2024-01-02T06:00Z");
        bench.failing.add("b1");
        Bench.Live live = bench.start(bench.daily(3, ""));
        bench.awaitStatuses(live.id(), "KILLED", "SUCCEEDED", "PREP");
        assertThat(bench.ladle.show(live.id()).hasFailedInstances()).isTrue();

        RunReport after = bench.rerun(live.id(), Rerun.FAILED);

        assertThat(after.status()).isEqualTo(RunStatus.RUNNING);
        assertThat(statuses(after)).containsExactly("SUCCEEDED", "SUCCEEDED", "PREP");
        assertThat(bench.ran).containsExactly("b1");
    }
}
