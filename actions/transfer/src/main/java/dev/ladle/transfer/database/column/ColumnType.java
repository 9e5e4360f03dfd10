package dev.ladle.transfer.database.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.database.sql.Parameter;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * All that a dialect knows about one column.
 *
 * @param selection makes the expression to select from the column's quoted name
 * @param reader reads that expression
 * @param respelling turns a value as rows spell it into what the writer and bulk loads take; absent if they agree
 * @param placeholder the SQL for a value; the writer sets each question mark in it
 * @param comparison absent if the database cannot order the type
 */
public record ColumnType(
        Column column,
        UnaryOperator<String> selection,
        ValueReader reader,
        ValueCheck check,
        Optional<UnaryOperator<String>> respelling,
        String placeholder,
        ValueWriter writer,
        Optional<Comparison> comparison) {
    public static final String PLAIN_PLACEHOLDER = "?";

    private static final int NANOS_PER_HUNDREDTH = 10_000_000;

    /** A column that is selected by its name and compared with a parameter, with the limits that it declares. */
    public static ColumnType of(Column column, ValueReader reader, ValueWriter writer) {
        return new ColumnType(
                column,
                name -> name,
                reader,
                ValueChecks.of(column),
                Optional.empty(),
                PLAIN_PLACEHOLDER,
                writer,
                Optional.of((type, name, operator, value) ->
                        Sql.of(name + " " + operator + " ").plus(Sql.of(type.placeholder, type.parameter(value)))));
    }

    public ColumnType selectedAs(UnaryOperator<String> expression) {
        return new ColumnType(column, expression, reader, check, respelling, placeholder, writer, comparison);
    }

    public ColumnType checkedBy(ValueCheck limits) {
        return new ColumnType(column, selection, reader, limits, respelling, placeholder, writer, comparison);
    }

    public ColumnType respelledBy(UnaryOperator<String> input) {
        return new ColumnType(column, selection, reader, check, Optional.of(input), placeholder, writer, comparison);
    }

    public ColumnType writtenAs(String sql) {
        return new ColumnType(column, selection, reader, check, respelling, sql, writer, comparison);
    }

    public ColumnType comparedBy(Comparison test) {
        return new ColumnType(column, selection, reader, check, respelling, placeholder, writer, Optional.of(test));
    }

    public ColumnType unordered() {
        return new ColumnType(column, selection, reader, check, respelling, placeholder, writer, Optional.empty());
    }

    public String name() {
        return column.name();
    }

    public Kind kind() {
        return column.kind();
    }

    /** A value that is not NULL as a string, in hexadecimal if it is binary. */
    public String text(Row row, int index) {
        row.load(index);
        return kind() == Kind.BINARY
                ? HexFormat.of().formatHex(row.bytes(), row.offset(index), row.offset(index) + row.length(index))
                : row.text(index);
    }

    /** Whether the database fills a shorter text up with blanks. */
    public static boolean pads(Column column) {
        return column.sqlType() == Types.CHAR || column.sqlType() == Types.NCHAR;
    }

    /** A text without the blanks that only fill up a {@code CHAR}. */
    public String unpadded(String value) {
        int end = value.length();
        while (pads(column) && end > 0 && value.charAt(end - 1) == ' ') {
            end--;
        }
        return value.substring(0, end);
    }

    /** What the writer takes for a value that {@link #text} gave. */
    public String input(String value) {
        return respelling.isPresent() ? respelling.get().apply(value) : value;
    }

    /** A value of this date or timestamp column below which it stores no later time. */
    public String roundedDown(LocalDateTime time) {
        if (kind() == Kind.DATE) {
            return TimeConversions.spell(time.toLocalDate());
        }
        int unit = (int) Math.pow(10, 9 - Math.max(0, Math.min(column.scale(), 9)));
        // Some types are coarser than their scale says: SQL Server's datetime keeps all hundredths of a second, but
        // not all milliseconds. The coarsest keeps minutes.
        return IntStream.of(unit, Math.max(unit, NANOS_PER_HUNDREDTH))
                .mapToObj(step ->
                        TimeConversions.spell(time.withNano(time.get(ChronoField.NANO_OF_SECOND) / step * step)))
                .filter(cut ->
                        check.problem(cut.getBytes(UTF_8), 0, cut.length()).isEmpty())
                .findFirst()
                .orElseGet(() -> TimeConversions.spell(time.truncatedTo(ChronoUnit.MINUTES)));
    }

    public Parameter parameter(String value) {
        String input = input(value);
        return new Parameter(input, (statement, index) -> writer.write(statement, index, input));
    }

    /** Writes a test of a column against a value. It must agree with the database's {@code ORDER BY}. */
    @FunctionalInterface
    public interface Comparison {
        /** The operator is one of {@code < <= = >= >}. */
        Sql sql(ColumnType type, String name, String operator, String value);
    }
}
