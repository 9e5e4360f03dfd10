package dev.ladle.transfer.source;

import java.util.List;
import java.util.Optional;

/**
 * A condition on a source's rows, made with the factory methods. Values are given as rows hold them, and reach the database as
 * parameters of the column's own type.
 */
public record RowCondition(
        Operator operator, Optional<String> column, Optional<String> value, List<RowCondition> parts) {
    public static final RowCondition ALL = and(List.of());

    public RowCondition {
        parts = List.copyOf(parts);
    }

    public static RowCondition atLeast(String column, String value) {
        return compare(column, Operator.AT_LEAST, value);
    }

    public static RowCondition above(String column, String value) {
        return compare(column, Operator.ABOVE, value);
    }

    public static RowCondition atMost(String column, String value) {
        return compare(column, Operator.AT_MOST, value);
    }

    public static RowCondition below(String column, String value) {
        return compare(column, Operator.BELOW, value);
    }

    public static RowCondition isNull(String column) {
        return new RowCondition(Operator.IS_NULL, Optional.of(column), Optional.empty(), List.of());
    }

    public static RowCondition isNotNull(String column) {
        return new RowCondition(Operator.IS_NOT_NULL, Optional.of(column), Optional.empty(), List.of());
    }

    /** True if there are no parts. */
    public static RowCondition and(List<RowCondition> parts) {
        return new RowCondition(Operator.AND, Optional.empty(), Optional.empty(), parts);
    }

    /** False if there are no parts. */
    public static RowCondition or(List<RowCondition> parts) {
        return new RowCondition(Operator.OR, Optional.empty(), Optional.empty(), parts);
    }

    public RowCondition and(RowCondition other) {
        return and(List.of(this, other));
    }

    public RowCondition or(RowCondition other) {
        return or(List.of(this, other));
    }

    private static RowCondition compare(String column, Operator operator, String value) {
        return new RowCondition(operator, Optional.of(column), Optional.of(value), List.of());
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
