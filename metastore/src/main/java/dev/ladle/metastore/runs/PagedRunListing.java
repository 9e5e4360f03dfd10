package dev.ladle.metastore.runs;

import dev.ladle.metastore.Metastore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** Lists runs by numbered pages, with their total. */
public record PagedRunListing(Metastore metastore, RunStore runs) {

    /**
     * Which runs to list. A run must have one of the values of each set that is not empty.
     *
     * @param text part of the name or user, or the whole id
     * @param lastChangedFirst in place of newest first
     */
    public record Criteria(
            RunKind kind,
            Set<String> statuses,
            Set<String> names,
            Set<String> users,
            Set<String> ids,
            Optional<String> text,
            Optional<Instant> createdFrom,
            Optional<Instant> createdUntil,
            boolean lastChangedFirst) {
        public Criteria {
            statuses = Set.copyOf(statuses);
            names = Set.copyOf(names);
            users = Set.copyOf(users);
            ids = Set.copyOf(ids);
        }
    }

    public ResultPage<Run> page(Criteria criteria, int skip, int most) {
        return metastore.transaction(session -> {
            List<Object> arguments = new ArrayList<>();
            String from = " FROM run WHERE " + condition(criteria, arguments);
            int total = metastore
                    .value(Integer.class, "SELECT COUNT(*)" + from, arguments.toArray())
                    .orElseThrow();
            String order = criteria.lastChangedFirst() ? "COALESCE(ended, started) DESC" : "kind";
            // The total tells where to stop, so that a short list does not cost a second walk through all runs.
            int size = Math.min(most, Math.max(0, total - skip));
            String sql =
                    "SELECT number" + from + " ORDER BY " + order + ", number DESC LIMIT " + size + " OFFSET " + skip;
            List<String> numbers = size == 0 ? List.of() : metastore.values(String.class, sql, arguments.toArray());
            return new ResultPage<>(numbers.stream().map(runs::get).toList(), total);
        });
    }

    private String condition(Criteria criteria, List<Object> arguments) {
        List<String> parts = new ArrayList<>();
        BiConsumer<String, Set<String>> oneOf = (column, values) -> {
            if (!values.isEmpty()) {
                parts.add(column + " IN (" + String.join(", ", Collections.nCopies(values.size(), "?")) + ")");
                arguments.addAll(values);
            }
        };
        oneOf.accept("kind", Set.of(criteria.kind().name()));
        // The concatenation keeps H2 on the index that holds all these columns, and in the order that is wanted.
        oneOf.accept("status || ''", criteria.statuses());
        oneOf.accept("name", criteria.names());
        oneOf.accept("user_name", criteria.users());
        oneOf.accept("id", criteria.ids());
        criteria.text().ifPresent(text -> {
            boolean id = Run.isId(text);
            parts.add(id ? "id = ?" : "(POSITION(? IN name) > 0 OR POSITION(? IN user_name) > 0)");
            arguments.addAll(Collections.nCopies(id ? 1 : 2, text));
        });
        criteria.createdFrom().ifPresent(time -> parts.add("number >= " + firstNumberFrom(time)));
        criteria.createdUntil().ifPresent(time -> parts.add("number < " + firstNumberFrom(time.plusMillis(1))));
        return String.join(" AND ", parts);
    }

    /** Numbers rise with the time of creation, so a range of times is a range of numbers. */
    private long firstNumberFrom(Instant time) {
        long low = 0;
        long high = idUpTo(Long.MAX_VALUE).map(RunIds::number).orElse(0L) + 1;
        while (low < high) {
            long middle = (low + high) / 2;
            if (idUpTo(middle).filter(id -> !RunIds.created(id).isBefore(time)).isPresent()) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private Optional<String> idUpTo(long number) {
        return metastore.value(
                String.class, "SELECT id FROM run WHERE number <= ? ORDER BY number DESC LIMIT 1", number);
    }
}
