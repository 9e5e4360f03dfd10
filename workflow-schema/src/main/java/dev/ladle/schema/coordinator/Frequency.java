package dev.ladle.schema.coordinator;

import dev.ladle.schema.expression.ElFunctionRegistry;
import dev.ladle.schema.expression.ElFunctionRegistry.FunctionArguments;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.expression.ExpressionException;
import dev.ladle.schema.time.CalendarUnit;
import dev.ladle.schema.time.CoordinatorTimeSettings;
import dev.ladle.schema.time.CronSchedule;
import dev.ladle.schema.time.FixedIntervalSchedule;
import dev.ladle.schema.time.NominalTimeSchedule;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Place;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * A frequency or timeout with its expressions evaluated.
 *
 * @param text a number of units, or cron fields
 * @param fromBoundary whether times fall on the ends of days, weeks or months
 */
record Frequency(String text, CalendarUnit unit, boolean fromBoundary, Place place) {
    static Frequency evaluate(String written, ExpressionEvaluator evaluator, Place place) {
        // As in Oozie, the functions yield a plain number that can be calculated with, and set the unit on the side.
        var last = new AtomicReference<>(new Frequency("", CalendarUnit.MINUTE, false, place));
        String text = CoordinatorElFunctions.evaluateTwice(evaluator.with(functions(last::set, place)), written, place);
        Frequency called = Objects.requireNonNull(last.get());
        return new Frequency(text, called.unit, called.fromBoundary, place);
    }

    static ElFunctionRegistry functions(Consumer<Frequency> called, Place place) {
        var functions = ElFunctionRegistry.builder();
        functions.add("coord:minutes", 1, call -> positive(call));
        functions.add("coord:hours", 1, call -> positive(call) * 60L);
        Map.of(
                        "coord:days", new Frequency("", CalendarUnit.DAY, false, place),
                        "coord:months", new Frequency("", CalendarUnit.MONTH, false, place),
                        "coord:endOfDays", new Frequency("", CalendarUnit.DAY, true, place),
                        "coord:endOfWeeks", new Frequency("", CalendarUnit.WEEK, true, place),
                        "coord:endOfMonths", new Frequency("", CalendarUnit.MONTH, true, place))
                .forEach((name, kind) -> functions.add(name, 1, call -> {
                    called.accept(kind);
                    return positive(call);
                }));
        return functions.build();
    }

    private static int positive(FunctionArguments call) {
        if (call.integer(0) < 1) {
            throw new ExpressionException("the argument must be at least 1");
        }
        return call.integer(0);
    }

    NominalTimeSchedule schedule(Instant start, ZoneId zone, CoordinatorTimeSettings settings) {
        return text.matches("-?[\\d.]+")
                ? series(start, zone)
                : CronSchedule.parse(text, settings.cronZone(zone), place);
    }

    FixedIntervalSchedule series(Instant start, ZoneId zone) {
        long longest = 100 * CalendarUnit.YEAR.minutes() / unit.minutes();
        if (!text.matches("\\d{1,9}") || Long.parseLong(text) < 1 || Long.parseLong(text) > longest) {
            throw new DefinitionException(
                    place,
                    "the frequency must be a whole number of minutes, days or months, from one minute to 100 years, but is '"
                            + text + "'");
        }
        return new FixedIntervalSchedule(
                fromBoundary ? unit.end(start, 0, zone) : start, Integer.parseInt(text), unit, zone);
    }

    long minutes() {
        if (!text.matches("-?\\d{1,10}")) {
            throw new DefinitionException(place, "expected a whole number of minutes, but found '" + text + "'");
        }
        return Long.parseLong(text) * unit.minutes();
    }
}
