package dev.ladle.app.oozie;

import dev.ladle.app.oozie.NameValueList.Term;
import dev.ladle.metastore.schedules.InstanceStatus;
import dev.ladle.metastore.schedules.InstanceStore;
import dev.ladle.schema.time.ProcessingZone;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Reads the filter on a coordinator's instances: {@code status=}, {@code status!=} and comparisons of {@code nominaltime}. */
final class InstanceFilter {
    /** Oozie's instances pass through these. Scripts name them, and here they match nothing. */
    private static final Set<String> NEVER_HELD = Set.of("SUBMITTED", "SUSPENDED");

    private InstanceFilter() {}

    static InstanceStore.Criteria parse(String filter, Supplier<ProcessingZone> zone, Instant now) {
        NameValueList terms = new NameValueList(filter, List.of("status", "nominaltime"), OozieErrorCode.BAD_FILTER);
        Instant from = Instant.EPOCH.minus(Duration.ofDays(100_000));
        Instant until = Instant.parse("9999-12-31T23:59:59Z");
        for (Term term : terms.named("nominaltime")) {
            Instant time = terms.time(term.value(), zone.get(), now);
            String comparison = term.comparison();
            if (comparison.equals("!=")) {
                throw terms.refusal("nominaltime cannot be compared with !=");
            }
            if (!comparison.startsWith("<")) {
                from = Collections.max(List.of(from, comparison.equals(">") ? time.plusMillis(1) : time));
            }
            if (!comparison.startsWith(">")) {
                until = Collections.min(List.of(until, comparison.equals("<") ? time.minusMillis(1) : time));
            }
        }
        return new InstanceStore.Criteria(statuses(terms), from, until);
    }

    private static Set<InstanceStatus> statuses(NameValueList terms) {
        Set<String> known =
                Arrays.stream(InstanceStatus.values()).map(Enum::name).collect(Collectors.toSet());
        Set<String> wanted = new HashSet<>();
        Set<String> unwanted = new HashSet<>();
        for (Term term : terms.named("status")) {
            String status = term.value().toUpperCase(Locale.ROOT);
            if (!term.comparison().matches("!?=") || !(known.contains(status) || NEVER_HELD.contains(status))) {
                throw terms.refusal("status takes = or != and one of " + String.join(", ", new TreeSet<>(known)));
            }
            (term.comparison().equals("=") ? wanted : unwanted).add(status);
        }
        return Arrays.stream(InstanceStatus.values())
                .filter(status ->
                        (wanted.isEmpty() || wanted.contains(status.name())) && !unwanted.contains(status.name()))
                .collect(Collectors.toSet());
    }
}
