package dev.ladle.basic.email;

import dev.ladle.engine.action.ActionException;
import dev.ladle.engine.settings.Settings;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The mail server that Oozie's {@code oozie.email.smtp.*} settings describe. */
final class SmtpServer {
    private static final String PREFIX = "oozie.email.smtp.";

    private final Settings settings;
    private final String host;
    private final int port;
    private final boolean logIn;
    private final boolean loginWithheld;
    private final Properties properties = new Properties();

    SmtpServer(Settings settings) {
        this.settings = settings;
        host = host(settings);
        port = port(settings);
        boolean auth = settings.flag(PREFIX + "auth", false);
        loginWithheld = auth
                && password().isPresent()
                && !settings.isOverridden(PREFIX + "password")
                && !isInstallationsServer(settings);
        logIn = auth && !loginWithheld;
        String startTls = Boolean.toString(requiresTls(settings));
        String timeout = Long.toString(settings.number(PREFIX + "socket.timeout.ms", 10_000));

        properties.setProperty("mail.smtp.host", host);
        properties.setProperty("mail.smtp.port", Integer.toString(port));
        properties.setProperty("mail.smtp.auth", Boolean.toString(logIn));
        properties.setProperty("mail.smtp.starttls.enable", startTls);
        // Otherwise a server that offers no TLS would get the password in the clear.
        properties.setProperty("mail.smtp.starttls.required", startTls);
        properties.setProperty("mail.smtp.ssl.checkserveridentity", "true");
        properties.setProperty("mail.smtp.connectiontimeout", timeout);
        properties.setProperty("mail.smtp.timeout", timeout);
        properties.setProperty("mail.smtp.writetimeout", timeout);
    }

    Optional<String> password() {
        return settings.text(PREFIX + "password");
    }

    MimeMessage newMessage() {
        return new MimeMessage(Session.getInstance(properties));
    }

    /** As {@link #newMessage}, for one that goes to the other recipients if the server refuses some. */
    MimeMessage newMessageForAny() {
        properties.setProperty("mail.smtp.sendpartial", "true");
        return newMessage();
    }

    void send(MimeMessage message) {
        try {
            if (logIn) {
                Transport.send(message, required("username"), required("password"));
            } else {
                Transport.send(message);
            }
        } catch (MessagingException e) {
            if (e instanceof SendFailedException partly
                    && partly.getValidSentAddresses() != null
                    && partly.getValidSentAddresses().length > 0) {
                // Another try would repeat it for those who have it.
                LoggerFactory.getLogger(SmtpServer.class)
                        .warn("The mail server did not take every recipient: {}", reasons(e));
                return;
            }
            throw new ActionException(
                    "EM007",
                    "cannot send the e-mail through " + host + ":" + port + ": " + reasons(e) + ". The settings "
                            + PREFIX + "* name the server and the login"
                            + (loginWithheld
                                    ? ". This job changes the server or turns TLS off, so it must give its own "
                                            + PREFIX + "password"
                                    : ""));
        }
    }

    private static boolean isInstallationsServer(Settings settings) {
        Settings installed = settings.installed();
        return host(settings).equalsIgnoreCase(host(installed))
                && port(settings) == port(installed)
                && (requiresTls(settings) || !requiresTls(installed));
    }

    private static String host(Settings settings) {
        return settings.text(PREFIX + "host").orElse("localhost");
    }

    private static int port(Settings settings) {
        return settings.number(PREFIX + "port", 25, 1, 65535);
    }

    private static boolean requiresTls(Settings settings) {
        return settings.flag(PREFIX + "starttls.enable", false);
    }

    private String required(String name) {
        return settings.text(PREFIX + name)
                .orElseThrow(() ->
                        new ActionException("EM007", PREFIX + "auth is true, but " + PREFIX + name + " is not set"));
    }

    private static String reasons(MessagingException failure) {
        return Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .map(cause -> Objects.requireNonNullElse(cause.getMessage(), cause.toString())
                        .strip())
                .distinct()
                .collect(Collectors.joining("; "));
    }
}
