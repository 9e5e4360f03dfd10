package dev.ladle.app.sqoop2.forms;

import static dev.ladle.app.http.JsonReplies.object;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.engine.error.LadleException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The inputs of a connection and of each type of job. */
enum Sqoop2FormCatalog {
    CONNECTION,
    IMPORT,
    EXPORT;

    List<Sqoop2FormInput> inputs() {
        return Arrays.stream(Sqoop2FormInput.values())
                .filter(input -> input.isIn(this))
                .toList();
    }

    /** Puts both parts into a connection or job. */
    ObjectNode write(FormValues values, ObjectNode owner) {
        for (Sqoop2FormCategory part : Sqoop2FormCategory.values()) {
            owner.set(part.key(), json(part, values));
        }
        return owner;
    }

    ArrayNode json(Sqoop2FormCategory part, FormValues values) {
        ArrayNode forms = JsonNodeFactory.instance.arrayNode();
        Map<String, ArrayNode> inputsOfForm = new HashMap<>();
        inputs().stream()
                .filter(input -> input.part() == part)
                .forEach(input -> inputsOfForm
                        .computeIfAbsent(
                                input.form(),
                                form -> forms.addObject()
                                        .put("id", id(input))
                                        .put("name", form)
                                        .put("type", this == CONNECTION ? "CONNECTION" : "JOB")
                                        .putArray("inputs"))
                        .add(json(input, values)));
        return forms;
    }

    /** A value that does not suit its input is left out, and refused in the verdict. */
    FormValues read(JsonNode owner, Sqoop2FormValidation verdict) {
        Map<Sqoop2FormInput, String> texts = new EnumMap<>(Sqoop2FormInput.class);
        Map<String, String> properties = new HashMap<>();
        for (Sqoop2FormCategory part : Sqoop2FormCategory.values()) {
            owner.path(part.key())
                    .valueStream()
                    .flatMap(form -> form.path("inputs").valueStream())
                    .filter(field -> field.hasNonNull("value"))
                    .forEach(field -> {
                        Sqoop2FormInput input = named(field.path("name").asText());
                        verdict.check(input, () -> {
                            if (input.type() == Sqoop2FormInput.Type.MAP) {
                                properties.putAll(map(field.path("value")));
                            } else {
                                texts.put(input, text(input, field.path("value")));
                            }
                        });
                    });
        }
        return new FormValues(texts, properties);
    }

    private ObjectNode json(Sqoop2FormInput input, FormValues values) {
        Sqoop2FormInput.Type type = input.type();
        ObjectNode json = object().put("id", id(input))
                .put("name", input.key())
                .put("type", type.string() ? "STRING" : type.name())
                .put("sensitive", input == Sqoop2FormInput.PASSWORD);
        if (type.string()) {
            json.put("size", type.size());
        } else if (type == Sqoop2FormInput.Type.ENUM) {
            json.put("values", String.join(",", input.choices()));
        } else if (type == Sqoop2FormInput.Type.MAP && !values.properties().isEmpty()) {
            new TreeMap<>(values.properties()).forEach(json.putObject("value")::put);
        }
        values.exact(input).ifPresent(text -> json.put("value", type.string() ? URLEncoder.encode(text, UTF_8) : text));
        return json;
    }

    private int id(Sqoop2FormInput input) {
        return inputs().indexOf(input) + 1;
    }

    private Sqoop2FormInput named(String key) {
        return inputs().stream()
                .filter(input -> input.key().equals(key))
                .findFirst()
                .orElseThrow(() -> new LadleException(
                        "the request fills in an input that the " + this + " forms do not have. They have "
                                + inputs().stream().map(Sqoop2FormInput::key).toList()));
    }

    private static Map<String, String> map(JsonNode value) {
        if (!value.isObject() || !value.valueStream().allMatch(JsonNode::isTextual)) {
            throw new LadleException("This takes a map of texts");
        }
        Map<String, String> map = new HashMap<>();
        value.forEachEntry((name, text) -> map.put(name, text.asText()));
        return map;
    }

    private static String text(Sqoop2FormInput input, JsonNode value) {
        if (!value.isValueNode()) {
            throw new LadleException("This takes a single value");
        }
        String text = input.type().string() ? decoded(value.asText()) : value.asText();
        String expected = switch (input.type()) {
            case INTEGER -> text.matches("[1-9]\\d{0,8}") ? "" : "a whole number from 1 to 999999999";
            case BOOLEAN -> text.matches("true|false") ? "" : "true or false";
            case ENUM -> input.choices().contains(text) ? "" : "one of " + input.choices();
            default ->
                text.length() <= input.type().size()
                        ? ""
                        : "at most " + input.type().size() + " characters";
        };
        if (!expected.isEmpty()) {
            throw new LadleException("This takes " + expected);
        }
        return text;
    }

    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            // Its message quotes the text, which may be a password.
            throw new LadleException("Text must be URL-encoded");
        }
    }

    /**
     * What is filled in. It may hold passwords.
     *
     * @param texts numbers, choices and truth values are spelled as the protocol spells them
     * @param properties the one input that is a map
     */
    record FormValues(Map<Sqoop2FormInput, String> texts, Map<String, String> properties) {
        static final FormValues NONE = new FormValues(Map.of(), Map.of());

        FormValues {
            texts = Map.copyOf(texts);
            properties = Map.copyOf(properties);
        }

        /** An input that holds only blanks counts as empty. */
        Optional<String> filled(Sqoop2FormInput input) {
            return exact(input).map(String::strip).filter(text -> !text.isEmpty());
        }

        Optional<String> exact(Sqoop2FormInput input) {
            return Optional.ofNullable(texts.get(input));
        }

        boolean has(Sqoop2FormInput input) {
            return filled(input).isPresent();
        }

        @Override
        public String toString() {
            return texts.keySet().toString();
        }
    }
}
