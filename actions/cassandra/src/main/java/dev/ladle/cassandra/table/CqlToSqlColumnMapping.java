package dev.ladle.cassandra.table;

import dev.ladle.transfer.error.TransferException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One item of a column mapping: {@code cql:sql}, or {@code cql:[sql,key:sql]} for a collection.
 *
 * @param bracketed whether the SQL columns are elements of a collection
 */
public record CqlToSqlColumnMapping(String cql, List<Part> parts, boolean bracketed) {
    private static final Pattern ITEM =
            Pattern.compile("\\G([^:,\\[\\]]++)(?::\\s*+(?:\\[([^\\[\\]]*+)]\\s*+|([^:,\\[\\]]++)))?(?:,\\s*+|$)");

    /**
     * An SQL column.
     *
     * @param key its key in a map, if that is not its name
     */
    public record Part(Optional<String> key, String sql) {
        public String mapKey() {
            return key.orElse(sql);
        }
    }

    public CqlToSqlColumnMapping {
        parts = List.copyOf(parts);
    }

    public static CqlToSqlColumnMapping byName(String column) {
        return new CqlToSqlColumnMapping(column, List.of(new Part(Optional.empty(), column)), false);
    }

    public static List<CqlToSqlColumnMapping> parseAll(String mapping) {
        List<CqlToSqlColumnMapping> pairings = new ArrayList<>();
        Matcher item = ITEM.matcher(mapping);
        int end = 0;
        while (end < mapping.length()) {
            Optional<CqlToSqlColumnMapping> next = item.find() ? Optional.of(of(item)) : Optional.empty();
            if (next.filter(CqlToSqlColumnMapping::complete).isEmpty()) {
                throw new TransferException("The column mapping cannot be read from '" + mapping.substring(end)
                        + "' on. Its items are cql:sql, cql:[sql,sql] or cql:[key:sql,key:sql], with commas between.");
            }
            pairings.add(next.get());
            end = item.end();
        }
        return pairings;
    }

    private static CqlToSqlColumnMapping of(Matcher item) {
        String cql = item.group(1).strip();
        if (item.group(2) != null) {
            return new CqlToSqlColumnMapping(
                    cql,
                    Arrays.stream(item.group(2).split(",", -1))
                            .map(CqlToSqlColumnMapping::part)
                            .toList(),
                    true);
        }
        return item.group(3) == null
                ? byName(cql)
                : new CqlToSqlColumnMapping(cql, List.of(part(item.group(3))), false);
    }

    /** A key may be a time, which has colons of its own. */
    private static Part part(String text) {
        int colon = text.lastIndexOf(':');
        return new Part(
                colon < 0
                        ? Optional.empty()
                        : Optional.of(text.substring(0, colon).strip()),
                text.substring(colon + 1).strip());
    }

    private boolean complete() {
        return !cql.isEmpty() && sqlColumns().stream().noneMatch(String::isEmpty);
    }

    public List<String> sqlColumns() {
        return parts.stream().map(Part::sql).toList();
    }
}
