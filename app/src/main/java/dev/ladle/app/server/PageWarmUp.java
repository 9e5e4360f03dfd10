package dev.ladle.app.server;

import dev.ladle.app.http.ServerServices;
import dev.ladle.engine.error.Failures;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunQuery;
import dev.ladle.metastore.runs.RunStatus;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jetty.server.LocalConnector;
import org.slf4j.LoggerFactory;

/** Asks a server that has just started for its main pages, so that no person waits for their classes and indexes to load. */
final class PageWarmUp {
    private static final List<String> LISTS =
            List.of("/", "/runs", "/schedules", "/metrics", "/oozie/v2/jobs", "/oozie/v2/jobs?jobtype=coord");

    private PageWarmUp() {}

    /** The requests stay inside the process. A page that fails is logged as for any caller. */
    static void send(org.eclipse.jetty.server.Server jetty, ServerServices services) {
        LocalConnector connector = new LocalConnector(jetty);
        try {
            connector.start();
            for (String path : paths(services)) {
                connector.getResponse("GET " + path + " HTTP/1.0\r\nAuthorization: Bearer "
                        + services.tokens().admin().orElseThrow() + "\r\n\r\n");
            }
            connector.stop();
        } catch (Exception e) {
            LoggerFactory.getLogger(PageWarmUp.class).warn("Cannot prepare the pages: {}", Failures.message(e));
        }
    }

    private static List<String> paths(ServerServices services) {
        Stream<String> details = Stream.of(RunKind.WORKFLOW, RunKind.COORDINATOR)
                .map(kind ->
                        new RunQuery(Set.of(kind), Set.of(RunStatus.values()), "", Optional.empty(), Long.MAX_VALUE, 1))
                .flatMap(newest -> services.ladle().inspector().runs().matching(newest).stream())
                .flatMap(run -> Stream.of("/runs/" + run.id(), "/oozie/v2/job/" + run.id()));
        return Stream.concat(LISTS.stream(), details).toList();
    }
}
