package dev.ladle.app.oozie;

import dev.ladle.schema.text.PropertiesAndXmlFormats;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** Writes times and properties in Oozie's formats. */
final class OozieJsonFormats {
    /** The client silently drops a time in any other form, RFC 1123's one-digit days included. */
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    private OozieJsonFormats() {}

    static String time(Instant time) {
        return TIME.format(time);
    }

    static @Nullable String time(Optional<Instant> time) {
        return time.map(TIME::format).orElse(null);
    }

    static String configuration(Map<String, String> properties) {
        return PropertiesAndXmlFormats.asConfiguration(properties, StringEscapeUtils::escapeXml10);
    }
}
