package dev.ladle.metastore.jobs;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.metastore.MetastoreException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The content of an entry: a JSON object, which is stored with the version of its format. */
final class Document {
    private static final int VERSION = 1;

    /** A cursor's state is one string, as long as its settings allow. */
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build());

    private final ObjectNode fields;

    Document() {
        this(JSON.createObjectNode());
    }

    private Document(ObjectNode fields) {
        this.fields = fields;
    }

    /** The place names the entry in messages. */
    static Document parse(String json, String place) {
        Document document;
        try {
            document = new Document(JSON.readValue(json, ObjectNode.class));
        } catch (JsonProcessingException e) {
            // The parser's message would quote the content, which may be a job's.
            throw new MetastoreException(place + " is damaged: it is not a JSON object");
        }
        if (document.number("version") > VERSION) {
            throw new MetastoreException(place + " was written by a newer Ladle (format " + document.number("version")
                    + "; this one reads up to " + VERSION + "). Upgrade Ladle to use it");
        }
        return document;
    }

    String json() {
        try {
            return JSON.writeValueAsString(fields.put("version", VERSION));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    Document set(String name, String value) {
        fields.put(name, value);
        return this;
    }

    Document set(String name, Optional<String> value) {
        value.ifPresentOrElse(text -> set(name, text), () -> fields.remove(name));
        return this;
    }

    Document set(String name, long value) {
        fields.put(name, value);
        return this;
    }

    Document set(String name, boolean value) {
        fields.put(name, value);
        return this;
    }

    Document set(String name, Instant value) {
        return set(name, value.toEpochMilli());
    }

    Document set(String name, Document value) {
        fields.set(name, value.fields);
        return this;
    }

    Document setTexts(String name, Collection<String> values) {
        ArrayNode list = fields.putArray(name);
        values.forEach(list::add);
        return this;
    }

    Document setDocuments(String name, Collection<Document> values) {
        ArrayNode list = fields.putArray(name);
        values.forEach(value -> list.add(value.fields));
        return this;
    }

    boolean has(String name) {
        return fields.has(name);
    }

    String text(String name) {
        return fields.required(name).asText();
    }

    Optional<String> optional(String name) {
        return has(name) ? Optional.of(text(name)) : Optional.empty();
    }

    long number(String name) {
        return fields.path(name).asLong();
    }

    boolean flag(String name) {
        return fields.path(name).asBoolean();
    }

    Instant time(String name) {
        return Instant.ofEpochMilli(number(name));
    }

    Document document(String name) {
        return new Document((ObjectNode) fields.required(name));
    }

    List<String> texts(String name) {
        return elements(name).stream().map(JsonNode::asText).toList();
    }

    List<Document> documents(String name) {
        return elements(name).stream()
                .map(element -> new Document((ObjectNode) element))
                .toList();
    }

    private List<JsonNode> elements(String name) {
        List<JsonNode> elements = new ArrayList<>();
        fields.path(name).forEach(elements::add);
        return elements;
    }
}
