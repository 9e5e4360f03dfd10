package dev.ladle.transfer.importing;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.source.Source;
import dev.ladle.transfer.source.SourceOptions;
import dev.ladle.transfer.work.Site;
import java.time.ZoneId;
import java.util.Optional;

/**
 * What a cursor needs to know of an import, whatever kind of destination that has.
 *
 * @param merged whether a row that is delivered twice does no harm
 * @param zone the one in which last values are written, unless the connection has a session zone
 */
record Route(
        ConnectionOptions connection,
        SourceOptions source,
        Optional<Incremental> incremental,
        String destination,
        boolean merged,
        ZoneId zone) {
    static Route of(ImportPlan plan) {
        return new Route(
                plan.connection(),
                plan.source(),
                plan.incremental(),
                plan.destination().directory().text(),
                plan.destination().mode() == Destination.Mode.MERGE,
                plan.format().zone());
    }

    /** Opens the source so that it also reads rows that are not committed. */
    Source openUncommitted(Site site) {
        ConnectionOptions relaxed = new ConnectionOptions(
                connection.url(),
                connection.user(),
                connection.password(),
                connection.driver(),
                connection.properties(),
                connection.schema(),
                connection.fetchSize(),
                true);
        return Source.open(relaxed, source, site);
    }
}
