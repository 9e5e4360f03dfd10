package dev.ladle.transfer.directory;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.source.SourceOptions;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * One import into a {@link Sink}.
 *
 * @param zone the one in which last values are written
 */
public record SinkPlan(
        ConnectionOptions connection,
        SourceOptions source,
        Sink sink,
        Optional<IncrementalOptions> incremental,
        ZoneId zone) {
    Route route() {
        return new Route(
                connection, source, incremental, sink.name() + " " + sink.generation(), Optional.of(List.of()), zone);
    }
}
