package dev.ladle.schema.xml;

import java.util.List;
import java.util.Optional;

/**
 * An error or an unsupported feature in a definition.
 *
 * @param unsupported present when the definition is valid but uses something that Ladle cannot run; it names that thing
 */
public record Problem(Place place, String message, Optional<String> unsupported) {
    public static Problem error(Place place, String message) {
        return new Problem(place, message, Optional.empty());
    }

    public static Problem unsupported(Place place, String subject, String message) {
        return new Problem(place, message, Optional.of(subject));
    }

    public static Problem of(DefinitionException failure) {
        return error(failure.place(), failure.problem());
    }

    /** Throws the first error. What is merely unsupported passes. */
    public static void requireNoErrors(List<Problem> problems) {
        problems.stream().filter(Problem::isError).findFirst().ifPresent(problem -> {
            throw problem.exception();
        });
    }

    public boolean isError() {
        return unsupported.isEmpty();
    }

    public DefinitionException exception() {
        return new DefinitionException(place, message);
    }
}
