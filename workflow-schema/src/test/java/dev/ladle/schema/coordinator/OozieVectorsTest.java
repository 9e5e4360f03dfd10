package dev.ladle.schema.coordinator;

import static dev.ladle.schema.Definitions.HERE;
import static dev.ladle.schema.Definitions.time;
import static dev.ladle.schema.Definitions.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.time.CoordinatorTimeSettings;
import dev.ladle.schema.time.FixedIntervalSchedule;
import dev.ladle.schema.time.OozieProcessingTimeZone;
import java.time.ZoneId;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Times from Apache Oozie's own tests and specification. */
class OozieVectorsTest {
    /**
     * When it catches up, Oozie shifts these cron schedules by the coordinator's clock change; running live it does
     * not. Ladle gives the live answer in both cases, which is this time of day in UTC.
     */
    private static final Map<String, String> UNSHIFTED = Map.of(
            "10 23 * * *", "2016-03-11T23:10Z,2016-03-12T23:10Z,2016-03-13T23:10Z,2016-03-14T23:10Z",
            "10 23 1 1-12 *",
                    IntStream.rangeClosed(3, 12)
                            .mapToObj("2016-%02d-01T23:10Z"::formatted)
                            .collect(Collectors.joining(",")),
            "10 13 */20 2-3,11,12 *",
                    "2016-02-01T13:10Z,2016-02-21T13:10Z,2016-03-01T13:10Z,2016-03-21T13:10Z,2016-11-01T13:10Z,2016-11-21T13:10Z,2016-12-01T13:10Z",
            "10 13 1 */3 *",
                    "2016-01-01T13:10Z,2016-04-01T13:10Z,2016-07-01T13:10Z,2016-10-01T13:10Z,2017-01-01T13:10Z,2017-04-01T13:10Z,2017-07-01T13:10Z,2017-10-01T13:10Z",
            "10 */20 5-7 11 *",
                    "2016-11-05T00:10Z,2016-11-05T20:10Z,2016-11-06T00:10Z,2016-11-06T20:10Z,2016-11-07T00:10Z,2016-11-07T20:10Z");

    @ParameterizedTest(name = "{index}: {1} {2} {6}")
    @CsvFileSource(resources = "oozie-vectors.tsv", delimiter = '\t')
    void matches(
            String zone,
            String frequency,
            String nominal,
            String period,
            String initial,
            String datasetZone,
            String expression,
            String expected) {
        if (expression.equals("firstNominalTime")) {
            assertThat(times(frequency, nominal, "2018-01-01T00:00Z", zone, CoordinatorTimeSettings.DEFAULT)
                            .get(0))
                    .isEqualTo(expected);
        } else if (expression.startsWith("nominalTimesBefore")) {
            String end = expression.replaceAll(".*\\(|\\)", "");
            assertThat(String.join(",", times(frequency, nominal, end, zone, CoordinatorTimeSettings.DEFAULT)))
                    .isEqualTo(UNSHIFTED.getOrDefault(frequency, expected));
        } else {
            ExpressionEvaluator evaluator = CoordinatorElFunctions.general(Map.of(), OozieProcessingTimeZone.UTC);
            if (!period.equals("-")) {
                FixedIntervalSchedule series =
                        Frequency.evaluate(period, evaluator, HERE).series(time(initial), ZoneId.of(datasetZone));
                evaluator = evaluator.with(new DatasetInstanceElFunctions(
                                series, time(nominal), ZoneId.of(zone), OozieProcessingTimeZone.UTC)
                        .functions());
            }
            assertThat(evaluator.evaluate(expression, HERE)).isEqualTo(expected.replace("(empty)", ""));
        }
    }
}
