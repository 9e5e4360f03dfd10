package dev.ladle.app.oozie;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.app.access.RunDetailsRedactor;
import dev.ladle.app.oozie.OozieJobLookup.Target;
import dev.ladle.app.runs.RunLogReader;
import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.engine.Engine;
import dev.ladle.engine.run.Step;
import dev.ladle.metastore.access.AuditEntry;
import dev.ladle.metastore.access.AuditStore;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.schema.time.OozieProcessingTimeZone;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A job's logs as text. They are streamed, since a coordinator's hold those of all its workflows. */
record OozieJobLogStream(Engine ladle, AuditStore audit, OozieJobLookup jobs) {
    private static final int MOST_AUDIT_ENTRIES = 10_000;

    void send(OozieHttpRequest call, Target target, LogFilter filter) {
        Optional<List<String>> wanted = steps(call, target);
        PrintWriter out = new PrintWriter(
                call.context().contentType("text/plain; charset=utf-8").outputStream(), false, UTF_8);
        RunLogReader log = new RunLogReader(
                ladle, new RunDetailsRedactor(ladle, call.caller())::redact, filter.before(out::println));
        wanted.ifPresentOrElse(
                names -> names.forEach(name -> log.print(target.run(), name)), () -> log.print(target.run()));

        out.flush();
    }

    void sendAudit(OozieHttpRequest call, Run run) {
        List<AuditEntry> entries = new ArrayList<>(audit.of(run.id(), MOST_AUDIT_ENTRIES));
        Collections.reverse(entries);
        call.reply(entries.stream()
                .map(entry -> TerminalFormat.time(entry.time()) + " "
                        + String.join(" ", entry.caller(), entry.action(), entry.subject(), entry.detail()))
                .map(line -> TerminalFormat.printable(line).replace('\n', ' ').strip() + "\n")
                .collect(Collectors.joining()));
    }

    /** Empty for the whole run. */
    private Optional<List<String>> steps(OozieHttpRequest call, Target target) {
        if (target.part().isPresent()) {
            return Optional.of(List.of(
                    target.run().kind() == RunKind.WORKFLOW
                            ? jobs.attempts(target).get(0).node()
                            : Integer.toString(jobs.instances(target).get(0).number())));
        }
        return call.text("scope")
                .map(scope -> ladle.scheduleChanges().chosen(target.run(), call.scope()).stream()
                        .map(instance -> Integer.toString(instance.number()))
                        .toList());
    }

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
            NameValueList terms = new NameValueList(
                    filter, List.of("loglevel", "text", "limit", "recent"), OozieErrorCode.BAD_FILTER);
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
                            .map(span -> terms.time("-" + span, OozieProcessingTimeZone.UTC, now))
                            .orElse(Instant.MIN),
                    terms.number("limit").map(Integer::longValue).orElse(Long.MAX_VALUE));
        }

        /** Passes on the lines that match, and under them their headings. */
        RunLogReader.Lines before(Consumer<String> out) {
            boolean everything = levels.isEmpty() && text.isEmpty() && from.equals(Instant.MIN);
            String earliest = from.equals(Instant.MIN) ? "" : TerminalFormat.time(from);
            return new RunLogReader.Lines() {
                private Optional<String> heading = Optional.empty();
                private boolean entryMatches;
                private long sent;

                @Override
                public void attempt(Run run, Step step) {
                    heading = Optional.of(RunLogReader.headingOf(run, step));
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
                                && entry.group(1).compareTo(earliest) >= 0;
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
}
