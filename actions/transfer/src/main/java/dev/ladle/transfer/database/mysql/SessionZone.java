package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Database;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The time zone of a session. The server often knows it only as {@code SYSTEM} or by an abbreviation that several zones
 * share, so it is recognised by its offsets. Two zones count as the same if their clocks have agreed for three years.
 */
final class SessionZone {
    private static final Duration BETWEEN_SAMPLES = Duration.ofDays(30);
    private static final int SAMPLES = 37;

    private SessionZone() {}

    /** The preferred zone if the session is in it, and else any other that it is in. */
    static Optional<ZoneId> of(Database database, ZoneId preferred) throws SQLException {
        List<Instant> samples = samples();
        List<ZoneOffset> shown = offsets(database, samples);
        for (ZoneId zone : List.of(preferred, shown.get(0))) {
            if (offsets(zone, samples).equals(shown) && changesAlike(database, zone)) {
                return Optional.of(zone);
            }
        }
        for (String name : ZoneId.getAvailableZoneIds().stream().sorted().toList()) {
            ZoneId zone = ZoneId.of(name);
            if (offsets(zone, samples).equals(shown) && changesAlike(database, zone)) {
                return Optional.of(zone);
            }
        }
        return Optional.empty();
    }

    static boolean same(ZoneId one, ZoneId other) {
        List<Instant> times = Stream.of(samples(), changes(one), changes(other))
                .flatMap(List::stream)
                .toList();
        return offsets(one, times).equals(offsets(other, times));
    }

    private static boolean changesAlike(Database database, ZoneId zone) throws SQLException {
        List<Instant> changes = changes(zone);
        return changes.isEmpty() || offsets(zone, changes).equals(offsets(database, changes));
    }

    /** From the present backwards. */
    private static List<Instant> samples() {
        return Stream.iterate(Instant.now(), time -> time.minus(BETWEEN_SAMPLES))
                .limit(SAMPLES)
                .toList();
    }

    /** The seconds on both sides of each change of the zone's clocks, within the time that the samples span. */
    private static List<Instant> changes(ZoneId zone) {
        Instant now = Instant.now();
        Instant earliest = now.minus(BETWEEN_SAMPLES.multipliedBy(SAMPLES));
        List<Instant> times = new ArrayList<>();
        for (ZoneOffsetTransition change = zone.getRules().previousTransition(now);
                change != null && change.getInstant().isAfter(earliest);
                change = zone.getRules().previousTransition(change.getInstant())) {
            times.addAll(List.of(change.getInstant().minusSeconds(1), change.getInstant()));
        }
        return times;
    }

    private static List<ZoneOffset> offsets(ZoneId zone, List<Instant> times) {
        return times.stream().map(zone.getRules()::getOffset).toList();
    }

    private static List<ZoneOffset> offsets(Database database, List<Instant> times) throws SQLException {
        String query = times.stream()
                .map(Instant::getEpochSecond)
                .map(second -> "TIMESTAMPDIFF(SECOND, '1970-01-01', FROM_UNIXTIME(" + second + ")) - " + second)
                .collect(Collectors.joining(", ", "SELECT CONCAT_WS(' ', ", ")"));
        return Stream.of(database.strings(query).get(0).split(" ", -1))
                .map(seconds -> ZoneOffset.ofTotalSeconds(Integer.parseInt(seconds)))
                .toList();
    }
}
