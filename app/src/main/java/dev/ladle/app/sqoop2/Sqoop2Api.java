package dev.ladle.app.sqoop2;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.app.control.ServerServices;
import dev.ladle.app.http.HttpException;
import dev.ladle.app.http.RouteRegistry;
import dev.ladle.engine.task.Monitor;
import dev.ladle.metastore.MetastoreException;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The routes below {@code /sqoop}. A path may hold a token, so no reply and no log repeats one. */
public final class Sqoop2Api {
    private final ServerServices services;
    private final RouteRegistry routes;

    private Sqoop2Api(ServerServices services) {
        this.services = services;
        this.routes = new RouteRegistry(new Sqoop2Authenticator(services.tokens()));
    }

    public static RouteRegistry routes(ServerServices services) {
        Sqoop2Api api = new Sqoop2Api(services);
        List.of("/sqoop", "/sqoop/{token}").forEach(api::serve);
        RouteRegistry.Endpoint unknown = (context, caller) -> {
            throw new HttpException(404, "Sqoop 1.99.3's API has no such call");
        };
        List.of(HandlerType.POST, HandlerType.PUT, HandlerType.DELETE)
                .forEach(method -> api.routes.change(method, "/sqoop/*", unknown));
        return api.routes.read("/sqoop/*", unknown);
    }

    private void serve(String base) {
        read(base + "/version", call -> MetadataEndpoints.version());
        read(base + "/v1/connector/{id}", MetadataEndpoints::connector);
        read(base + "/v1/framework", call -> MetadataEndpoints.framework());
        serve(base + "/v1/connection", ConnectionEndpoints::new);
        serve(base + "/v1/job", JobEndpoints::new);
        String submission = base + "/v1/submission/action/{id}";
        read(submission, call -> new SubmissionEndpoints(call).status());
        change(HandlerType.POST, submission, call -> new SubmissionEndpoints(call).start());
        change(HandlerType.DELETE, submission, call -> new SubmissionEndpoints(call).stop());
        read(base + "/v1/submission/history/{id}", call -> new SubmissionEndpoints(call).history());
    }

    private void serve(String path, Function<Sqoop2Request, CrudEndpoints> resource) {
        read(path + "/{id}", resource.andThen(CrudEndpoints::read));
        change(HandlerType.POST, path, resource.andThen(CrudEndpoints::create));
        change(HandlerType.PUT, path + "/{id}", resource.andThen(CrudEndpoints::update));
        change(HandlerType.DELETE, path + "/{id}", resource.andThen(CrudEndpoints::delete));
        change(HandlerType.PUT, path + "/{id}/enable", resource.andThen(found -> found.enable(true)));
        change(HandlerType.PUT, path + "/{id}/disable", resource.andThen(found -> found.enable(false)));
    }

    private void read(String path, Function<Sqoop2Request, JsonNode> answer) {
        routes.read(path, endpoint(answer));
    }

    private void change(HandlerType method, String path, Function<Sqoop2Request, JsonNode> answer) {
        routes.change(method, path, (context, caller) -> {
            services.control().requireChangesAllowed(caller);
            endpoint(answer).handle(context, caller);
        });
    }

    private RouteRegistry.Endpoint endpoint(Function<Sqoop2Request, JsonNode> answer) {
        return (context, caller) -> {
            byte[] body = context.bodyAsBytes();
            Supplier<JsonNode> outcome = services.ladle()
                    .command(
                            Monitor.ofLines(line -> {}),
                            workplace -> outcome(
                                    () -> answer.apply(new Sqoop2Request(context, body, caller, workplace, services))));
            context.json(outcome.get());
        };
    }

    /** Carries the failures that have a status of their own out of a command, which would make them all alike. */
    private static Supplier<JsonNode> outcome(Supplier<JsonNode> work) {
        try {
            JsonNode reply = work.get();
            return () -> reply;
        } catch (HttpException | MetastoreException e) {
            return () -> {
                throw e;
            };
        }
    }
}
