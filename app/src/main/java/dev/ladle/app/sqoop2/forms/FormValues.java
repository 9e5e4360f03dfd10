package dev.ladle.app.sqoop2.forms;

import java.util.Map;
import java.util.Optional;

/**
 * What is filled in. It may hold passwords.
 *
 * @param texts numbers, choices and truth values are spelled as the protocol spells them
 * @param properties the one input that is a map
 */
record FormValues(Map<FormInput, String> texts, Map<String, String> properties) {
    static final FormValues NONE = new FormValues(Map.of(), Map.of());

    FormValues {
        texts = Map.copyOf(texts);
        properties = Map.copyOf(properties);
    }

    /** An input that holds only blanks counts as empty. */
    Optional<String> filled(FormInput input) {
        return exact(input).map(String::strip).filter(text -> !text.isEmpty());
    }

    Optional<String> exact(FormInput input) {
        return Optional.ofNullable(texts.get(input));
    }

    boolean has(FormInput input) {
        return filled(input).isPresent();
    }

    @Override
    public String toString() {
        return texts.keySet().toString();
    }
}
