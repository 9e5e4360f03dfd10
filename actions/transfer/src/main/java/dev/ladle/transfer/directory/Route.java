package dev.ladle.transfer.directory;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.source.SourceOptions;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * What a cursor needs to know of an import, whatever kind of destination that has.
 *
 * @param mergeKeys as for a {@link CursorContext}
 * @param zone the one in which last values are written, unless the connection has a session zone
 */
record Route(
        ConnectionOptions connection,
        SourceOptions source,
        Optional<IncrementalOptions> incremental,
        String destination,
        Optional<List<String>> mergeKeys,
        ZoneId zone) {

    static Route of(ImportPlan plan) {
        DirectoryTarget destination = plan.destination();
        return new Route(
                plan.connection(),
                plan.source(),
                plan.incremental(),
                destination.directory().text(),
                Optional.of(destination.mergeKeys()).filter(keys -> destination.mode() == DirectoryTarget.Mode.MERGE),
                plan.format().zone());
    }

    CursorOwner tracking() {
        return incremental.map(IncrementalOptions::tracking).orElseGet(CursorOwner.None::new);
    }

    Optional<String> lastValue() {
        return incremental.flatMap(IncrementalOptions::lastValue);
    }

    /** Whether another destination's name differs from this one's at most in its digits, as those of two days do. */
    boolean isOfSameSeries(String other) {
        return other.replaceAll("\\d+", "0").equals(destination.replaceAll("\\d+", "0"));
    }
}
