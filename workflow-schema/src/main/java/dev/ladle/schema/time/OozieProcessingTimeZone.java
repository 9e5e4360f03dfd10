package dev.ladle.schema.time;

import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Place;
import dev.ladle.schema.xml.Problem;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The fixed offset in which dates are written, dataset paths are named and cron is matched. */
public record OozieProcessingTimeZone(ZoneOffset offset) {
    public static final String SETTING = "oozie.processing.timezone";
    public static final OozieProcessingTimeZone UTC = new OozieProcessingTimeZone(ZoneOffset.UTC);

    private static final Pattern DATE =
            Pattern.compile("(\\d{4})-(\\d{1,2})-(\\d{1,2})T(\\d{1,3}):(\\d{1,2})(Z|[+-]\\d\\d:?\\d\\d)");
    private static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mmXX", Locale.ROOT);

    /** Reads the value of {@link #SETTING}: {@code UTC}, or an offset such as {@code GMT+0800}. */
    public static OozieProcessingTimeZone of(String setting) {
        Place place = Place.of(SETTING);
        if (OozieTimeZones.parse(setting, place).normalized() instanceof ZoneOffset offset) {
            return new OozieProcessingTimeZone(offset);
        }
        throw new DefinitionException(
                place, "'" + setting + "' is not a fixed offset; use UTC or one such as GMT+0800");
    }

    /** Reads {@code 2024-01-31T08:00Z}, or {@code 2024-01-31T16:00+0800} if that is this zone's offset. */
    public Instant parse(String text, Place place) {
        OffsetDateTime time = read(text, place);
        otherZone(time, place).ifPresent(problem -> {
            throw problem.exception();
        });
        return time.toInstant();
    }

    /** Why {@link #parse} would fail. A date in another zone is valid, but cannot run with this setting. */
    public Optional<Problem> check(String text, Place place) {
        try {
            return otherZone(read(text, place), place);
        } catch (DefinitionException e) {
            return Optional.of(Problem.of(e));
        }
    }

    private OffsetDateTime read(String text, Place place) {
        var date = DATE.matcher(text.trim());
        if (!date.matches()) {
            throw new DefinitionException(
                    place, "'" + text + "' is not a date such as " + format(Instant.parse("2024-01-31T08:00:00Z")));
        }
        try {
            return LocalDateTime.of(
                            Integer.parseInt(date.group(1)),
                            Integer.parseInt(date.group(2)),
                            Integer.parseInt(date.group(3)),
                            Integer.parseInt(date.group(4)),
                            Integer.parseInt(date.group(5)))
                    .atOffset(ZoneOffset.of(date.group(6)));
        } catch (DateTimeException e) {
            throw new DefinitionException(place, "'" + text + "' is not a date: " + e.getMessage());
        }
    }

    // The instant is clear, but the application's paths and cron times would silently be in another zone.
    private Optional<Problem> otherZone(OffsetDateTime time, Place place) {
        ZoneOffset written = time.getOffset();
        if (written.equals(offset) || written.equals(ZoneOffset.UTC)) {
            return Optional.empty();
        }
        return Optional.of(Problem.unsupported(
                place,
                "dates outside " + SETTING,
                FORMAT.format(time) + " is not in the processing zone; set " + SETTING + "=GMT"
                        + written.getId().replace(":", "") + " as on the Oozie server, or write the date with Z"));
    }

    public String format(Instant instant) {
        return FORMAT.format(instant.atOffset(offset));
    }
}
