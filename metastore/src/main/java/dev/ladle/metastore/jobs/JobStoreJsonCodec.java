package dev.ladle.metastore.jobs;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonMappingException.Reference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import dev.ladle.metastore.MetastoreException;
import java.io.IOException;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * The JSON form of the job store's records. The names of their components are the stored names. A time is stored as
 * milliseconds since 1970, bytes as Base64, and an empty {@code Optional} not at all. Every other component is required.
 */
final class JobStoreJsonCodec {
    private static final int VERSION = 1;

    /** Strings have no length limit, because a cursor's state is one string of a size that the user sets. */
    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .addModules(
                    new Jdk8Module(),
                    new SimpleModule()
                            .addSerializer(Instant.class, new InstantToMillis())
                            .addDeserializer(Instant.class, new InstantFromMillis()))
            .defaultPropertyInclusion(JsonInclude.Value.construct(Include.NON_ABSENT, Include.ALWAYS))
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(
                    DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    private JobStoreJsonCodec() {}

    static String write(Record entry) {
        return MAPPER.<ObjectNode>valueToTree(entry).put("version", VERSION).toString();
    }

    /** The place names the entry in errors. These leave out Jackson's message, which may quote a job's arguments. */
    @SuppressWarnings("TypeParameterUnusedInFormals") // The JavaType carries it, as in Jackson's own methods.
    static <T> T read(String json, JavaType type, String place) {
        try {
            JsonNode fields = MAPPER.readTree(json);
            MetastoreException.requireKnownFormat(place, fields.path("version").asLong(), VERSION);
            if (fields.isObject()) {
                return MAPPER.treeToValue(fields, type);
            }
        } catch (JsonMappingException e) {
            String field = e.getPath().stream()
                    .map(Reference::getFieldName)
                    .filter(Objects::nonNull)
                    .collect(Collectors.joining("."));
            throw new MetastoreException(place + " is damaged: its field '" + field + "' is missing or invalid");
        } catch (JsonProcessingException e) {
            throw new MetastoreException(place + " is damaged: it is not JSON");
        }
        throw new MetastoreException(place + " is damaged: it is not a JSON object");
    }

    /** Has Jackson inspect a type now, and not at its first use. */
    static void prepare(Class<?> type) {
        MAPPER.readerFor(type);
        MAPPER.writerFor(type);
    }

    private static final class InstantToMillis extends JsonSerializer<Instant> {
        @Override
        public void serialize(Instant time, JsonGenerator out, SerializerProvider provider) throws IOException {
            out.writeNumber(time.toEpochMilli());
        }
    }

    private static final class InstantFromMillis extends JsonDeserializer<Instant> {
        @Override
        public Instant deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return Instant.ofEpochMilli(in.getLongValue());
        }
    }
}
