package dev.ladle.engine.schedule;

import static dev.ladle.engine.schedule.Bench.controls;
import static dev.ladle.engine.schedule.Bench.statuses;
import static dev.ladle.engine.schedule.Bench.time;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.application.Request;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunReport;
import dev.ladle.engine.run.Step;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.runs.SlaMiss;
import dev.ladle.testing.Eventually;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulingTest extends WithBench {
    private static List<Instant> nominalTimes(RunReport report) {
        return report.steps().stream()
                .map(step -> step.nominalTime().orElseThrow())
                .toList();
    }

    private String message(String id, int step) {
        return bench.ladle.show(id).steps().get(step).message().orElse("");
    }

    @Test
    void pastInstancesRunInOrderEachInAWorkflowOfItsOwn() {
        RunReport report = bench.run(bench.daily(3, ""));

        assertThat(report.status()).isEqualTo(RunStatus.SUCCEEDED);
        assertThat(bench.ran).containsExactly("a1", "b1", "a2", "b2", "a3", "b3");
        assertThat(bench.ladle
                        .show(report.steps().get(1).externalId().orElseThrow())
                        .run()
                        .parentId())
                .contains(report.id());
    }

    @Test
    void anInstanceIsCreatedWhenItsTimeComes() throws Exception {
        bench.setClock("2024-01-01T12:00Z");
        Bench.Live live = bench.start(bench.daily(3, ""));
        bench.awaitStatuses(live.id(), "SUCCEEDED", "PREP");
        assertThat(message(live.id(), 1)).isEqualTo("it is due at 2024-01-02T00:00Z");

        bench.setClock("2024-01-02T00:00Z");
        bench.awaitStatuses(live.id(), "SUCCEEDED", "SUCCEEDED", "PREP");
        bench.setClock("2024-01-09T00:00Z");

        assertThat(live.end().succeeded()).isTrue();
        assertThat(bench.ran).containsExactly("a1", "b1", "a2", "b2", "a3", "b3");
    }

    @ParameterizedTest
    @CsvSource({"LIFO,a3 a2 a1", "LAST_ONLY,a3", "NONE,a3"})
    void theExecutionOrderChoosesAmongLateInstances(String execution, String expected) {
        bench.setClock("2024-01-03T00:00Z");

        assertThat(bench.run(bench.daily(3, controls("execution", execution))).succeeded())
                .isTrue();
        assertThat(bench.ran).filteredOn(note -> note.startsWith("a")).containsExactly(expected.split(" "));
    }

    @Test
    void lastOnlySkipsAnInstanceThatIsOvertakenWhileItQueues() throws Exception {
        bench.setClock("2024-01-01T00:00Z");
        var first = bench.hold("a1");
        Bench.Live live = bench.start(bench.daily(3, controls("execution", "LAST_ONLY")));
        bench.awaitRan("a1");
        bench.setClock("2024-01-02T00:00Z");
        bench.awaitStatuses(live.id(), "RUNNING", "READY", "PREP");
        bench.setClock("2024-01-03T00:00Z");
        bench.awaitStatuses(live.id(), "RUNNING", "SKIPPED", "READY");
        assertThat(message(live.id(), 1)).endsWith("LAST_ONLY: the next instance fell due before it started");
        first.complete(ActionResult.NONE);

        assertThat(statuses(live.end())).containsExactly("SUCCEEDED", "SKIPPED", "SUCCEEDED");
    }

    @Test
    void concurrencyLimitsTheRunningInstances() throws Exception {
        var first = bench.hold("a1");
        var second = bench.hold("a2");
        Bench.Live live = bench.start(bench.daily(3, controls("concurrency", 2)));
        bench.awaitStatuses(live.id(), "RUNNING", "RUNNING", "READY");
        assertThat(message(live.id(), 2)).contains("<concurrency> 2");

        second.complete(ActionResult.NONE);
        bench.awaitStatuses(live.id(), "RUNNING", "SUCCEEDED", "SUCCEEDED");
        first.complete(ActionResult.NONE);
        assertThat(live.end().succeeded()).isTrue();
    }

    @Test
    void anyConcurrencyIsHonouredAndTheBoundOfNoLimitIsNamed() {
        assertThat(bench.ladle.plan(Request.of(bench.daily(1, controls("concurrency", 600)), Map.of())))
                .anyMatch(line -> line.contains("concurrency 600,"));
        assertThat(bench.ladle.plan(Request.of(bench.daily(1, controls("concurrency", -1)), Map.of())))
                .anyMatch(line -> line.contains("concurrency -1 (500 at once unless it is given a number),"));
    }

    @Test
    void anInstanceWaitsForItsDoneFlagAndSaysSo() throws Exception {
        bench.file("data/01/part-0", "");
        bench.file("data/02/_SUCCESS", "");
        Bench.Live live = bench.start(bench.daily(2, bench.input("${coord:current(0)}")));
        bench.awaitStatuses(live.id(), "WAITING", "SUCCEEDED");
        assertThat(message(live.id(), 0))
                .isEqualTo(
                        "input in lacks " + bench.directory + "/data/01/_SUCCESS; it times out at 2024-06-01T02:00Z");

        bench.file("data/01/_SUCCESS", "");
        bench.setClock("2024-06-01T00:01Z");

        assertThat(live.end().succeeded()).isTrue();
    }

    @Test
    void theThrottleHoldsLaterInstancesBackUntilEarlierOnesTimeOut() throws Exception {
        bench.file("data/03/_SUCCESS", "");
        Bench.Live live = bench.start(bench.daily(3, controls("throttle", 2) + bench.input("${coord:current(0)}")));
        bench.awaitStatuses(live.id(), "WAITING", "WAITING", "PREP");
        assertThat(message(live.id(), 2)).contains("<throttle> 2");

        bench.setClock("2024-06-01T02:00Z");

        RunReport report = live.end();
        assertThat(statuses(report)).containsExactly("TIMEDOUT", "TIMEDOUT", "SUCCEEDED");
        assertThat(report.status()).isEqualTo(RunStatus.DONEWITHERROR);
        assertThat(message(live.id(), 0)).contains("after 120 min", "data/01/_SUCCESS");
    }

    /** OOZIE-2063 */
    @Test
    void aThrottledCronCatchesUpWithEachTimeOnce() {
        bench.file("data/01/_SUCCESS", "");
        RunReport report = bench.run(bench.coordinator(
                "c",
                "frequency='*/2 * * * *' start='2024-01-01T00:00Z' end='2024-01-01T00:14Z' timezone='UTC'",
                controls("throttle", 2) + bench.input("${coord:current(0)}"),
                "${coord:formatTime(coord:nominalTime(), 'm')}"));

        assertThat(report.succeeded()).isTrue();
        assertThat(bench.ran)
                .filteredOn(note -> note.startsWith("a"))
                .containsExactly("a0", "a2", "a4", "a6", "a8", "a10", "a12");
    }

    /** OOZIE-2155 */
    @Test
    void storedTimesDoNotPassThroughTheJvmsZone() {
        TimeZone original = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        try {
            RunReport report = bench.run(bench.coordinator(
                    "c",
                    "frequency='60' start='2023-11-05T04:30Z' end='2023-11-05T08:00Z' timezone='America/New_York'",
                    "",
                    "x"));
            bench.restart();

            assertThat(nominalTimes(bench.ladle.show(report.id())))
                    .containsExactly(
                            time("2023-11-05T04:30Z"),
                            time("2023-11-05T05:30Z"),
                            time("2023-11-05T06:30Z"),
                            time("2023-11-05T07:30Z"));
        } finally {
            TimeZone.setDefault(original);
        }
    }

    /** The engine is stopped at each clock change. Skipping keeps the test from running thousands of workflows. */
    @ParameterizedTest
    @CsvSource({"${coord:hours(1)},8760", "30 * * * *,8760", "${coord:days(1)},365", "30 9 * * *,365"})
    void aYearWithRestartsHasEachInstanceOnce(String frequency, int instances) throws Exception {
        bench.setClock("2023-01-01T09:30Z");
        Bench.Live live = bench.start(bench.coordinator(
                "c",
                "frequency='" + frequency
                        + "' start='2023-01-01T09:30Z' end='2024-01-01T09:30Z' timezone='America/Los_Angeles'",
                controls("execution", "LAST_ONLY"),
                "${coord:nominalTime()}"));
        String id = live.id();
        for (String stop :
                List.of("2023-03-12T09:45Z", "2023-03-12T10:15Z", "2023-11-05T08:45Z", "2023-11-05T09:15Z")) {
            bench.setClock(stop);
            Eventually.holds(
                    "it catches up",
                    () -> nominalTimes(bench.ladle.show(id)).stream().anyMatch(time(stop)::isBefore));
            bench.restart();
            live = bench.resume(id);
        }
        bench.setClock("2024-02-01T00:00Z");

        RunReport report = live.end();
        List<Step> firstAttempts =
                report.steps().stream().filter(step -> step.attempt() == 1).toList();
        assertThat(report.succeeded()).isTrue();
        assertThat(firstAttempts.stream()
                        .map(step -> step.nominalTime().orElseThrow())
                        .collect(Collectors.toSet()))
                .hasSize(instances);
        assertThat(firstAttempts).hasSize(instances);
    }

    @Test
    void anSlaMissIsRecordedAndMailedWhileTheInstanceStillWaits() throws Exception {
        bench.setClock("2024-01-01T00:00Z");
        Path app = bench.daily(1, bench.input("${coord:current(0)}"));
        bench.edit(app, "</workflow>", """
                </workflow><sla:info><sla:nominal-time>${coord:nominalTime()}</sla:nominal-time>
                <sla:should-start>${10 * MINUTES}</sla:should-start><sla:should-end>${1 * HOURS}</sla:should-end>
                <sla:alert-events>start_miss</sla:alert-events><sla:alert-contact>ops@example.com</sla:alert-contact></sla:info>""");
        Bench.Live live = bench.start(app);
        bench.awaitStatuses(live.id(), "WAITING");
        bench.setClock("2024-01-01T00:11Z");
        Eventually.holds("the miss is mailed", () -> !bench.mails.isEmpty());
        bench.file("data/01/_SUCCESS", "");
        bench.setClock("2024-01-01T00:20Z");

        assertThat(live.end().missedDeadlines())
                .containsExactly(new SlaMiss("1", SlaMiss.Event.START_MISS, time("2024-01-01T00:10Z")));
        assertThat(bench.mails).extracting(Bench.Mail::to).containsExactly("ops@example.com");
    }

    @Test
    void aBackfillRunsEveryInstanceOfAPastRange() {
        Request request = Request.of(bench.daily(3, controls("execution", "LAST_ONLY")), Map.of());

        assertThat(bench.ladle
                        .backfill(request, "2023-12-30", "2024-01-02T00:00Z", RunListener.SILENT)
                        .succeeded())
                .isTrue();
        assertThat(bench.ran).containsExactly("a30", "b30", "a31", "b31", "a1", "b1");
        assertThatThrownBy(() -> bench.ladle.backfill(request, "2024-05-30", "2024-06-05", RunListener.SILENT))
                .hasMessageContaining("2024-06-02T00:00Z has not");
        assertThatThrownBy(() -> bench.ladle.planBackfill(request, "2024-01-02", "2024-01-02"))
                .hasMessageContaining("at no time");
    }
}
