package dev.ladle.cassandra.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.value.TypedValue;
import dev.ladle.transfer.row.Kind;
import java.time.Instant;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CqlScalarTypeTest {
    private static final TypedValue.Refusal REFUSAL = (value, problem) -> new TransferException(problem);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INT       | 12.00                  | LONG      | 12
            INT       | true                   | BOOLEAN   | true
            TINYINT   | 5                      | BOOLEAN   | 5
            BOOLEAN   | 0                      | INT       | 0
            FLOAT     | -0.0                   | DOUBLE    | -0.0
            FLOAT     | 0.10                   | DECIMAL   | 0.1
            DOUBLE    | 1.0E10                 | LONG      | 10000000000
            DOUBLE    | NaN                    | DECIMAL   | NaN
            DECIMAL   | 1E+3                   | STRING    | 1000
            DATE      | 2024-02-29 00:00:00.0  | TIMESTAMP | 2024-02-29 00:00:00.0
            TIMESTAMP | 2024-02-29             | DATE      | 2024-02-29
            DURATION  | P1DT2H                 | STRING    | 1d2h
            INET      | 10.0.0.1/32            | STRING    | 10.0.0.1
            """)
    void convertsWhatStaysTheSame(CqlScalarType type, String given, Kind kind, String returned) {
        assertThat(new String(CqlValueFormatter.as(kind, type.parse(value(given)), REFUSAL), UTF_8))
                .isEqualTo(returned);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ASCII     | töpfe                                | is not ASCII
            BOOLEAN   | 2                                    | is neither
            SMALLINT  | 32768                                | outside the range -32768 to 32767
            BIGINT    | 18446744073709551615                 | outside the range
            INT       | 1.5                                  | is not a whole number
            INT       | ''                                   | is not a number
            VARINT    | 1e999999999                          | more than 150000 digits
            DECIMAL   | NaN                                  | is not a finite number
            FLOAT     | 16777217                             | would become 1.6777216E7
            FLOAT     | 1e39                                 | would become Infinity
            FLOAT     | 1f                                   | is not a number
            DOUBLE    | 1e-400                               | would become 0.0
            DATE      | 0000-00-00                           | is not a date
            DATE      | 2024-02-29 00:00:01.0                | has a time of day
            TIME      | 838:59:59                            | is not a time of day
            TIMESTAMP | infinity                             | is not a date
            TIMESTAMP | 2024-02-29 13:14:15.1234             | more exact than a millisecond
            DURATION  | 1 day 02:00:00                       | is not a duration
            DURATION  | P                                    | is not a duration
            UUID      | 1-1-1-1-1                            | is not a UUID
            TIMEUUID  | 123e4567-e89b-42d3-a456-426614174000 | version 1
            INET      | localhost                            | is not the IP address
            INET      | ::ffff:10.0.0.1                      | would become the IPv4 address 10.0.0.1
            INET      | 10.0.0.0/8                           | is not the IP address
            INET      | 2001:db8::/32                        | is not the IP address
            """)
    void refusesWhatWouldChange(CqlScalarType type, String given, String problem) {
        assertThatThrownBy(() -> type.parse(value(given)))
                .isInstanceOf(TransferException.class)
                .hasMessageContaining(problem);
    }

    @Property(seed = "9042")
    void anyDoubleComesBack(@ForAll long bits) {
        Double value = Double.longBitsToDouble(bits);
        assertThat(CqlScalarType.DOUBLE.parse(
                        value(new String(CqlValueFormatter.as(Kind.DOUBLE, value, REFUSAL), UTF_8))))
                .isEqualTo(value);
    }

    @Property(seed = "9042")
    void anyTimestampComesBack(@ForAll @LongRange(min = -1L << 60, max = 1L << 60) long millis) {
        Instant value = Instant.ofEpochMilli(millis);
        assertThat(CqlScalarType.TIMESTAMP.parse(
                        value(new String(CqlValueFormatter.as(Kind.INSTANT, value, REFUSAL), UTF_8))))
                .isEqualTo(value);
    }

    private static TypedValue value(String text) {
        return new TypedValue(Kind.STRING, REFUSAL).at(text);
    }
}
