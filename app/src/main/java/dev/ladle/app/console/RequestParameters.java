package dev.ladle.app.console;

import dev.ladle.app.http.HttpException;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The fields of a query or a form. An empty field counts as absent, and a malformed one is refused by name. */
record RequestParameters(Map<String, List<String>> fields) {

    private static final int LONGEST_ECHO = 60;

    public RequestParameters {
        // PostgreSQL would report it as a fault of the metastore.
        if (fields.values().stream().flatMap(List::stream).anyMatch(value -> value.contains("\0"))) {
            throw new HttpException(400, "No parameter may hold a NUL character.");
        }
    }

    List<String> all(String name) {
        return fields.getOrDefault(name, List.of()).stream()
                .filter(value -> !value.isBlank())
                .toList();
    }

    Optional<String> text(String name) {
        return all(name).stream().findFirst();
    }

    String required(String name) {
        return text(name).orElseThrow(() -> new HttpException(400, "The parameter " + name + " is missing."));
    }

    Optional<Long> number(String name) {
        return text(name).map(value -> {
            if (!value.matches("[0-9]{1,18}")) {
                throw malformed(name, "a whole number", value);
            }
            return Long.valueOf(value);
        });
    }

    Optional<LocalDate> day(String name) {
        return text(name).map(value -> {
            try {
                return LocalDate.parse(DisplayFormat.shortened(value, "2024-01-31".length()));
            } catch (DateTimeParseException e) {
                throw malformed(name, "a date such as 2024-01-31", value);
            }
        });
    }

    <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
        List<E> choices = List.of(type.getEnumConstants());
        String expected = choices.stream().map(DisplayFormat::lower).collect(Collectors.joining(", ", "one of ", ""));
        return text(name)
                .map(value -> choices.stream()
                        .filter(choice -> choice.name().equalsIgnoreCase(value))
                        .findFirst()
                        .orElseThrow(() -> malformed(name, expected, value)));
    }

    /** The address of a page with the named parameters as they were given. */
    PageLink keep(PageLink page, String... names) {
        PageLink kept = page;
        for (String name : names) {
            kept = kept.with(name, text(name).orElse(""));
        }
        return kept;
    }

    @Override
    public String toString() {
        return fields.keySet().toString();
    }

    private static HttpException malformed(String name, String expected, String value) {
        return new HttpException(
                400,
                "The parameter " + name + " must be " + expected + ", not '"
                        + DisplayFormat.shortened(value, LONGEST_ECHO) + "'.");
    }
}
