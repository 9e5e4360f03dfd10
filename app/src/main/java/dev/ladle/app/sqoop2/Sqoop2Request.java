package dev.ladle.app.sqoop2;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ladle.app.access.AuthenticatedCaller;
import dev.ladle.app.http.HttpException;
import dev.ladle.app.http.HttpServerDependencies;
import dev.ladle.engine.Engine;
import dev.ladle.engine.action.Workplace;
import dev.ladle.metastore.access.AuditEntry;
import dev.ladle.sqoop.saved.Sqoop2IdAndHistory.Stamp;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** One request of a caller who has been let in. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Sqoop2Request(
        Context context,
        byte[] body,
        AuthenticatedCaller caller,
        Workplace workplace,
        HttpServerDependencies services) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** The number in the path. */
    long id() {
        String id = context.pathParam("id");
        if (!id.matches("-?\\d{1,18}")) {
            throw new HttpException(400, "an id is a number");
        }
        return Long.parseLong(id);
    }

    /** What the path names: one thing by its number, or all. */
    <T> List<T> chosen(LongFunction<T> one, Supplier<List<T>> all) {
        return context.pathParam("id").equals("all") ? all.get() : List.of(one.apply(id()));
    }

    /** The connection or job in the body. The parser's own message is not shown, as it may quote a password. */
    JsonNode sent() {
        try {
            JsonNode all = JSON.readTree(body).path("all");
            if (all.size() == 1 && all.path(0).isObject()) {
                return all.path(0);
            }
        } catch (IOException notJson) {
            throw new HttpException(400, "the request's body is not JSON");
        }
        throw new HttpException(400, "the request's body must hold one connection or job, as {\"all\": [{...}]}");
    }

    static Optional<String> nameOf(JsonNode sent) {
        return Optional.ofNullable(sent.path("name").textValue())
                .map(String::strip)
                .filter(name -> !name.isEmpty());
    }

    Engine ladle() {
        return services.ladle();
    }

    Stamp stamp() {
        return new Stamp(caller.name(), workplace.clock().instant());
    }

    TransferEnvironment transfers() {
        return TransferEnvironment.of(workplace, CommitLog.commandOrigin());
    }

    void record(String action, String subject) {
        services.audit().add(new AuditEntry(workplace.clock().instant(), caller.name(), action, subject, ""));
    }

    @Override
    public String toString() {
        return caller.name();
    }
}
