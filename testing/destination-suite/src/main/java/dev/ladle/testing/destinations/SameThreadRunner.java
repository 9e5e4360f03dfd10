package dev.ladle.testing.destinations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.engine.task.TaskJob;
import dev.ladle.engine.task.TaskRunner;
import dev.ladle.transfer.work.PortableTask;
import dev.ladle.transfer.work.TransferContext;
import java.util.List;

/** Runs a transfer's tasks one after another on the calling thread, with the test's own file system. */
public record SameThreadRunner(TransferContext context) implements TaskRunner {
    @Override
    public List<String> run(TaskJob job) {
        return job.inputs().stream()
                .map(input -> PortableTask.EntryPoint.run(input, context))
                .toList();
    }

    @Override
    public boolean remote() {
        return false;
    }

    /** Runs each task three times, as a cluster may, and counts the second attempt. */
    public static TaskRunner repeating(TaskRunner real) {
        return new TaskRunner() {
            @Override
            public List<String> run(TaskJob job) {
                assertThat(job.repeatable()).isTrue();
                real.run(job);
                List<String> counted = real.run(job);
                real.run(job);
                return counted;
            }

            @Override
            public boolean remote() {
                return true;
            }
        };
    }
}
