package dev.ladle.app.oozie;

import dev.ladle.app.runs.RunLogReader;
import dev.ladle.schema.time.ProcessingZone;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Which lines of a log to send. A line without a time and level of its own counts as the line above it does.
 *
 * @param levels empty for all
 */
record LogFilter(Set<String> levels, String text, Instant from, long limit) {
    static final LogFilter ERRORS = new LogFilter(Set.of("WARN", "ERROR"), "", Instant.MIN, Long.MAX_VALUE);

    private static final Pattern ENTRY =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ) (INFO|WARN|ERROR) ");

    static LogFilter parse(String filter, Instant now) {
        NameValueList terms =
                new NameValueList(filter, List.of("loglevel", "text", "limit", "recent"), OozieErrorCode.BAD_FILTER);
        Set<String> levels = terms.values("loglevel").stream()
                .flatMap(list -> Arrays.stream(list.toUpperCase(Locale.ROOT).split("\\|", -1)))
                .collect(Collectors.toSet());
        if (!levels.stream().allMatch(level -> level.matches("TRACE|DEBUG|INFO|WARN|ERROR|FATAL"))) {
            throw terms.refusal("loglevel takes INFO, WARN and ERROR, joined by |");
        }
        return new LogFilter(
                levels,
                terms.value("text").orElse(""),
                terms.value("recent")
                        .map(span -> terms.time("-" + span, ProcessingZone.UTC, now))
                        .orElse(Instant.MIN),
                terms.number("limit").map(Integer::longValue).orElse(Long.MAX_VALUE));
    }

    /** Passes on the lines that match, and under them their headings. */
    RunLogReader.Lines before(Consumer<String> out) {
        boolean everything = levels.isEmpty() && text.isEmpty() && from.equals(Instant.MIN);
        return new RunLogReader.Lines() {
            private Optional<String> heading = Optional.empty();
            private boolean entryMatches;
            private long sent;

            @Override
            public void heading(String line) {
                heading = Optional.of(line);
                // An error that no log file holds has no level of its own.
                entryMatches = levels.isEmpty() || levels.contains("ERROR");
                if (everything && sent < limit) {
                    flushHeading();
                }
            }

            @Override
            public void line(String line) {
                Matcher entry = ENTRY.matcher(line);
                if (entry.lookingAt()) {
                    // Times of this one form sort as text, and a child's output may only look like a time.
                    entryMatches = (levels.isEmpty() || levels.contains(entry.group(2)))
                            && (from.equals(Instant.MIN)
                                    || entry.group(1)
                                                    .compareTo(from.truncatedTo(ChronoUnit.SECONDS)
                                                            .toString())
                                            >= 0);
                }
                if (entryMatches && line.contains(text) && sent++ < limit) {
                    flushHeading();
                    out.accept(line);
                }
            }

            private void flushHeading() {
                heading.ifPresent(out);
                heading = Optional.empty();
            }
        };
    }
}
