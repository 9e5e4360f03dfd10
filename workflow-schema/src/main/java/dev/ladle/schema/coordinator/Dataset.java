package dev.ladle.schema.coordinator;

import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.time.FixedIntervalSchedule;
import dev.ladle.schema.time.OozieProcessingTimeZone;
import dev.ladle.schema.time.OozieTimeZones;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Place;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A series of directories, one for each time. Index 0 of the series is the initial instance.
 *
 * @param template the {@code <uri-template>} as written
 * @param doneFlag the file that marks an instance as complete; empty when the directory itself does
 */
public record Dataset(String name, FixedIntervalSchedule series, Element template, String doneFlag) {
    static Dataset of(Element dataset, ExpressionEvaluator evaluator, OozieProcessingTimeZone processing) {
        Place place = dataset.place();
        UnaryOperator<String> attribute = name -> evaluator.evaluate(dataset.requiredAttribute(name), place);
        FixedIntervalSchedule series = Frequency.evaluate(dataset.requiredAttribute("frequency"), evaluator, place)
                .series(
                        processing.parse(attribute.apply("initial-instance"), place),
                        OozieTimeZones.parse(attribute.apply("timezone"), place));
        return new Dataset(
                dataset.requiredAttribute("name"),
                series,
                dataset.requiredChild("uri-template"),
                dataset.child("done-flag")
                        .map(flag -> evaluator.resolve(flag).text())
                        .orElse("_SUCCESS"));
    }

    static boolean isHCatalog(String uri) {
        return uri.regionMatches(true, 0, "hcat:", 0, "hcat:".length());
    }

    String uri(Instant instance, ExpressionEvaluator evaluator, OozieProcessingTimeZone processing) {
        OffsetDateTime time = instance.atOffset(processing.offset());
        var fields = Map.of(
                "YEAR", String.valueOf(time.getYear()),
                "MONTH", twoDigits(time.getMonthValue()),
                "DAY", twoDigits(time.getDayOfMonth()),
                "HOUR", twoDigits(time.getHour()),
                "MINUTE", twoDigits(time.getMinute()));
        return CoordinatorElFunctions.evaluateTwice(evaluator.withConstants(fields), template.text(), template.place());
    }

    /** What must exist for the instance at a URI to be complete. */
    String marker(String uri) {
        return doneFlag.isEmpty() ? uri : uri + (uri.endsWith("/") ? "" : "/") + doneFlag;
    }

    private static String twoDigits(int number) {
        return (number < 10 ? "0" : "") + number;
    }
}
