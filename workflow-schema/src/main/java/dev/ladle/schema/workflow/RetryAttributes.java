package dev.ladle.schema.workflow;

import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Place;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/** An action's retry attributes as written; one that is absent is empty. */
public record RetryAttributes(String max, String interval, String policy, Place place) {
    private static final int DEFAULT_MINUTES = 10;

    public Policy resolve(ExpressionEvaluator evaluator) {
        String kind = evaluator.evaluate(policy, place).trim().toLowerCase(Locale.ROOT);
        if (!kind.matches("|periodic|exponential")) {
            throw new DefinitionException(place, "retry-policy must be periodic or exponential, but is '" + kind + "'");
        }
        return new Policy(
                number("retry-max", max, 0, evaluator),
                Duration.ofMinutes(number("retry-interval", interval, DEFAULT_MINUTES, evaluator)),
                kind.equals("exponential"));
    }

    private int number(String attribute, String written, int otherwise, ExpressionEvaluator evaluator) {
        String text = evaluator.evaluate(written, place).trim();
        if (!text.matches("\\d{0,9}")) {
            throw new DefinitionException(place, attribute + " must be a whole number, but is '" + text + "'");
        }
        return text.isEmpty() ? otherwise : Integer.parseInt(text);
    }

    /** How often, and after how long, a failed action is tried again. */
    public record Policy(int max, Duration interval, boolean exponential) {
        private static final int MAX_DOUBLINGS = 20;

        /** The pause after the given number of failed attempts; empty when no retry is left. */
        public Optional<Duration> delayAfter(int failures) {
            if (failures > max) {
                return Optional.empty();
            }
            int doublings = exponential ? Math.min(Math.max(failures - 1, 0), MAX_DOUBLINGS) : 0;
            return Optional.of(interval.multipliedBy(1L << doublings));
        }
    }
}
