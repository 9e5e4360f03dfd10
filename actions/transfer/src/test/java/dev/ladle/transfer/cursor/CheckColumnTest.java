package dev.ladle.transfer.cursor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckColumnTest {
    private static CheckColumn column(CheckColumnType scale, boolean byClock) {
        return new CheckColumn("c", scale, byClock, ZoneId.of("Asia/Tokyo"));
    }

    @ParameterizedTest
    @CsvSource({
        "INTEGER, false, ' 100 ', AFTER, 100",
        "INTEGER, false, 100.00, AFTER, 100",
        "NUMBER, false, 1.50E2, AFTER, 150",
        "DATE, true, 2024-02-29, BEFORE, 2024-02-29",
        "DATE, true, 2024-02-29 00:00:01, AFTER, 2024-02-29",
        "DATE, false, 2024-2-9, AFTER, 2024-02-09",
        "TIME, false, 07:08:09, AFTER, 07:08:09",
        "TIMESTAMP, true, 2024-02-29, BEFORE, 2024-02-29 00:00:00.0",
        "TIMESTAMP, true, 2024-02-29T13:14, BEFORE, 2024-02-29 13:14:00.0",
        "TIMESTAMP, false, 1969-12-31 23:59:59.250, AFTER, 1969-12-31 23:59:59.25",
        "INSTANT, true, 2024-02-29 09:00:00, BEFORE, 2024-02-29 09:00:00.0",
        "INSTANT, true, 2024-02-29T00:00Z, BEFORE, 2024-02-29 09:00:00.0",
        "INSTANT, true, 2024-02-29 01:00:00+01, BEFORE, 2024-02-29 09:00:00.0"
    })
    void readsALastValueAndPrintsItAsSqoopWould(
            CheckColumnType scale, boolean byClock, String given, CheckValueBound.Side side, String shown) {
        CheckValueBound start = column(scale, byClock).start(given);
        assertThat(start.side()).isEqualTo(side);
        assertThat(column(scale, byClock).lastValue(start)).contains(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "0000-00-00", "0000-00-00 00:00:00"})
    void zeroIsTheBeginningOfTime(String given) {
        assertThat(column(CheckColumnType.TIMESTAMP, true).start(given)).isEqualTo(CheckValueBound.LOWEST);
    }

    @ParameterizedTest
    @CsvSource({"INTEGER, 1.5", "INTEGER, ''", "INTEGER, 1E999999999", "DATE, 2023-02-29", "TIMESTAMP, 1709164800"})
    void refusesWhatTheColumnCannotHold(CheckColumnType scale, String given) {
        assertThatThrownBy(() -> column(scale, false).start(given)).hasMessageContaining("'" + given + "'");
    }
}
