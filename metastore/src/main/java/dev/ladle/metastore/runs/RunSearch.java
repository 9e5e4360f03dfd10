package dev.ladle.metastore.runs;

import static dev.ladle.metastore.runs.JdbcColumnAccessors.utc;

import dev.ladle.metastore.Metastore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds runs among many. Each query is answered from one index, and only the runs that it returns are read whole. H2
 * follows an index's order only if ORDER BY names its leading columns too.
 */
public record RunSearch(Metastore metastore, RunStore runs) {

    /** Digits and hyphens, and perhaps the start of an id's suffix. Fewer than five would be in most ids. */
    private static final Pattern PART_OF_ID = Pattern.compile("(?i)(?=.{5})[0-9-]++(l[adle]{0,4}(-[WCB]?)?)?");

    /** As in {@code 15}, {@code #15} or {@code orders #15}. */
    private static final Pattern NUMBERED = Pattern.compile("(?:(.*)#)?([0-9]{1,18})");

    /** The number that starts a run's id. Later runs have higher ones. */
    public static long numberOf(Run run) {
        return RunIds.number(run.id());
    }

    public boolean any() {
        return !select("number > 0 ORDER BY number DESC LIMIT 1", List.of()).isEmpty();
    }

    /** The runs that one started, oldest first. */
    public List<Run> children(String id, long aboveNumber, int most) {
        return select("parent_id = ? AND number > ? ORDER BY number LIMIT ?", List.of(id, aboveNumber, most));
    }

    /** Newest first. */
    public List<Run> matching(RunQuery query) {
        return query.kinds().stream()
                .flatMap(kind -> matching(query, kind).stream())
                .sorted(Comparator.comparingLong(RunSearch::numberOf).reversed())
                .limit(query.limit())
                .toList();
    }

    /** The run that the query's text names by its id or its number, if it passes the rest of the query. */
    public Optional<Run> named(RunQuery query) {
        Matcher numbered = NUMBERED.matcher(query.text());
        boolean byNumber = numbered.matches();
        String name = byNumber ? Objects.requireNonNullElse(numbered.group(1), "") : "";
        return runs.find(byNumber ? numbered.group(2) : query.text())
                .filter(run -> run.name()
                        .toLowerCase(Locale.ROOT)
                        .contains(name.strip().toLowerCase(Locale.ROOT)))
                .filter(run -> query.kinds().contains(run.kind())
                        && query.statuses().contains(run.status())
                        && numberOf(run) < query.belowNumber()
                        && run.started().isBefore(query.startedBefore().orElse(Instant.MAX)));
    }

    /** The workflows that are running or suspended, oldest first. */
    public List<Run> liveWorkflows(int most) {
        return Stream.of(RunStatus.RUNNING, RunStatus.SUSPENDED)
                .flatMap(status -> workflows(status, "ORDER BY number LIMIT ?", most).stream())
                .sorted(Comparator.comparingLong(RunSearch::numberOf))
                .limit(most)
                .toList();
    }

    /** The workflows that succeeded last. */
    public List<Run> succeededWorkflows(int most) {
        return workflows(RunStatus.SUCCEEDED, "ORDER BY status, ended DESC LIMIT ?", most);
    }

    private List<Run> matching(RunQuery query, RunKind kind) {
        StringBuilder condition = new StringBuilder("kind = ? AND number < ?");
        List<Object> arguments = new ArrayList<>(List.of(kind.name(), query.belowNumber()));
        // An equality here, or on the kind below, could make H2 choose the other index.
        for (RunStatus status : RunStatus.values()) {
            if (!query.statuses().contains(status)) {
                condition.append(" AND status <> ?");
                arguments.add(status.name());
            }
        }
        query.startedBefore().ifPresent(time -> {
            condition.append(" AND started < ?");
            arguments.add(utc(time));
        });
        String pattern = "%" + query.text().replaceAll("[!%_]", "!$0") + "%";
        // The index lacks the id, so only a text that can be in one makes the search read the rows.
        if (PART_OF_ID.matcher(query.text()).matches()) {
            condition.append(" AND (name ILIKE ? OR id ILIKE ?)");
            arguments.addAll(List.of(pattern, pattern));
        } else if (!query.text().isEmpty()) {
            condition.append(" AND name ILIKE ? ESCAPE '!'");
            arguments.add(pattern);
        }
        arguments.add(query.limit());
        return select(condition + " ORDER BY kind, number DESC LIMIT ?", arguments);
    }

    private List<Run> workflows(RunStatus status, String rest, Object... more) {
        return select(
                "status = ? AND kind <> 'COORDINATOR' AND kind <> 'BUNDLE' " + rest,
                Stream.concat(Stream.of(status.name()), Arrays.stream(more)).toList());
    }

    private List<Run> select(String condition, List<Object> arguments) {
        String sql = "SELECT id FROM run WHERE " + condition;
        return metastore.transaction(session -> metastore.values(String.class, sql, arguments.toArray()).stream()
                .map(runs::get)
                .toList());
    }

    /**
     * Which runs to find.
     *
     * @param text part of the name or of the id, in any case; empty for every run
     * @param belowNumber for the next page, the number of the last run found
     */
    public record RunQuery(
            Set<RunKind> kinds,
            Set<RunStatus> statuses,
            String text,
            Optional<Instant> startedBefore,
            long belowNumber,
            int limit) {
        public RunQuery {
            kinds = Set.copyOf(kinds);
            statuses = Set.copyOf(statuses);
        }
    }
}
