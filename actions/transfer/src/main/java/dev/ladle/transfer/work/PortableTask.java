package dev.ladle.transfer.work;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.ladle.engine.task.Task;
import dev.ladle.engine.task.TaskContext;
import dev.ladle.transfer.storage.SchemeRoutingFileStorage;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;

/**
 * Work that runs on a thread or in a YARN container. An implementation is a record, which travels there as JSON and may
 * hold passwords. Its result comes back the same way, and must be small.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
public interface PortableTask<R> {
    R run(TransferContext context) throws IOException;

    /** What the engine's task runners start. */
    final class EntryPoint implements Task {
        @Override
        public String run(String input, TaskContext task) {
            Storage storage = new SchemeRoutingFileStorage(task.hadoop());
            return run(
                    input,
                    TransferContext.of(
                            storage, task.classLoader(), task.workingDirectory(), task.monitor(), task.cancellation()));
        }

        public static String run(String input, TransferContext context) {
            PortableTask<?> work = Json.read(input, PortableTask.class);
            return UserErrors.explained(() -> Json.write(work.run(context)));
        }
    }
}
