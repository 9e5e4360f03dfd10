package dev.ladle.sqoop.host;

import dev.ladle.engine.task.Task;
import dev.ladle.engine.task.TaskContext;
import dev.ladle.transfer.storage.SchemeStorage;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.Work;

/** A part of a transfer as a task. Its input is the name of the work's class, a line end, and the work's own input. */
public final class WorkTask implements Task {
    static String input(Class<? extends Work> work, String input) {
        return work.getName() + "\n" + input;
    }

    @Override
    public String run(String input, TaskContext context) throws ReflectiveOperationException {
        int end = input.indexOf('\n');
        Work work = Class.forName(input.substring(0, end), true, context.classLoader())
                .asSubclass(Work.class)
                .getConstructor()
                .newInstance();
        TransferContext site = TransferContext.of(
                new SchemeStorage(context.hadoop()),
                context.classLoader(),
                context.workingDirectory(),
                context.monitor(),
                context.cancellation());
        return Transfers.explained(() -> work.run(input.substring(end + 1), site));
    }
}
