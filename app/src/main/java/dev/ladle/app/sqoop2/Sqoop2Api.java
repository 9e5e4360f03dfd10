package dev.ladle.app.sqoop2;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.app.control.Services;
import dev.ladle.app.http.Refusal;
import dev.ladle.app.http.Routes;
import dev.ladle.engine.task.Monitor;
import dev.ladle.metastore.MetastoreException;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The routes below {@code /sqoop}. A path may hold a token, so no reply and no log repeats one. */
public final class Sqoop2Api {
    private final Services services;
    private final Routes routes;

    private Sqoop2Api(Services services) {
        this.services = services;
        this.routes = new Routes(new Sqoop2Door(services.tokens()));
    }

    public static Routes routes(Services services) {
        Sqoop2Api api = new Sqoop2Api(services);
        List.of("/sqoop", "/sqoop/{token}").forEach(api::serve);
        Routes.Endpoint unknown = (context, caller) -> {
            throw new Refusal(404, "Sqoop 1.99.3's API has no such call");
        };
        List.of(HandlerType.POST, HandlerType.PUT, HandlerType.DELETE)
                .forEach(method -> api.routes.change(method, "/sqoop/*", unknown));
        return api.routes.read("/sqoop/*", unknown);
    }

    private void serve(String base) {
        read(base + "/version", call -> Descriptions.version());
        read(base + "/v1/connector/{id}", Descriptions::connector);
        read(base + "/v1/framework", call -> Descriptions.framework());
        serve(base + "/v1/connection", ConnectionCalls::new);
        serve(base + "/v1/job", JobCalls::new);
        String submission = base + "/v1/submission/action/{id}";
        read(submission, call -> new SubmissionCalls(call).status());
        change(HandlerType.POST, submission, call -> new SubmissionCalls(call).start());
        change(HandlerType.DELETE, submission, call -> new SubmissionCalls(call).stop());
        read(base + "/v1/submission/history/{id}", call -> new SubmissionCalls(call).history());
    }

    private void serve(String path, Function<Call, Resource> resource) {
        read(path + "/{id}", resource.andThen(Resource::read));
        change(HandlerType.POST, path, resource.andThen(Resource::create));
        change(HandlerType.PUT, path + "/{id}", resource.andThen(Resource::update));
        change(HandlerType.DELETE, path + "/{id}", resource.andThen(Resource::delete));
        change(HandlerType.PUT, path + "/{id}/enable", resource.andThen(found -> found.enable(true)));
        change(HandlerType.PUT, path + "/{id}/disable", resource.andThen(found -> found.enable(false)));
    }

    private void read(String path, Function<Call, JsonNode> answer) {
        routes.read(path, endpoint(answer));
    }

    private void change(HandlerType method, String path, Function<Call, JsonNode> answer) {
        routes.change(method, path, (context, caller) -> {
            services.control().requireChangesAllowed(caller);
            endpoint(answer).handle(context, caller);
        });
    }

    private Routes.Endpoint endpoint(Function<Call, JsonNode> answer) {
        return (context, caller) -> {
            byte[] body = context.bodyAsBytes();
            Supplier<JsonNode> outcome = services.ladle()
                    .command(
                            Monitor.ofLines(line -> {}),
                            workplace ->
                                    outcome(() -> answer.apply(new Call(context, body, caller, workplace, services))));
            context.json(outcome.get());
        };
    }

    /** Carries the failures that have a status of their own out of a command, which would make them all alike. */
    private static Supplier<JsonNode> outcome(Supplier<JsonNode> work) {
        try {
            JsonNode reply = work.get();
            return () -> reply;
        } catch (Refusal | MetastoreException e) {
            return () -> {
                throw e;
            };
        }
    }
}
