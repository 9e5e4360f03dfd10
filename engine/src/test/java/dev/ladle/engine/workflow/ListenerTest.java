package dev.ladle.engine.workflow;

import static dev.ladle.engine.workflow.Rig.step;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.engine.Ladle;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.application.Request;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunReport;
import dev.ladle.engine.run.Step;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStatus;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListenerTest extends WithRig {
    @Test
    void aListenerThatThrowsFailsNothing() throws Exception {
        rig.behaviour.put("a", context -> {
            context.workplace().monitor().rows(1);
            context.workplace().monitor().info("committed");
            return ActionResult.NONE;
        });
        RunListener broken = (RunListener) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {RunListener.class}, (proxy, method, arguments) -> {
                    throw new IllegalStateException("the listener broke");
                });

        RunReport report = run(broken);

        assertThat(Rig.statuses(report)).containsExactly("a OK", "b OK");
        assertThat(report.succeeded()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"kill", "stop", "close"})
    void aListenerMayEndItsOwnRun(String call) throws Exception {
        rig.holds("b");

        RunReport report = run(new RunListener() {
            @Override
            public void stepStarted(String runId, Step step) {
                if (step.name().equals("b")) {
                    switch (call) {
                        case "kill" -> rig.ladle.kill(runId);
                        case "stop" -> rig.ladle.stop();
                        default -> rig.ladle.close();
                    }
                }
            }
        });

        assertThat(report.status()).isEqualTo(RunStatus.KILLED);
        assertThat(Rig.statuses(report)).containsExactly("a OK", "b KILLED");
    }

    @Test
    void aSlowListenerHasHeardEverythingInOrderWhenRunReturns() throws Exception {
        rig.behaviour.put("a", context -> {
            context.workplace().monitor().info("one");
            context.workplace().monitor().info("two");
            return ActionResult.NONE;
        });
        List<String> heard = new CopyOnWriteArrayList<>();

        run(new RunListener() {
            @Override
            public void logged(String runId, String step, String line) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
                heard.add(line);
            }

            @Override
            public void stepEnded(String runId, Step step) {
                heard.add(step.name() + " " + step.state());
            }

            @Override
            public void runEnded(Run run) {
                heard.add(run.status().name());
            }
        });

        assertThat(heard).containsExactly(":start: OK", "one", "two", "a OK", "b OK", "end OK", "SUCCEEDED");
    }

    @Test
    void aStuckListenerBlocksNothingAndLaterHearsWhatWasKept() throws Exception {
        String line = "x".repeat(100_000);
        rig.behaviour.put("a", context -> {
            for (int i = 0; i < 200; i++) {
                context.workplace().monitor().info(line);
                context.workplace().monitor().rows(1);
            }
            return ActionResult.NONE;
        });
        CompletableFuture<Boolean> release = new CompletableFuture<>();
        CompletableFuture<Run> ended = new CompletableFuture<>();
        List<String> lines = new CopyOnWriteArrayList<>();
        List<Long> counts = new CopyOnWriteArrayList<>();
        RunListener stuck = new RunListener() {
            @Override
            public void runStarted(Run run) {
                release.join();
            }

            @Override
            public void logged(String runId, String step, String text) {
                lines.add(text);
            }

            @Override
            public void moved(String runId, String step, long rows) {
                counts.add(rows);
            }

            @Override
            public void runEnded(Run run) {
                ended.complete(run);
            }
        };

        RunReport report;
        try (Ladle ladle = Ladle.builder(rig.directory.resolve("other"))
                .environment(Map.of())
                .actionType(rig)
                .listenerTimeout(Duration.ofMillis(100))
                .open()) {
            report = ladle.run(Request.of(rig.workflow("app", "a", step("a", "end")), Map.of()), stuck);
            assertThat(report.succeeded()).isTrue();
            assertThat(ladle.log(report, report.steps().get(1)).orElseThrow())
                    .content()
                    .hasLineCount(200);
        } finally {
            release.complete(true);
        }

        assertThat(ended.get(1, TimeUnit.MINUTES).id()).isEqualTo(report.id());
        assertThat(counts).containsExactly(200L);
        long kept = lines.stream().filter(line::equals).count();
        assertThat(kept).isBetween(50L, 100L);
        assertThat(lines.subList((int) kept, lines.size()))
                .containsExactly(
                        "warning: " + (200 - kept) + " events were dropped here, because the listener fell behind");
    }

    private RunReport run(RunListener listener) throws Exception {
        Request request = Request.of(rig.workflow("app", "a", step("a", "b") + step("b", "end")), Map.of());
        CompletableFuture<RunReport> report = new CompletableFuture<>();
        Thread thread = new Thread(() -> report.completeAsync(() -> rig.ladle.run(request, listener), Runnable::run));
        thread.start();
        try {
            return report.get(1, TimeUnit.MINUTES);
        } finally {
            // Frees a run that waits for itself.
            thread.interrupt();
        }
    }
}
