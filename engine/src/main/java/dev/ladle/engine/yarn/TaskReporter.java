package dev.ladle.engine.yarn;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.Monitor;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A task's monitor in its container. Once a second it sends the engine what has gathered, tells MapReduce that the
 * task is alive, and looks whether it should stop.
 */
final class TaskReporter implements Monitor {
    private static final String COUNTER_GROUP = "Ladle";
    private static final String ROWS_COUNTER = "ROWS";
    private static final Logger LOG = LoggerFactory.getLogger(TaskReporter.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final int MAX_UNSENT_CHARACTERS = 1 << 20;
    private static final int CHARACTERS_PER_EVENT = 50;

    private final JobDirectory directory;
    private final int task;
    private final TaskAttemptContext container;
    private final Cancellation cancellation;
    private final ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "ladle-reporter");
        thread.setDaemon(true);
        return thread;
    });
    private final AtomicLong rows = new AtomicLong();
    private final List<TaskReport.Event> unsent = new ArrayList<>();
    private int unsentCharacters;
    private long sequence;
    private Future<?> ticks = CompletableFuture.completedFuture(null);

    TaskReporter(JobDirectory directory, int task, TaskAttemptContext container, Cancellation cancellation) {
        this.directory = directory;
        this.task = task;
        this.container = container;
        this.cancellation = cancellation;
    }

    /** Announces the attempt before it does anything, so that an engine that stops the job knows to wait for it. */
    void start() throws IOException {
        add(TaskReport.Event.of(TaskReport.Kind.STARTED, ""));
        send();
        tick();
        cancellation.throwIfRequested();
        ticks = sender.scheduleWithFixedDelay(
                this::tick, INTERVAL.toMillis(), INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    }

    void finish(TaskReport.Event outcome) throws IOException {
        ticks.cancel(false);
        sender.shutdown();
        add(outcome);
        send();
    }

    @Override
    public void info(String message) {
        say(TaskReport.Kind.INFO, message);
    }

    @Override
    public void warn(String message) {
        say(TaskReport.Kind.WARN, message);
    }

    @Override
    public void rows(long added) {
        rows.addAndGet(added);
    }

    /** A task that talks faster than the reports leave is held back, so that its lines neither pile up nor get lost. */
    private void say(TaskReport.Kind kind, String message) {
        if (add(TaskReport.Event.of(kind, message)) > MAX_UNSENT_CHARACTERS) {
            tick();
        }
    }

    private synchronized int add(TaskReport.Event event) {
        unsent.add(event);
        unsentCharacters += event.text().length() + CHARACTERS_PER_EVENT;
        return unsentCharacters;
    }

    private void tick() {
        container.progress();
        try {
            if (directory.withdrawn()) {
                cancellation.request();
            }
            send();
        } catch (IOException e) {
            LOG.warn("cannot report to Ladle; trying again", e);
        }
    }

    private synchronized void send() throws IOException {
        long moved = rows.get();
        if (moved == 0 && unsent.isEmpty()) {
            return;
        }
        directory.send(new TaskReport(task, container.getTaskAttemptID().toString(), moved, unsent), sequence++);
        container.getCounter(COUNTER_GROUP, ROWS_COUNTER).increment(moved);
        rows.addAndGet(-moved);
        unsent.clear();
        unsentCharacters = 0;
    }
}
