package dev.ladle.engine.alerts;

import dev.ladle.engine.error.FailureMessages;
import dev.ladle.metastore.PeriodicTaskExecutor;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.alerts.Outbox;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Empties the outbox in the background. One timer thread claims receivers and stores the outcomes. Each receiver is
 * sent to on a thread of its own, so that one that hangs holds up no other.
 */
final class OutboxDispatcher {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(5);
    private static final int MOST_IN_DIGEST = 1000;
    private static final int MOST_OF_EACH_CHANNEL = 10_000;
    private static final Duration TRIM_PERIOD = Duration.ofMinutes(1);

    /** How long an exit waits for another job's failing receiver. Without it, a short command could never deliver to one. */
    private static final Duration SHORT_WAIT = Duration.ofSeconds(1);

    /** Each job may name its own receivers. The installation's are sent to beyond this number. */
    private static final int MOST_AT_ONCE = 32;

    /** As in Oozie. A notification that its receiver will never take must not hold up those behind it. */
    private static final int MOST_REFUSALS = 4;

    private final Outbox outbox;
    private final MessageSender sender;
    private final Clock clock;

    private final PeriodicTaskExecutor timer = new PeriodicTaskExecutor(OutboxDispatcher::daemon);
    private final AtomicBoolean started = new AtomicBoolean();
    private final AtomicBoolean woken = new AtomicBoolean();

    /** The receivers that this process has written to. It tries them at once, since they may have been mended. */
    private final Set<String> own = ConcurrentHashMap.newKeySet();

    // This object's monitor guards the fields below.

    /** The receivers that this process has claimed. */
    private final Map<String, Delivery> sending = new HashMap<>();

    /** The receivers that have failed here. */
    private final Set<String> failing = new HashSet<>();

    /** The receivers whose claim met a fault in the metastore, and may have been stored all the same. */
    private final Set<String> doubtful = new HashSet<>();

    private Instant nextTrim = Instant.MIN;
    private boolean draining;

    OutboxDispatcher(Outbox outbox, MessageSender sender, Clock clock) {
        this.outbox = outbox;
        this.sender = sender;
        this.clock = clock;
    }

    /**
     * Looks at the outbox soon, and regularly from then on. It may be called in a transaction, since the look follows
     * that transaction's commit.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // It repeats until the timer is shut down.
    void wake() {
        try {
            if (!started.getAndSet(true)) {
                timer.scheduleWithFixedDelay(this::dispatch, POLL.toMillis(), POLL.toMillis(), TimeUnit.MILLISECONDS);
            }
            if (!woken.getAndSet(true)) {
                // If this look fails, the next regular one reports why.
                timer.execute(this::dispatch);
            }
        } catch (RejectedExecutionException e) {
            // The engine has closed, and the message is left to the next process.
        }
    }

    /** As {@link #wake}, for a receiver that this process has a message for. */
    void wakeFor(String receiver) {
        own.add(receiver);
        wake();
    }

    boolean started() {
        return started.get();
    }

    /** As {@link #drain}, but as if this process had written to every receiver. */
    void drainAll(Duration wait) {
        outbox.receivers().forEach(receiver -> own.add(receiver.name()));
        drain(wait);
    }

