package dev.ladle.schema.time;

import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Place;
import java.time.DateTimeException;
import java.time.ZoneId;

/** Time zones by the names that Oozie accepts. */
public final class OozieTimeZones {
    private OozieTimeZones() {}

    /** Takes region names, offsets such as {@code GMT+0800} and Java's three-letter names such as {@code PST}. */
    public static ZoneId parse(String name, Place place) {
        try {
            return ZoneId.of(name.trim(), ZoneId.SHORT_IDS);
        } catch (DateTimeException e) {
            throw new DefinitionException(
                    place, "unknown time zone '" + name + "'; use a name such as UTC, Europe/Paris or GMT+08:00");
        }
    }
}
