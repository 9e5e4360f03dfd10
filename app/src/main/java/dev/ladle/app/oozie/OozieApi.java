package dev.ladle.app.oozie;

import dev.ladle.app.control.ServerServices;
import dev.ladle.app.http.RouteRegistry;
import dev.ladle.metastore.access.Role;
import io.javalin.http.HandlerType;
import java.util.List;

/** The routes below {@code /oozie}. */
public final class OozieApi {
    /** The versions differ only in what they add, so one set of handlers serves all. */
    private static final List<Integer> VERSIONS = List.of(0, 1, 2);

    private OozieApi() {}

    public static RouteRegistry routes(ServerServices services) {
        OozieJobLookup jobs = new OozieJobLookup(services.ladle());
        SubmitEndpoints submissions = new SubmitEndpoints(services);
        JobListEndpoints lists = new JobListEndpoints(services, jobs);
        JobViewEndpoints views = new JobViewEndpoints(services, jobs);
        JobChangeEndpoints changes = new JobChangeEndpoints(services, jobs);
        AdminEndpoints admin = new AdminEndpoints(services.control());
        // The stock client sends OPTIONS ahead of each call, to the call's own URL and without its login.
        RouteRegistry routes = new RouteRegistry(new OozieAuthenticator(services.tokens()))
                .open(HandlerType.OPTIONS, "/oozie/*", context -> context.status(200))
                .read("/oozie/versions", (context, caller) -> context.json(VERSIONS));
        for (int version : VERSIONS) {
            String base = "/oozie/v" + version;
            routes.read(base + "/jobs", OozieRequest.to(lists::list))
                    .read(base + "/job/{id}", OozieRequest.to(views::show))
                    .read(base + "/admin/status", OozieRequest.to(admin::status))
                    .read(base + "/admin/build-version", OozieRequest.to(admin::version))
                    .add(HandlerType.POST, base + "/validate", Role.READER, OozieRequest.to(submissions::validate))
                    .change(HandlerType.POST, base + "/jobs", OozieRequest.to(submissions::submit))
                    .change(HandlerType.PUT, base + "/jobs", OozieRequest.to(lists::change))
                    .change(HandlerType.PUT, base + "/job/{id}", OozieRequest.to(changes::change))
                    .change(HandlerType.PUT, base + "/admin/status", OozieRequest.to(admin::setMode));
        }
        RouteRegistry.Endpoint unsupported = (context, caller) -> {
            throw OozieErrorCode.UNSUPPORTED.refusal("Ladle does not serve " + context.method() + " " + context.path());
        };
        return routes.read("/oozie/*", unsupported)
                .change(HandlerType.POST, "/oozie/*", unsupported)
                .change(HandlerType.PUT, "/oozie/*", unsupported);
    }
}