    /**
     * Ends the sending in the background. For at most the given time it sends what is due, and gives each of its own
     * receivers that has failed one more try.
     *
     * @return the receivers that still have messages due, as far as this process has tried them
     */
    synchronized Set<String> drain(Duration wait) {
        long start = System.nanoTime();
        LongSupplier left = () -> waitForDeliveries(wait).toNanos() - (System.nanoTime() - start);
        draining = true;
        failing.removeAll(own);
        try {
            settleAndStart();
            while (left.getAsLong() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, left.getAsLong());
                settleAndStart();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Set<String> unreached = new TreeSet<>(failing);
        unreached.addAll(sending.keySet());
        // The next process must know that these are slow.
        // The claims are released here, since those of an embedding program that lives on would never lapse.
        sending.forEach((name, delivery) -> outbox.metastore().update(session -> {
            putOff(delivery, "no answer came before the process ended");
            outbox.release(name, ProcessId.current());
        }));
        sending.clear();
        return unreached;
    }

    void close() {
        timer.shutdown();
    }

    private Duration waitForDeliveries(Duration longest) {
        return sending.values().stream()
                .map(delivery -> delivery.receiver)
                .map(receiver -> own.contains(receiver.name()) || receiver.failures() == 0
                        ? longest
                        : ObjectUtils.min(longest, SHORT_WAIT))
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    private synchronized void dispatch() {
        woken.set(false);
        if (!draining) {
            settleAndStart();
        }
    }

    private void settleAndStart() {
        for (String receiver : List.copyOf(doubtful)) {
            outbox.release(receiver, ProcessId.current());
            doubtful.remove(receiver);
        }
        for (Delivery delivery : List.copyOf(sending.values())) {
            if (delivery.done) {
                // If the metastore fails here, the claim stays, and the next look stores the outcome.
                settle(delivery);
                sending.remove(delivery.receiver.name());
            }
        }
        Instant now = clock.instant();
        if (!now.isBefore(nextTrim)) {
            trim(now);
        }
        for (Outbox.Receiver receiver : outbox.withDueMessages(now)) {
            boolean early = receiver.retryAt().filter(now::isBefore).isPresent();
            boolean backingOff =
                    failing.contains(receiver.name()) ? draining || early : early && !own.contains(receiver.name());
            boolean room = sending.size() < MOST_AT_ONCE || receiver.name().equals(receiver.channel());
            if (!backingOff && room && !sending.containsKey(receiver.name()) && sender.reaches(receiver)) {
                start(receiver, now);
            }
        }
    }

    private void trim(Instant now) {
        int dropped = outbox.metastore().transaction(session -> {
            // In a transaction, so that no message is being added meanwhile.
            own.retainAll(outbox.receivers().stream().map(Outbox.Receiver::name).collect(Collectors.toSet()));
            return outbox.trim(now.minus(OutboxWriter.LONGEST_WAIT), MOST_OF_EACH_CHANNEL);
        });
        nextTrim = now.plus(TRIM_PERIOD);
        if (dropped > 0) {
            LoggerFactory.getLogger(OutboxDispatcher.class)
                    .warn("The {} oldest undelivered alerts and notifications are given up", dropped);
        }
    }

    private void start(Outbox.Receiver receiver, Instant now) {
        Channel channel = Channel.labelled(receiver.channel());
        doubtful.add(receiver.name());
        List<Outbox.Message> messages = outbox.metastore().transaction(session -> {
            // Another process may have sent them since the receivers were read.
            List<Outbox.Message> due =
                    outbox.due(receiver.name(), now, channel == Channel.NOTIFICATION ? 1 : MOST_IN_DIGEST);
            return !due.isEmpty() && outbox.claim(receiver.name(), ProcessId.current()) ? due : List.of();
        });
        doubtful.remove(receiver.name());
        if (!messages.isEmpty()) {
            Delivery delivery = new Delivery(receiver, channel, messages);
            sending.put(receiver.name(), delivery);
            daemon(delivery).start();
        }
    }

    private void settle(Delivery delivery) {
        String name = delivery.receiver.name();
        RuntimeException failure = delivery.failure;
        boolean refused = failure instanceof HttpCall.RefusedException && delivery.channel == Channel.NOTIFICATION;
        String error = failure == null ? "" : FailureMessages.message(failure);
        boolean givenUp = outbox.metastore().transaction(session -> {
            boolean last = refused && outbox.refused(delivery.messages.get(0)) >= MOST_REFUSALS;
            if (failure == null) {
                outbox.delivered(name, delivery.messages);
            } else if (last) {
                outbox.drop(name, delivery.messages);
            } else {
                putOff(delivery, error);
            }
            outbox.release(name, ProcessId.current());
            return last;
        });
        if (givenUp) {
            LoggerFactory.getLogger(OutboxDispatcher.class).warn("A notification is given up: {}", error);
        }
        if (failure == null || givenUp) {
            failing.remove(name);
        } else if (failing.add(name) && delivery.isNews()) {
            LoggerFactory.getLogger(OutboxDispatcher.class)
                    .warn("Delivery to {} failed, and is tried again: {}", name, error);
        }
    }

    private void putOff(Delivery delivery, String error) {
        outbox.failed(delivery.receiver.name(), clock.instant().plus(backoff(delivery.receiver.failures())), error);
    }

    /** One second after the first failure, and twice as long after each further one. */
    static Duration backoff(int earlierFailures) {
        return Duration.ofSeconds(Math.min(1L << Math.min(earlierFailures, 30), LONGEST_BACKOFF.toSeconds()));
    }

    static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "ladle-alerts");
        thread.setDaemon(true);
        return thread;
    }

    /** One attempt to send to a receiver. */
    private final class Delivery implements Runnable {
        final Outbox.Receiver receiver;
        final Channel channel;
        final List<Outbox.Message> messages;
        volatile @Nullable RuntimeException failure;
        volatile boolean done;

        Delivery(Outbox.Receiver receiver, Channel channel, List<Outbox.Message> messages) {
            this.receiver = receiver;
            this.channel = channel;
            this.messages = messages;
        }

        /** While the dispatcher drains, a receiver that was known to fail is not reported again. */
        boolean isNews() {
            return !draining || receiver.failures() == 0;
        }

        @Override
        public void run() {
            try {
                sender.send(channel, messages);
            } catch (RuntimeException e) {
                failure = e;
            } catch (Error e) {
                // An action that fills the heap can fail any thread.
                failure = new IllegalStateException(e);
            }
            synchronized (OutboxDispatcher.this) {
                done = true;
                OutboxDispatcher.this.notifyAll();
                if (!draining) {
                    wake();
                }
            }
        }
    }
}
