package dev.ladle.schema.time;

import static dev.ladle.schema.Definitions.time;
import static dev.ladle.schema.Definitions.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.schema.Definitions;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulesTest {
    private static final CoordinatorTimeSettings LOCAL_CRON =
            new CoordinatorTimeSettings(OozieProcessingTimeZone.UTC, true);

    private static List<Instant> year(String frequency, String zone, String clock) {
        Instant start = LocalDate.of(2018, 1, 1)
                .atTime(LocalTime.parse(clock))
                .atZone(ZoneId.of(zone))
                .toInstant();
        return times(
                        frequency,
                        OozieProcessingTimeZone.UTC.format(start),
                        OozieProcessingTimeZone.UTC.format(start.plus(Duration.ofDays(365))),
                        zone,
                        LOCAL_CRON)
                .stream()
                .map(Definitions::time)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"America/Los_Angeles", "Europe/London", "America/Sao_Paulo", "Australia/Lord_Howe"})
    void aYearHasEachDayOnce(String zone) {
        List<LocalDate> days =
                LocalDate.of(2018, 1, 1).datesUntil(LocalDate.of(2019, 1, 1)).toList();
        for (String clock : List.of("00:00", "00:30", "01:30", "02:00", "02:30", "23:30")) {
            for (String frequency :
                    List.of("${coord:days(1)}", clock.substring(3) + " " + clock.substring(0, 2) + " * * *")) {
                assertThat(year(frequency, zone, clock))
                        .as("%s from %s", frequency, clock)
                        .map(time -> LocalDate.ofInstant(time, ZoneId.of(zone)))
                        .isEqualTo(days);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"${coord:hours(1)}", "60", "0 * * * *"})
    void aYearHasEachHourOnce(String frequency) {
        List<Instant> hours = year(frequency, "America/New_York", "00:00");
        assertThat(hours)
                .isEqualTo(IntStream.range(0, 8760)
                        .mapToObj(hour -> hours.get(0).plus(Duration.ofHours(hour)))
                        .toList());
    }

    /** OOZIE-3214 */
    @Test
    void localCronRunsOnceInTheMissingAndInTheRepeatedHour() {
        assertThat(times("30 2 * * *", "2024-03-09T00:00Z", "2024-03-12T00:00Z", "America/New_York", LOCAL_CRON))
                .containsExactly("2024-03-09T07:30Z", "2024-03-10T07:00Z", "2024-03-11T06:30Z");
        assertThat(times("30 1 * * *", "2024-11-02T00:00Z", "2024-11-05T00:00Z", "America/New_York", LOCAL_CRON))
                .containsExactly("2024-11-02T05:30Z", "2024-11-03T05:30Z", "2024-11-04T06:30Z");
    }

    @Test
    void monthsAreMeasuredFromTheStart() {
        assertThat(times(
                        "${coord:months(1)}",
                        "2023-01-31T00:00Z",
                        "2023-04-01T00:00Z",
                        "UTC",
                        CoordinatorTimeSettings.DEFAULT))
                .containsExactly("2023-01-31T00:00Z", "2023-02-28T00:00Z", "2023-03-31T00:00Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 0 * * 1 | 04 11 18 25
            00 0 ? * Mon,Tue | 05 06 12 13 19 20 26 27
            0 0 L * ? | 29
            0 0 3W * * | 02
            0 0 ? * 6#2 | 09
            0 0 1 * SAT | 01 03 10 17 24
            0  0 */10 * * | 01 11 21
            """)
    void cronSpeaksQuartzsDialect(String cron, String days) {
        assertThat(times(cron, "2024-02-01T00:00Z", "2024-03-01T00:00Z", "UTC", CoordinatorTimeSettings.DEFAULT))
                .map(time -> time.substring(8, 10))
                .containsExactly(days.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 0 * * 0 | 1 is Sunday
            61 * * * * | is wrong
            0 0 0 * * * | five cron fields
            daily | five cron fields
            0 0 30 2 * | no time between start and end
            0 | whole number
            ${coord:days(0)} | at least 1
            ${coord:months(999999)} | 100 years
            """)
    void wrongFrequenciesAreRefused(String frequency, String message) {
        assertThatThrownBy(() -> times(
                        frequency, "2024-02-01T00:00Z", "2024-03-01T00:00Z", "UTC", CoordinatorTimeSettings.DEFAULT))
                .hasMessageContainingAll("test.xml:1", message);
    }

    @Property(seed = "1", tries = 500)
    void floorIsTheLastTimeNotAfter(
            @ForAll CalendarUnit unit,
            @ForAll @IntRange(min = 1, max = 40) int step,
            @ForAll @IntRange(min = -9_000_000, max = 9_000_000) int minutes) {
        var series = new FixedIntervalSchedule(time("2010-01-31T10:00Z"), step, unit, ZoneId.of("America/Los_Angeles"));
        Instant time = series.origin().plus(Duration.ofMinutes(minutes));
        assertThat(series.at(series.floor(time))).isBeforeOrEqualTo(time);
        assertThat(series.after(time).orElseThrow()).isAfter(time);
    }
}
