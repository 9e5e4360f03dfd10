package dev.ladle.app.sqoop2.forms;

import java.util.Map;
import java.util.Optional;

/**
 * What is filled in. It may hold passwords.
 *
 * @param texts numbers, choices and truth values are spelled as the protocol spells them
 * @param properties the one input that is a map
 */
record Values(Map<Input, String> texts, Map<String, String> properties) {
    static final Values NONE = new Values(Map.of(), Map.of());

    Values {
        texts = Map.copyOf(texts);
        properties = Map.copyOf(properties);
    }

    /** An input that holds only blanks counts as empty. */
    Optional<String> filled(Input input) {
        return exact(input).map(String::strip).filter(text -> !text.isEmpty());
    }

    Optional<String> exact(Input input) {
        return Optional.ofNullable(texts.get(input));
    }

    boolean has(Input input) {
        return filled(input).isPresent();
    }

    @Override
    public String toString() {
        return texts.keySet().toString();
    }
}
