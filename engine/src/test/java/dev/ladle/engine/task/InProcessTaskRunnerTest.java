package dev.ladle.engine.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.error.LadleException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class InProcessTaskRunnerTest {
    private final Cancellation cancellation = new Cancellation();
    private final TaskRunner runner = new InProcessTaskRunner(new TaskRunnerEnvironment(
            "owner",
            Path.of("."),
            List.of(),
            List.of(),
            getClass().getClassLoader(),
            Configuration::new,
            text -> text,
            Monitor.ofLines(line -> {}),
            cancellation));

    @Test
    void resultsComeInTheOrderOfTheInputs() {
        assertThat(runner.run(job("a", "b", "c"))).containsExactly("A", "B", "C");
    }

    @Test
    void theFirstFailureStopsTheOthersAndIsTheOneReported() {
        assertThatThrownBy(() -> runner.run(job("wait", "fail")))
                .isInstanceOf(LadleException.class)
                .hasMessage("disk full");
    }

    @Test
    void aCancelledJobStartsNothing() {
        cancellation.request();

        assertThatThrownBy(() -> runner.run(job("a"))).isInstanceOf(CancellationException.class);
    }

    private static TaskJob job(String... inputs) {
        return new TaskJob("job", Shout.class, List.of(inputs), 2, true);
    }

    public static final class Shout implements Task {
        @Override
        public String run(String input, TaskContext context) throws Exception {
            if (input.equals("wait")) {
                CountDownLatch stopped = new CountDownLatch(1);
                context.cancellation().onRequest(stopped::countDown);
                stopped.await();
                throw new IOException("stopped");
            }
            if (input.equals("fail")) {
                throw new IOException("disk full");
            }
            return input.toUpperCase(Locale.ROOT);
        }
    }
}
