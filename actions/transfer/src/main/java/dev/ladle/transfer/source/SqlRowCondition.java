package dev.ladle.transfer.source;

import java.util.List;
import java.util.Optional;

/**
 * A condition on a source's rows, made with the factory methods. Values are given as rows hold them, and reach the database as
 * parameters of the column's own type.
 */
public record SqlRowCondition(
        Operator operator, Optional<String> column, Optional<String> value, List<SqlRowCondition> parts) {
    public static final SqlRowCondition ALL = and(List.of());

    public SqlRowCondition {
        parts = List.copyOf(parts);
    }

    public static SqlRowCondition atLeast(String column, String value) {
        return compare(column, Operator.AT_LEAST, value);
    }

    public static SqlRowCondition above(String column, String value) {
        return compare(column, Operator.ABOVE, value);
    }

    public static SqlRowCondition atMost(String column, String value) {
        return compare(column, Operator.AT_MOST, value);
    }

    public static SqlRowCondition below(String column, String value) {
        return compare(column, Operator.BELOW, value);
    }

    public static SqlRowCondition isNull(String column) {
        return new SqlRowCondition(Operator.IS_NULL, Optional.of(column), Optional.empty(), List.of());
    }

    public static SqlRowCondition isNotNull(String column) {
        return new SqlRowCondition(Operator.IS_NOT_NULL, Optional.of(column), Optional.empty(), List.of());
    }

    /** True if there are no parts. */
    public static SqlRowCondition and(List<SqlRowCondition> parts) {
        return new SqlRowCondition(Operator.AND, Optional.empty(), Optional.empty(), parts);
    }

    /** False if there are no parts. */
    public static SqlRowCondition or(List<SqlRowCondition> parts) {
        return new SqlRowCondition(Operator.OR, Optional.empty(), Optional.empty(), parts);
    }

    public SqlRowCondition and(SqlRowCondition other) {
        return and(List.of(this, other));
    }

    public SqlRowCondition or(SqlRowCondition other) {
        return or(List.of(this, other));
    }

    private static SqlRowCondition compare(String column, Operator operator, String value) {
        return new SqlRowCondition(operator, Optional.of(column), Optional.of(value), List.of());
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
