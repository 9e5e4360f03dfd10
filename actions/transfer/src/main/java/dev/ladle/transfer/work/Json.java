package dev.ladle.transfer.work;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.ladle.transfer.error.TransferException;
import java.io.UncheckedIOException;

/** Records as JSON, for tasks and their results, and for what commits store. */
public final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .addModules(new Jdk8Module(), new JavaTimeModule())
            .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private Json() {}

    /** Has Jackson look a type over now, and not at its first use. */
    public static void prepare(Class<?> type) {
        MAPPER.readerFor(type);
        MAPPER.writerFor(type);
    }

    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A value as a part of a stored record, to be read only when it is needed. */
    public static JsonNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    /**
     * Reads what an earlier run stored with a {@code version}.
     *
     * @param newest the highest version that this release knows
     * @param what names it at the start of a message
     */
    public static <T> T readStored(String json, Class<T> type, int newest, String what) {
        try {
            Versioned stored = MAPPER.readValue(json, Versioned.class);
            if (stored == null || stored.version() < 1) {
                throw new TransferException(what + " is damaged: it has no version. Restore it from a backup.");
            }
            if (stored.version() > newest) {
                throw new TransferException(what + " was written by a newer Ladle (format " + stored.version()
                        + "; this one reads up to " + newest + "). Upgrade Ladle.");
            }
            return MAPPER.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw new TransferException(
                    what + " is damaged: " + e.getOriginalMessage() + ". Restore it from a backup.", e);
        }
    }

    public static <T> T read(String json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What every stored record starts with. */
    public record Versioned(int version) {}

    public static <T> T read(JsonNode json, Class<T> type) {
        return MAPPER.convertValue(json, type);
    }
}
