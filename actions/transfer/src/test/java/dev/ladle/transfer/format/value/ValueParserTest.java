package dev.ladle.transfer.format.value;

import static dev.ladle.transfer.format.TestFiles.NEW_YORK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.transfer.format.TestFiles;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.ValueException;
import java.math.BigDecimal;
import java.time.LocalDate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueParserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            boolean   | T                             | true
            boolean   | Y                             | true
            boolean   | OFF                           | false
            tinyint   | -5                            | -5
            int       | +2                            | 2
            int       | 003                           | 3
            int       | -0                            | 0
            int       | 12.00                         | 12
            int       | 1e3                           | 1000
            int       | -2147483648                   | -2147483648
            long      | 18446744073709551615          | 18446744073709551615
            decimal   | 1e2                           | 100
            decimal   | .5                            | 0.5
            decimal   | -0.50                         | -0.50
            decimal   | -0.00                         | 0.00
            decimal   | 7.                            | 7
            decimal   | nan                           | NaN
            double    | 1E-3                          | 0.001
            double    | 0.0001                        | 1.0E-4
            double    | 7                             | 7.0
            double    | -0.0                          | -0.0
            double    | -inf                          | -Infinity
            float     | 10000000.0                    | 1.0E7
            date      | 2024-1-5                      | 2024-01-05
            date      | 1582-10-10                    | 1582-10-10
            date      | 2024-03-00                    | 2024-03-00
            date      | 0001-02-29 BC                 | 0001-02-29 BC
            date      | 5874897-12-31                 | 5874897-12-31
            date      | -Infinity                     | -infinity
            time      | 7:8                           | 07:08:00
            time      | -838:59:59.50                 | -838:59:59.5
            time      | 12:30 AM                      | 00:30:00
            timestamp | 2024-1-5 1:2:3.5              | 2024-01-05 01:02:03.5
            timestamp | 2024-01-05                    | 2024-01-05 00:00:00.0
            timestamp | 2024-03-10T02:30              | 2024-03-10 02:30:00.0
            timestamp | 2024-01-05 1:02 PM            | 2024-01-05 13:02:00.0
            timestamp | 2024-01-05T12:00:00-05:00     | 2024-01-05 12:00:00.0
            timestamp | 2024-11-03 01:30:00.0-04:00   | 2024-11-03 01:30:00.0
            date      | 20200229                      | 2020-02-29
            timestamp | 20200229                      | 2020-02-29 00:00:00.0
            timestamp | 20200229131415                | 2020-02-29 13:14:15.0
            timestamp | 20200229 13:14:15.5           | 2020-02-29 13:14:15.5
            instant   | 20200229T131415+0100          | 2020-02-29 12:14:15.0
            timestamp | 0000-00-00 00:00:00.0         | 0000-00-00 00:00:00.0
            instant   | 2024-06-01 12:00:00           | 2024-06-01 16:00:00.0
            instant   | 2024-06-01 12:00:00+02        | 2024-06-01 10:00:00.0
            instant   | 2024-06-01 12:00:00 +0530     | 2024-06-01 06:30:00.0
            instant   | 0001-01-01 00:30:00+01:00     | 0001-12-31 23:30:00.0 BC
            """)
    void respellsValues(String kind, String text, String expected) {
        assertThat(parse(kind, text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            boolean   | maybe
            boolean   | 2
            int       | 2147483648
            int       | 1.5
            int       | -
            int       | NaN
            long      | 18446744073709551616
            long      | -9223372036854775809
            decimal   | 1e999999999
            decimal   | .
            decimal   | ١٢
            double    | 1e999
            double    | 1e-999
            double    | 1f
            double    | 0x1p3
            float     | 1e39
            binary    | cafe
            binary    | 0g
            date      | 1900-02-29
            date      | 2024-13-01
            date      | 24-01-05
            date      | 20210229
            date      | 20200100
            date      | 01022020
            timestamp | 1577836800
            timestamp | 20200101240000
            date      | 2024-01-05 10:00:00
            time      | 10:60:00
            time      | 10:00:00.1234567891
            timestamp | 2024-01-05 24:00:00
            timestamp | 2024-01-05 10:00:00 EST
            instant   | 2024-03-10 02:30:00
            """)
    void refusesImpossibleValues(String kind, String text) {
        assertThatThrownBy(() -> parse(kind, text))
                .isInstanceOf(ValueException.class)
                .hasMessageStartingWith("column c: '" + text + "' ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            time      | 13:14:15+02:00
            time      | 13:14:15Z
            date      | 2024-01-05T00:00:00+02:00
            timestamp | 2024-01-05 13:14:15+02:00
            timestamp | 2024-01-05T12:00:00.000Z
            timestamp | 2024-07-05 12:00:00-05
            """)
    void namesAnOffsetOnItsWayIntoAColumnWithoutAZone(String kind, String text) {
        assertThatThrownBy(() -> parse(kind, text)).hasMessageContainingAll(text, "has an offset", "ambiguous");
    }

    @Property(seed = "1", tries = 3000)
    void readsNumbersAsJavaDoes(@ForAll int digits, @ForAll @IntRange(max = 14) int scale) {
        String text = BigDecimal.valueOf(digits, scale).toPlainString();
        byte[] bytes = text.getBytes(UTF_8);
        ByteBuilder printed = new ByteBuilder();
        NumberText.printDecimal(NumberText.unscaled(bytes, 0, bytes.length, scale), scale, printed);

        assertThat(printed).hasToString(text);
        assertThat(parse("decimal", text)).isEqualTo(text);
        assertThat(parse("double", text)).isEqualTo(Double.valueOf(text).toString());
        assertThat(parse("float", text)).isEqualTo(Float.valueOf(text).toString());
        assertThat(NumberText.parseDouble(bytes, 0, bytes.length)).isEqualTo(Double.parseDouble(text));
        assertThat(NumberText.parseFloat(bytes, 0, bytes.length)).isEqualTo(Float.parseFloat(text));
    }

    @Property(seed = "1", tries = 2000)
    void countsDaysAsJavaDoes(@ForAll @IntRange(min = -2_500_000, max = 4_000_000) int day) {
        MutableDateTime date = new MutableDateTime();
        ByteBuilder printed = new ByteBuilder();
        date.set((long) day * MutableDateTime.SECONDS_PER_DAY, 0);
        date.printDate(printed);

        assertThat(date.parse(printed.array(), 0, printed.length())).isEqualTo(MutableDateTime.Form.REGULAR);
        assertThat(date.epochDay()).isEqualTo(day);
        assertThat(printed.toString().endsWith(" BC"))
                .isEqualTo(LocalDate.ofEpochDay(day).getYear() < 1);
    }

    private static String parse(String kind, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        Row row = new Row(1);
        new ValueParser(TestFiles.schema("c " + kind).columns().get(0), new Zone(NEW_YORK))
                .add(bytes, 0, bytes.length, row);
        return row.text(0);
    }
}
