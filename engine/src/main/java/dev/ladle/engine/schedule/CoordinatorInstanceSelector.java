package dev.ladle.engine.schedule;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.Rerun;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.CoordinatorInstanceStore;
import dev.ladle.schema.time.OozieProcessingTimeZone;
import dev.ladle.schema.xml.Place;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The instances that {@code --action} and {@code --date} name. */
final class CoordinatorInstanceSelector {
    private static final Pattern NUMBERS = Pattern.compile("(\\d{1,9})(?:\\s*-\\s*(\\d{1,9}))?");

    private CoordinatorInstanceSelector() {}

    static boolean namesAny(Rerun.Instances choice) {
        return choice.numbers().isPresent() || choice.dates().isPresent();
    }

    /**
     * Those that either option names, or all if neither is given. Ranges include both ends.
     *
     * @param strict whether a part that matches no instance is an error
     */
    static List<CoordinatorInstance> among(
            CoordinatorInstanceStore instances, Rerun.Instances choice, OozieProcessingTimeZone zone, boolean strict) {
        if (!namesAny(choice)) {
            return instances.current();
        }
        Map<String, List<CoordinatorInstance>> parts = new LinkedHashMap<>();
        split(choice.numbers()).forEach(part -> parts.put(part, numbers(part, instances)));
        split(choice.dates()).forEach(part -> parts.put(part, dates(part, zone, instances)));
        Map<Integer, CoordinatorInstance> chosen = new TreeMap<>();
        parts.forEach((part, matches) -> {
            if (strict && matches.isEmpty()) {
                throw new LadleException(
                        "the coordinator has no instance " + part + ". 'ladle show' lists those that it has");
            }
            matches.forEach(instance -> chosen.put(instance.number(), instance));
        });
        return List.copyOf(chosen.values());
    }

    private static Stream<String> split(Optional<String> list) {
        return list.stream().flatMap(text -> Arrays.stream(text.split(",", -1))).map(String::strip);
    }

    private static List<CoordinatorInstance> numbers(String part, CoordinatorInstanceStore instances) {
        Matcher range = NUMBERS.matcher(part);
        if (!range.matches()) {
            throw new LadleException("--action takes numbers and ranges, as in 3,8-11, not '" + part + "'");
        }
        int first = Integer.parseInt(range.group(1));
        int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
        return instances.current(first, last);
    }

    private static List<CoordinatorInstance> dates(
            String part, OozieProcessingTimeZone zone, CoordinatorInstanceStore instances) {
        String[] ends = part.split("::", 2);
        Instant first = zone.parse(ends[0], Place.of("--date"));
        Instant last = zone.parse(ends[ends.length - 1], Place.of("--date"));
        return instances.current(first, last);
    }
}
