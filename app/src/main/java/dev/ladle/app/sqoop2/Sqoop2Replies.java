package dev.ladle.app.sqoop2;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.sqoop.saved.Sqoop2Metadata;
import java.util.stream.Stream;

/** The shapes that several replies share. */
final class Sqoop2Replies {
    static final long CONNECTOR_ID = 1;

    private Sqoop2Replies() {}

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    static ObjectNode all(Stream<ObjectNode> items) {
        ObjectNode reply = object();
        items.forEach(reply.putArray("all")::add);
        return reply;
    }

    /** A connection or job, without its forms. */
    static ObjectNode registered(String name, Sqoop2Metadata registration) {
        return object().put("id", registration.id())
                .put("name", name)
                .put("enabled", registration.enabled())
                .put("creation-user", registration.created().user())
                .put("creation-date", registration.created().time().toEpochMilli())
                .put("update-user", registration.updated().user())
                .put("update-date", registration.updated().time().toEpochMilli())
                .put("connector-id", CONNECTOR_ID);
    }
}
