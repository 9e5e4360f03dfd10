package dev.ladle.engine.workflow;

import static dev.ladle.engine.workflow.Rig.step;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.application.Request;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunReport;
import dev.ladle.engine.run.Step;
import dev.ladle.metastore.runs.RunStatus;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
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
            public void stepEnded(String runId, Step step) {
                if (step.name().equals("a")) {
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
