package dev.ladle.transfer.format.value;

import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.ValueException;
import java.util.regex.Pattern;

/** Makes the error for a text that is not a value of its column, with the likely cause. */
final class ValueParseErrorDiagnosis {
    private static final int LONGEST_EXAMINED = 100;
    private static final Pattern NULL_LIKE = Pattern.compile("(?i)\\\\N|null|nil|none|#?n/?a|-");
    private static final Pattern GROUPED = Pattern.compile("[+-]?\\d+([.,'\u2019 \u00a0\u202f]\\d+)+");
    private static final Pattern DECIMAL_COMMA = Pattern.compile("[+-]?[\\d. \u00a0\u202f]*,\\d+([eE][+-]?\\d+)?");
    private static final Pattern PLAIN = Pattern.compile("[+-]?\\d+(\\.\\d+)?([eE][+-]?\\d+)?");
    private static final Pattern THOUSANDS_POINT = Pattern.compile("[+-]?[1-9]\\d{0,2}\\.\\d{3}");
    private static final Pattern UNIT = Pattern.compile(".*[\\p{Sc}%].*|\\(.*\\d\\)");
    private static final Pattern DAY_OR_MONTH_FIRST = Pattern.compile("\\d{1,2}[/.-]\\d{1,2}[/.-]\\d{2,4}\\b.*");
    private static final Pattern MONTH_NAME =
            Pattern.compile("(?i).*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*");
    private static final Pattern ERROR_CELL = Pattern.compile("#[A-Z/0]+[!?]");
    private static final Pattern TOTAL = Pattern.compile("(?i)(grand |sub)?totals?:?|sum:?");
    private static final Pattern TIME_WITH_OFFSET = Pattern.compile("\\d+:[\\d:.]+ ?(Z|UTC|[+-][\\d:]+)");
    private static final Pattern SERIAL_DATE = Pattern.compile("\\d{5}(\\.\\d+)?");

    private ValueParseErrorDiagnosis() {}

    static ValueException of(Column column, byte[] text, int from, int to) {
        String value = Utf8.decode(text, from, Math.min(to, from + LONGEST_EXAMINED));
        return new ValueException(
                column, Utf8.shown(text, from, to) + " is not " + expected(column.kind()) + "." + cause(column, value));
    }

    /** Whether a whole number's point may be a European thousands separator. */
    static boolean mayGroupThousands(String value) {
        return THOUSANDS_POINT.matcher(value).matches();
    }

    private static String expected(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> "a boolean (true or false, t or f, yes or no, y or n, on or off, 1 or 0)";
            case INT -> "a whole number of 32 bits";
            case LONG -> "a whole number of 64 bits";
            case FLOAT -> "a number that a float can hold";
            case DOUBLE -> "a number that a double can hold";
            case DECIMAL -> "a number";
            case STRING -> "UTF-8 text";
            case BINARY -> "binary data in hex pairs, such as 00 ff";
            case DATE -> "a date of the calendar, such as 2024-02-29";
            case TIME -> "a time, such as 13:14:15";
            case TIMESTAMP, INSTANT -> "a date and time of the calendar, such as 2024-02-29 13:14:15";
        };
    }

    private static String cause(Column column, String value) {
        if (NULL_LIKE.matcher(value).matches()) {
            return " If it stands for NULL, add " + TransferOption.INPUT_NULL_NON_STRING + " '"
                    + value.replace("\\", "\\\\") + "'.";
        }
        if (ERROR_CELL.matcher(value).matches()) {
            return " It is a spreadsheet's failed formula.";
        }
        if (TOTAL.matcher(value).matches()) {
            return " The line looks like a row of totals. Remove it.";
        }
        return switch (column.kind()) {
            case INT, LONG, FLOAT, DOUBLE, DECIMAL -> numberCause(value);
            case DATE, TIMESTAMP, INSTANT -> dateCause(value);
            case TIME ->
                TIME_WITH_OFFSET.matcher(value).matches()
                        ? " It has an offset, and the column has no time zone. That is ambiguous: remove the offset, or"
                                + " use a column with a time zone."
                        : "";
            case BOOLEAN, STRING, BINARY -> "";
        };
    }

    private static String numberCause(String value) {
        String remedy = " Save numbers with a decimal point and no grouping, such as 1234.5.";
        if (DECIMAL_COMMA.matcher(value).matches()) {
            return " It has a decimal comma or a thousands separator." + remedy;
        }
        if (mayGroupThousands(value)
                || (GROUPED.matcher(value).matches() && !PLAIN.matcher(value).matches())) {
            return " It seems to have a thousands separator." + remedy;
        }
        return UNIT.matcher(value).matches() ? " It is formatted as money or a percentage." + remedy : "";
    }

    private static String dateCause(String value) {
        if (DAY_OR_MONTH_FIRST.matcher(value).matches()) {
            return " It starts with a day or a month, and nothing says which. Save dates as year-month-day.";
        }
        if (MONTH_NAME.matcher(value).matches()) {
            return " It names its month. Save dates as year-month-day, in digits.";
        }
        return SERIAL_DATE.matcher(value).matches()
                ? " It looks like a spreadsheet's day number. Save dates as year-month-day."
                : "";
    }
}
