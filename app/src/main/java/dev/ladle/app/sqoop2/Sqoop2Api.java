package dev.ladle.app.sqoop2;

import static dev.ladle.app.http.JsonReplies.object;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.access.AuthenticatedCaller;
import dev.ladle.app.http.Authenticator;
import dev.ladle.app.http.HttpException;
import dev.ladle.app.http.HttpServerDependencies;
import dev.ladle.app.http.RouteRegistry;
import dev.ladle.app.http.TokenAuthenticator;
import dev.ladle.engine.task.Monitor;
import dev.ladle.metastore.MetastoreException;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The routes below {@code /sqoop}. A path may hold a token, so no reply and no log repeats one. */
public final class Sqoop2Api {
    private final HttpServerDependencies services;
    private final RouteRegistry routes;

    private Sqoop2Api(HttpServerDependencies services) {
        this.services = services;
        this.routes = new RouteRegistry(new Sqoop2Authenticator(new TokenAuthenticator(services.tokens())));
    }

    public static RouteRegistry routes(HttpServerDependencies services) {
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
        read(base + "/version", call -> Sqoop2MetadataEndpoints.version());
        read(base + "/v1/connector/{id}", Sqoop2MetadataEndpoints::connector);
        read(base + "/v1/framework", call -> Sqoop2MetadataEndpoints.framework());
        serve(base + "/v1/connection", Sqoop2ConnectionEndpoints::new);
        serve(base + "/v1/job", Sqoop2JobEndpoints::new);
        String submission = base + "/v1/submission/action/{id}";
        read(submission, call -> new Sqoop2SubmissionEndpoints(call).status());
        change(HandlerType.POST, submission, call -> new Sqoop2SubmissionEndpoints(call).start());
        change(HandlerType.DELETE, submission, call -> new Sqoop2SubmissionEndpoints(call).stop());
        read(base + "/v1/submission/history/{id}", call -> new Sqoop2SubmissionEndpoints(call).history());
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

    /** Returns the failures that have their own HTTP status as values, since a command wraps whatever it catches. */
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

    /** Takes the token from the path, since the stock client sends no login, or else from the usual header. */
    private record Sqoop2Authenticator(TokenAuthenticator header) implements Authenticator {
        private static final String LOG_IN = "log in with a token in the base URL, which must end with a slash:"
                + " http://HOST:PORT/sqoop/TOKEN/. The first token is in the server's $LADLE_HOME/admin-token";

        @Override
        public Optional<AuthenticatedCaller> caller(Context context) {
            String[] segments = context.path().split("/", 4);
            return header.tokens().check(segments.length > 2 ? segments[2] : "").or(() -> header.caller(context));
        }

        /**
         * The stock client reads a message only from a 500. For any other status it throws an exception that holds the URL,
         * token included, and the program that logs this gives the token away.
         */
        @Override
        public void refuse(Context context, HttpException refusal) {
            header.refuse(context, refusal);
            ObjectNode error = object().put("class", RuntimeException.class.getName())
                    .put("message", refusal.status() == 401 ? LOG_IN : refusal.message());
            error.putArray("stack-trace");
            context.status(context.header("sqoop-user-name") == null ? refusal.status() : 500)
                    .header("sqoop-internal-error-code", "HTTP_" + refusal.status())
                    .json(error);
        }
    }

    /** The calls that connections and jobs both have. Each returns its reply. */
    interface CrudEndpoints {

        /** One, or all. */
        JsonNode read();

        JsonNode create();

        JsonNode update();

        JsonNode enable(boolean on);

        JsonNode delete();
    }
}
