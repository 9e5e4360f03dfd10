package dev.ladle.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartAxisTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"0 | 0;1", "3 | 0;1;2;3", "1234 | 0;500;1,000;1,500", "4000 | 0;1,000;2,000;3,000;4,000"})
    void countsGetRoundTicks(long greatest, String labels) {
        assertThat(ChartAxis.ofCounts(greatest, 4).ticks())
                .map(ChartAxis.Tick::label)
                .containsExactly(labels.split(";"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "PT0.35S | 0;100 ms;200 ms;300 ms;400 ms",
                "PT1.4S | 0;500 ms;1 s;1.5 s",
                "PT100S | 0;30 s;1 min;1 min 30 s;2 min",
                "PT3H | 0;1 h;2 h;3 h",
                "P5D | 0;2 days;4 days;6 days"
            })
    void durationsGetTicksThatAClockWouldHave(Duration greatest, String labels) {
        assertThat(ChartAxis.ofMillis(greatest.toMillis(), 4).ticks())
                .map(ChartAxis.Tick::label)
                .containsExactly(labels.split(";"));
    }
}
