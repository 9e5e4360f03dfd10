package dev.ladle.engine.schedule;

import dev.ladle.engine.error.LadleException;
import dev.ladle.schema.coordinator.Coordinator;
import dev.ladle.schema.time.ProcessingZone;
import dev.ladle.schema.xml.Place;
import java.time.Instant;
import java.util.Map;

/** Narrows a coordinator to a range of nominal times that have all passed. */
final class BackfillRange {
    private BackfillRange() {}

    /** The range includes its start and not its end. Each is a time as definitions write it, or a date. */
    static StoredCoordinator of(StoredCoordinator whole, String start, String end, Instant now) {
        ProcessingZone zone = whole.coordinator(Map.of()).processing();
        StoredCoordinator stored =
                whole.with(MaterializationRange.backfill(time(start, "--start", zone), time(end, "--end", zone)));
        Coordinator coordinator = stored.coordinator(Map.of());
        if (coordinator.firstTime().isEmpty()) {
            throw new LadleException("the coordinator runs " + coordinator.schedule() + ", and so at no time from "
                    + start + " up to, but not including, " + end);
        }
        coordinator.timeAfter(now).ifPresent(future -> {
            throw new LadleException("a backfill is for times that have passed, and " + zone.format(future)
                    + " has not. Give an earlier --end");
        });
        return stored;
    }

    /** A date alone means its first minute. */
    private static Instant time(String text, String option, ProcessingZone zone) {
        return zone.parse(
                text.matches("\\d{4}-\\d\\d-\\d\\d")
                        ? text + "T00:00" + zone.offset().getId()
                        : text,
                Place.of(option));
    }
}
