package dev.ladle.transfer.format.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.ValueException;
import java.math.BigDecimal;
import java.sql.Types;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedValueTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BOOLEAN   | false                      | boolean   | false
            STRING    | TRUE                       | boolean   | true
            BOOLEAN   | true                       | byte      | 1
            INT       | -128                       | byte      | -128
            STRING    | '12.00  '                  | byte      | 12
            LONG      | -9223372036854775808       | long      | -9223372036854775808
            DOUBLE    | 1.0E10                     | long      | 10000000000
            DECIMAL   | -999.500                   | decimal   | -999.5
            FLOAT     | 0.1                        | double    | 0.1
            DOUBLE    | -0.0                       | float     | -0.0
            DECIMAL   | -Infinity                  | float     | -Infinity
            TIMESTAMP | 0044-03-15 00:00:00.0 BC   | date      | -0043-03-15T00:00
            DATE      | 20240229-02-28             | date      | +20240229-02-28T00:00
            INSTANT   | 2024-02-29 13:14:15.000001 | timestamp | 2024-02-29T13:14:15.000001
            TIME      | 23:59:59.999999999         | time      | 86399999999999
            DATE      | 0000-02-29                 | date      | 0000-02-29T00:00
            STRING    | 2024-02-29 13:14:15.       | timestamp | 2024-02-29T13:14:15
            STRING    | 00:00:01.                  | time      | 1000000000
            """)
    void readsAValueExactly(Kind kind, String text, String getter, String expected) {
        assertThat(get(value(kind, text), getter)).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BOOLEAN   | 2                         | boolean   | is neither true, false, 1 nor 0
            INT       | 128                       | byte      | is outside the range -128 to 127
            LONG      | 9223372036854775808       | long      | is outside the range
            DECIMAL   | 1.5                       | long      | is not a whole number
            STRING    | ''                        | long      | is not a number
            STRING    | 1E999999999               | long      | has more than 150000 digits
            DECIMAL   | 1000                      | decimal   | does not fit 4 digits, 1 of them after the point
            DECIMAL   | 0.25                      | decimal   | does not fit 4 digits
            DECIMAL   | NaN                       | decimal   | is not a finite number
            DOUBLE    | 1.0E300                   | float     | would become Infinity as a float
            LONG      | 9007199254740993          | double    | would become 9.007199254740992E15 as a double
            TIMESTAMP | 2024-02-29 00:00:01.0     | date      | has a time of day
            DATE      | 0000-00-00                | date      | is not a date
            DATE      | 0000-02-30                | date      | is not a date
            STRING    | 2024-02-29.               | date      | is not a date
            DATE      | 2023-02-29                | date      | is not a date
            TIMESTAMP | infinity                  | timestamp | is not a date
            STRING    | 2024-02-29 13:14:15+01:00 | timestamp | is not a date
            TIME      | 24:00:00                  | time      | is not a time of day
            TIME      | -00:00:01                 | time      | is not a time of day
            """)
    void refusesAValueThatWouldChange(Kind kind, String text, String getter, String cause) {
        assertThatThrownBy(() -> get(value(kind, text), getter))
                .isInstanceOf(ValueException.class)
                .hasMessageStartingWith("column c: '" + text + "' " + cause);
    }

    @Property(seed = "17")
    void theQuickDecimalIsTheExactOne(
            @ForAll long digits,
            @ForAll @IntRange(max = 20) int givenScale,
            @ForAll @IntRange(min = 1, max = 38) int precision,
            @ForAll @IntRange(max = 20) int scale) {
        TypedValue value =
                value(Kind.DECIMAL, BigDecimal.valueOf(digits, givenScale).toPlainString());
        long quick = value.asUnscaled(precision, scale);
        if (quick != NumberText.NOT_SMALL) {
            assertThat(value.asDecimal(precision, scale)).isEqualTo(BigDecimal.valueOf(quick, scale));
        }
    }

    private static TypedValue value(Kind kind, String text) {
        Row row = new Row(2);
        row.add("before");
        row.add(text);
        return new TypedValue(new Column("c", kind, Types.OTHER, "", 0, 0, true)).at(row, 1);
    }

    private static Object get(TypedValue value, String getter) {
        return switch (getter) {
            case "boolean" -> value.asBoolean();
            case "byte" -> value.asLong(Byte.SIZE);
            case "long" -> value.asLong(Long.SIZE);
            case "time" -> value.asNanoOfDay();
            case "decimal" -> value.asDecimal(4, 1);
            case "float" -> value.asFloat();
            case "double" -> value.asDouble();
            case "date" -> value.asDate().toLocalDateTime();
            default -> value.asDateTime().toLocalDateTime();
        };
    }
}
