package dev.ladle.transfer.source;

import java.util.List;
import java.util.Optional;

/**
 * A test on a source's rows. Values are spelled as a row would carry them, and reach the database as parameters of the
 * column's own type. Use the factory methods.
 */
public record Condition(Operator operator, Optional<String> column, Optional<String> value, List<Condition> parts) {
    public static final Condition ALL = and(List.of());

    public Condition {
        parts = List.copyOf(parts);
    }

    public static Condition atLeast(String column, String value) {
        return compare(column, Operator.AT_LEAST, value);
    }

    public static Condition above(String column, String value) {
        return compare(column, Operator.ABOVE, value);
    }

    public static Condition atMost(String column, String value) {
        return compare(column, Operator.AT_MOST, value);
    }

    public static Condition below(String column, String value) {
        return compare(column, Operator.BELOW, value);
    }

    public static Condition isNull(String column) {
        return new Condition(Operator.IS_NULL, Optional.of(column), Optional.empty(), List.of());
    }

    public static Condition isNotNull(String column) {
        return new Condition(Operator.IS_NOT_NULL, Optional.of(column), Optional.empty(), List.of());
    }

    /** True if there are no parts. */
    public static Condition and(List<Condition> parts) {
        return new Condition(Operator.AND, Optional.empty(), Optional.empty(), parts);
    }

    /** False if there are no parts. */
    public static Condition or(List<Condition> parts) {
        return new Condition(Operator.OR, Optional.empty(), Optional.empty(), parts);
    }

    public Condition and(Condition other) {
        return and(List.of(this, other));
    }

    public Condition or(Condition other) {
        return or(List.of(this, other));
    }

    private static Condition compare(String column, Operator operator, String value) {
        return new Condition(operator, Optional.of(column), Optional.of(value), List.of());
    }

    /** What a condition does with its column and value, or with its parts. */
    public enum Operator {
        AT_LEAST(">="),
        ABOVE(">"),
        AT_MOST("<="),
        BELOW("<"),

        IS_NULL("IS NULL"),
        IS_NOT_NULL("IS NOT NULL"),
        AND("AND"),
        OR("OR");

        private final String sql;

        Operator(String sql) {
            this.sql = sql;
        }

        String sql() {
            return sql;
        }
    }
}
