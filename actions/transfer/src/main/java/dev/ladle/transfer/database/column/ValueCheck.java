package dev.ladle.transfer.database.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import java.util.function.Function;

/** Finds what a column would reject, or would store as something else without a word. */
@FunctionalInterface
public interface ValueCheck {
    ValueCheck NONE = (bytes, start, end) -> Optional.empty();

    /** What is wrong with a value that is not NULL, as the rest of a sentence that starts with the value. */
    Optional<String> problem(byte[] bytes, int start, int end);

    /** What to send for a value if the user accepts rounding. It is absent if the value is refused even then. */
    default Optional<String> rounded(String value) {
        byte[] bytes = value.getBytes(UTF_8);
        return problem(bytes, 0, bytes.length).isEmpty() ? Optional.of(value) : Optional.empty();
    }

    /** This check, with a way to round the values that it refuses. */
    default ValueCheck roundedBy(Function<String, Optional<String>> rounding) {
        return of(this, value -> rounded(value).or(() -> rounding.apply(value)));
    }

    /** This check, for values that the database rounds by its own rule. */
    default ValueCheck roundedByDatabase() {
        return roundedBy(Optional::of);
    }

    default ValueCheck and(ValueCheck other) {
        if (other.equals(NONE)) {
            return this;
        }
        ValueCheck both = (bytes, start, end) -> {
            Optional<String> problem = problem(bytes, start, end);
            return problem.isPresent() ? problem : other.problem(bytes, start, end);
        };
        return of(both, value -> rounded(value).flatMap(other::rounded));
    }

    private static ValueCheck of(ValueCheck exact, Function<String, Optional<String>> rounding) {
        return new ValueCheck() {
            @Override
            public Optional<String> problem(byte[] bytes, int start, int end) {
                return exact.problem(bytes, start, end);
            }

            @Override
            public Optional<String> rounded(String value) {
                return rounding.apply(value);
            }
        };
    }
}
