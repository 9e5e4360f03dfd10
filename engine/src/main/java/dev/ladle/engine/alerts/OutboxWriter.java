package dev.ladle.engine.alerts;

import dev.ladle.engine.settings.Settings;
import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.alerts.AlertHistory;
import dev.ladle.metastore.alerts.Outbox;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Puts messages into the outbox, in the caller's transaction. */
final class OutboxWriter {
    static final Duration LONGEST_WAIT = Duration.ofDays(7);

    /** Old topics are forgotten once for so many messages. */
    private static final int FORGET_EVERY = 100;

    private final Outbox outbox;
    private final AlertHistory history;
    private final Settings installed;
    private final Clock clock;
    private final Consumer<String> wake;
    private final AtomicInteger written = new AtomicInteger();

    /** The latest alert that this process has raised on each topic, for as long as it could wait. */
    private final Map<Topic, Raised> raised = new ConcurrentHashMap<>();

    /** A channel, with the settings that say where it leads. */
    record Address(Channel channel, Settings settings) {}

    /** Alerts on one topic are joined into digests. */
    private record Topic(String receiver, String job, Alert.Event event) {
        String stored() {
            return receiver + " " + event + " " + job;
        }
    }

    /** {@code repeated} says whether this process had raised one on the topic before. */
    private record Raised(String jobName, Instant due, boolean repeated) {}

    OutboxWriter(Outbox outbox, Settings installed, Clock clock, Consumer<String> wake) {
        this.outbox = outbox;
        this.history = new AlertHistory(outbox.metastore());
        this.installed = installed;
        this.clock = clock;
        this.wake = wake;
    }

    Metastore metastore() {
        return outbox.metastore();
    }

    AlertHistory history() {
        return history;
    }

    Settings installed() {
        return installed;
    }

    Instant now() {
        return clock.instant();
    }

    /** Where these settings send alerts. */
    static List<Address> addresses(Settings settings) {
        return new AlertSettings(settings)
                .channels().stream()
                        .map(channel -> new Address(channel, settings))
                        .toList();
    }

    /** Queues an alert once for each receiver. It is due at once, unless one like it went out a short time ago. */
    void raise(Alert alert, List<Address> addresses) {
        String id = UUID.randomUUID().toString();
        String job = alert.job().type() + " " + alert.job().name();
        Map<String, Address> byReceiver = new HashMap<>();
        addresses.forEach(address -> byReceiver.put(OutboxEntry.receiver(address.channel(), own(address)), address));
        byReceiver.forEach((receiver, address) -> metastore().update(session -> {
            Topic topic = new Topic(receiver, job, alert.event());
            Instant due =
                    history.schedule(topic.stored(), now(), new AlertSettings(address.settings()).digestInterval());
            if (outbox.hasten(receiver, job, due)) {
                raised.replaceAll((other, last) -> other.receiver().equals(receiver)
                                && other.job().equals(job)
                                && last.due().isAfter(due)
                        ? new Raised(last.jobName(), due, last.repeated())
                        : last);
            }
            OutboxEntry entry = new OutboxEntry(id, own(address), Optional.of(alert), Optional.empty());
            add(address.channel(), receiver, job, due, entry);
            raised.put(topic, new Raised(alert.job().name(), due, raised.containsKey(topic)));
        }));
    }

    /** Queues a notification behind the earlier ones that have the same address. */
    void notify(Map<String, String> address, OutboxEntry.Notification notification) {
        OutboxEntry entry =
                new OutboxEntry(UUID.randomUUID().toString(), Map.of(), Optional.empty(), Optional.of(notification));
        add(Channel.NOTIFICATION, OutboxEntry.receiver(Channel.NOTIFICATION, address), "", now(), entry);
    }

    /**
     * Makes the digests due that this process has filled, as a backfill does, since no other process may follow it. A
     * single alert stays held, or a job that cron starts every minute would send one every minute.
     *
     * @return the names of the jobs whose alerts stay held
     */
    Set<String> releaseDigests() {
        Set<String> held = new TreeSet<>();
        Instant now = now();
        raised.forEach((topic, last) -> {
            if (last.due().isAfter(now) && last.repeated()) {
                outbox.hasten(topic.receiver(), topic.job(), now);
            } else if (last.due().isAfter(now)) {
                held.add(last.jobName());
            }
        });
        return held;
    }

    private Map<String, String> own(Address address) {
        return address.channel().overrides(installed, address.settings());
    }

    private void add(Channel channel, String receiver, String job, Instant due, OutboxEntry entry) {
        outbox.add(channel.label(), receiver, job, now(), due, entry.stored());
        if (written.getAndIncrement() % FORGET_EVERY == 0) {
            Instant before = now().minus(LONGEST_WAIT);
            history.forget(before);
            raised.values().removeIf(last -> last.due().isBefore(before));
        }
        wake.accept(receiver);
    }
}
