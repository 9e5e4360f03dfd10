package dev.ladle.app.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Stream;

/** Builds the JSON objects that the APIs answer with. */
public final class JsonReplies {
    private JsonReplies() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    /** An object that holds only a list. */
    public static ObjectNode listOf(String name, Stream<? extends JsonNode> items) {
        return with(object(), name, items);
    }

    public static ObjectNode with(ObjectNode json, String name, Stream<? extends JsonNode> items) {
        items.forEach(json.putArray(name)::add);
        return json;
    }
}
