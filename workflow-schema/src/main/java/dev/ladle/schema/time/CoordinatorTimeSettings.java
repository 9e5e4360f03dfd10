package dev.ladle.schema.time;

import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Place;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * How an installation reads a coordinator's times.
 *
 * @param cronInCoordinatorZone whether cron is matched in the coordinator's zone instead of the processing zone
 */
public record CoordinatorTimeSettings(OozieProcessingTimeZone processing, boolean cronInCoordinatorZone) {
    public static final String CRON_ZONE = "ladle.cron.zone";
    public static final CoordinatorTimeSettings DEFAULT =
            new CoordinatorTimeSettings(OozieProcessingTimeZone.UTC, false);

    public static CoordinatorTimeSettings of(Function<String, Optional<String>> settings) {
        String cron = settings.apply(CRON_ZONE).orElse("processing").trim().toLowerCase(Locale.ROOT);
        if (!cron.equals("processing") && !cron.equals("coordinator")) {
            throw new DefinitionException(
                    Place.of(CRON_ZONE), "expected processing or coordinator, but found '" + cron + "'");
        }
        return new CoordinatorTimeSettings(
                settings.apply(OozieProcessingTimeZone.SETTING)
                        .map(OozieProcessingTimeZone::of)
                        .orElse(OozieProcessingTimeZone.UTC),
                cron.equals("coordinator"));
    }

    /** The settings that {@link #of} reads back to an equal value. */
    public Map<String, String> asProperties() {
        return Map.of(
                OozieProcessingTimeZone.SETTING,
                processing.offset().getId(),
                CRON_ZONE,
                cronInCoordinatorZone ? "coordinator" : "processing");
    }

    public ZoneId cronZone(ZoneId coordinatorZone) {
        return cronInCoordinatorZone ? coordinatorZone : processing.offset();
    }
}
