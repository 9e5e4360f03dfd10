package dev.ladle.engine.alerts;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.engine.settings.Settings;
import dev.ladle.metastore.alerts.Outbox;
import dev.ladle.metastore.alerts.ServerAddressStore;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Sends messages over the network. It throws a {@link LadleException}, without secrets, if they did not arrive. */
record MessageSender(Settings installed, Optional<MailSender> mail, ServerAddressStore servers) {
    static final String NOTIFICATION_TIMEOUT = "oozie.notification.url.connection.timeout";

    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int LONGEST_TIMEOUT_MILLIS = 600_000;

    /** False if the receiver is the installation's, and this process does not have its setting. */
    boolean reaches(Outbox.Receiver receiver) {
        Channel channel = Channel.labelled(receiver.channel());
        boolean addressKnown = !receiver.name().equals(channel.label())
                || new AlertSettings(installed).address(channel).isPresent();
        return addressKnown && (channel != Channel.EMAIL || mail.isPresent());
    }

    /** Sends messages for one receiver: several alerts as one digest, or a single notification. */
    void send(Channel channel, List<Outbox.Message> messages) {
        OutboxEntry first = OutboxEntry.of(messages.get(0));
        if (channel == Channel.NOTIFICATION) {
            call(first.notification().orElseThrow());
            return;
        }
        send(
                channel,
                installed.with(first.settings()),
                messages.stream()
                        .map(message -> {
                            OutboxEntry entry = OutboxEntry.of(message);
                            return new AlertMessage.Item(
                                    entry.id(), message.created(), entry.alert().orElseThrow());
                        })
                        .toList());
    }

    void send(Channel channel, Settings settings, List<AlertMessage.Item> alerts) {
        AlertMessage message =
                new AlertMessage(alerts, new AlertSettings(installed).console().or(servers::get));
        String address = new AlertSettings(settings)
                .address(channel)
                .orElseThrow(() -> new LadleException(channel.setting() + " is not set"));
        if (channel == Channel.WEBHOOK) {
            new HttpCall(channel.setting(), address, Optional.empty(), TIMEOUT).post(message.json());
            return;
        }
        try {
            mail.orElseThrow().send(settings, address, "[Ladle] " + message.subject(), message.plainText() + "\n");
        } catch (LadleException e) {
            // A mail server may repeat the login in its answer.
            SecretMasker masker = new SecretMasker();
            masker.concealIn(settings.asMap());
            throw new LadleException(masker.mask(String.valueOf(e.getMessage())));
        }
    }

    Duration notificationTimeout() {
        return Duration.ofMillis(installed.number(NOTIFICATION_TIMEOUT, TIMEOUT.toMillis(), 1, LONGEST_TIMEOUT_MILLIS));
    }

    private void call(OutboxEntry.Notification notification) {
        Proxy proxy = notification
                .proxy()
                .map(text -> HttpCall.proxy("the proxy of " + notification.property(), text))
                .orElse(Proxy.NO_PROXY);
        new HttpCall(notification.property(), notification.url(), Optional.of(proxy), notificationTimeout()).get();
    }
}
