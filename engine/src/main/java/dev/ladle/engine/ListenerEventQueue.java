package dev.ladle.engine;

import dev.ladle.engine.run.DaemonThreadFactory;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.Step;
import dev.ladle.engine.run.UniformRunListener;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Delivers events to a listener in order, on a thread of its own and in bounded memory. Adding one never waits. */
final class ListenerEventQueue implements UniformRunListener, AutoCloseable {
    /** Sizes are estimates, in bytes. Log lines get half of the room, so that they cannot crowd out the other events. */
    private static final long CAPACITY = 32 << 20;

    private static final int EVENT_SIZE = 1000;
    private static final int LINE_OVERHEAD = 100;

    private final RunListener listener;
    private final Duration timeout;

    /** Its thread starts with the first event. An event that comes after the run has returned is discarded. */
    private final ExecutorService delivery = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            DaemonThreadFactory.daemons("ladle-listener"),
            new ThreadPoolExecutor.DiscardPolicy());

    /** The row counts that wait in the queue, by run and step. A newer count updates the one that waits. */
    private final Map<List<String>, AtomicLong> waitingCounts = new HashMap<>();

    /** Counts the events that were dropped since the last one that was queued, unless the listener has been told. */
    private @Nullable AtomicLong dropped;

    private long size;

    ListenerEventQueue(RunListener listener, Duration timeout) {
        this.listener = listener;
        this.timeout = timeout;
    }

    @Override
    public void forward(String runId, Consumer<RunListener> event) {
        offer(runId, EVENT_SIZE, CAPACITY, event);
    }

    @Override
    public void logged(String runId, String step, String line) {
        offer(runId, LINE_OVERHEAD + 2L * line.length(), CAPACITY / 2, to -> to.logged(runId, step, line));
    }

    @Override
    public synchronized void moved(String runId, String step, long rows) {
        List<String> key = List.of(runId, step);
        AtomicLong waiting = waitingCounts.get(key);
        AtomicLong count = new AtomicLong(rows);
        if (waiting != null) {
            waiting.accumulateAndGet(rows, Math::max);
        } else if (offer(runId, EVENT_SIZE, CAPACITY, to -> to.moved(runId, step, take(key, count)))) {
            waitingCounts.put(key, count);
        }
    }

    @Override
    public synchronized void stepEnded(String runId, Step step) {
        // The counts of the next attempt belong after this event.
        waitingCounts.remove(List.of(runId, step.name()));
        UniformRunListener.super.stepEnded(runId, step);
    }

    /** Waits for the listener to catch up, also on an interrupted thread. After the timeout, delivery goes on unawaited. */
    @Override
    public void close() {
        delivery.shutdown();
        boolean interrupted = Thread.interrupted();
        try {
            if (!delivery.awaitTermination(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS)) {
                LoggerFactory.getLogger(RunListener.class)
                        .warn("A run has ended, and its listener has not caught up in {} s", timeout.toSeconds());
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized boolean offer(String runId, long bytes, long limit, Consumer<RunListener> event) {
        if (size < limit) {
            dropped = null;
            enqueue(bytes, event);
            return true;
        }
        if (dropped == null) {
            AtomicLong count = new AtomicLong();
            dropped = count;
            enqueue(LINE_OVERHEAD, to -> to.logged(runId, "", dropNotice(count)));
        }
        dropped.incrementAndGet();
        return false;
    }

    private void enqueue(long bytes, Consumer<RunListener> event) {
        size += bytes;
        delivery.execute(() -> {
            synchronized (this) {
                size -= bytes;
            }
            event.accept(listener);
        });
    }

    private synchronized long take(List<String> key, AtomicLong count) {
        waitingCounts.remove(key, count);
        return count.get();
    }

    private synchronized String dropNotice(AtomicLong count) {
        if (count.equals(dropped)) {
            dropped = null;
        }
        return "warning: " + count + " events were dropped here, because the listener fell behind";
    }
}
