package dev.ladle.engine.alerts;

import dev.ladle.engine.settings.Settings;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** A way in which messages leave. */
public enum Channel {
    EMAIL,
    WEBHOOK,
    /** A call of one of Oozie's notification URLs. */
    NOTIFICATION;

    private static final String MAIL_SERVER = "oozie.email.";

    /** Its name for users, and in the outbox. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    static Channel labelled(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT));
    }

    /** The setting that says where this channel's alerts go. */
    String setting() {
        return switch (this) {
            case EMAIL -> "ladle.alerts.email";
            case WEBHOOK -> "ladle.alerts.webhook";
            case NOTIFICATION -> throw new IllegalStateException("each notification has a URL of its own");
        };
    }

    /**
     * The settings of this channel that a run has given itself. A message carries only those, so that
     * it follows an installation's setting that is mended while it waits. There are none if the address is the
     * installation's, so that no job can lead those alerts through another mail server.
     */
    Map<String, String> overrides(Settings installed, Settings ofRun) {
        if (ofRun.text(setting()).equals(installed.text(setting()))) {
            return Map.of();
        }
        Map<String, String> own = new TreeMap<>();
        ofRun.asMap().forEach((name, value) -> {
            boolean applies = name.equals(setting()) || (this == EMAIL && name.startsWith(MAIL_SERVER));
            if (applies && ofRun.isOverridden(name)) {
                own.put(name, value);
            }
        });
        return own;
    }
}
