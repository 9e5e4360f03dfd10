package dev.ladle.testing;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.StringJoiner;

/** Copies a time zone's rules into the tables of MySQL or MariaDB, which are empty in a new server. */
final class MySqlZones {
    private static final Instant FROM = Instant.parse("2000-01-01T00:00:00Z");
    private static final Instant UNTIL = Instant.parse("2037-01-01T00:00:00Z");

    private MySqlZones() {}

    /** The zone must change between two offsets. */
    static String[] statements(String name, ZoneId zone) {
        ZoneOffsetTransition first = zone.getRules().nextTransition(FROM);
        StringJoiner changes = new StringJoiner(", ");
        for (ZoneOffsetTransition change = first;
                change != null && change.getInstant().isBefore(UNTIL);
                change = zone.getRules().nextTransition(change.getInstant())) {
            changes.add("(@zone, " + change.toEpochSecond() + ", " + (change.isGap() == first.isGap() ? 1 : 0) + ")");
        }
        return new String[] {
            "INSERT INTO mysql.time_zone (Use_leap_seconds) VALUES ('N')",
            "SET @zone = LAST_INSERT_ID()",
            "INSERT INTO mysql.time_zone_name VALUES ('" + name + "', @zone)",
            "INSERT INTO mysql.time_zone_transition_type VALUES (@zone, 0, "
                    + first.getOffsetBefore().getTotalSeconds() + ", 0, 'A'), (@zone, 1, "
                    + first.getOffsetAfter().getTotalSeconds() + ", 1, 'B')",
            "INSERT INTO mysql.time_zone_transition VALUES " + changes
        };
    }
}
