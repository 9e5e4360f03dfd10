package dev.ladle.schema.coordinator;

import static dev.ladle.schema.Definitions.coordinator;
import static dev.ladle.schema.Definitions.coordinatorXml;
import static dev.ladle.schema.Definitions.element;
import static dev.ladle.schema.Definitions.messages;
import static dev.ladle.schema.Definitions.time;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.schema.Definitions;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.properties.OozieJobPropertyRules;
import dev.ladle.schema.time.CalendarUnit;
import dev.ladle.schema.time.CoordinatorTimeSettings;
import dev.ladle.schema.time.FixedIntervalSchedule;
import dev.ladle.schema.time.OozieProcessingTimeZone;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoordinatorTest {
    private static final Map<String, String> PROPERTIES = Map.of(
            "user.name",
            "etl",
            "path",
            "/d/${MONTH}${DAY}",
            "now",
            "${coord:current(0)}",
            OozieJobPropertyRules.COORDINATOR_PATH,
            "/apps/c");
    private static final String DATASET =
            "<dataset name='d' frequency='${coord:days(1)}' initial-instance='2024-07-01T00:00Z' timezone='UTC'><uri-template>${path}</uri-template></dataset>";

    private static String xml(String inside, String value) {
        return coordinatorXml("${coord:days(1)}", "2024-07-10T06:00Z", "2024-08-01T00:00Z", "UTC", inside, value);
    }

    private static String input(String instances) {
        return "<datasets>" + DATASET + "</datasets><input-events><data-in name='in' dataset='d'>" + instances
                + "</data-in></input-events>";
    }

    private static String instances(String first, String last) {
        return last == null
                ? "<instance>" + first + "</instance>"
                : "<start-instance>" + first + "</start-instance><end-instance>" + last + "</end-instance>";
    }

    private static MaterializedCoordAction occurrence(String xml) {
        return new MaterializedCoordAction(
                coordinator(xml, PROPERTIES, CoordinatorTimeSettings.DEFAULT),
                "7-C@1",
                time("2024-07-10T06:00Z"),
                time("2024-07-20T12:00Z"));
    }

    private static String value(MaterializedCoordAction occurrence, Predicate<String> exists) {
        InputDatasetAvailability inputs =
                occurrence.inputs(InputDatasetAvailability.Ready.NOTHING_RECORDED, Duration.ZERO, exists);
        return inputs instanceof InputDatasetAvailability.Waiting waiting
                ? waiting.reason()
                : occurrence
                        .launch((InputDatasetAvailability.Ready) inputs)
                        .properties()
                        .getOrDefault("v", "none");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ${coord:current(-1)} | | /d/0709
            ${now} | | /d/0710
            ${coord:current(-10)} | | none
            2024-07-03T00:00Z | | /d/0703
            ${coord:absolute('2024-07-03T00:00Z')} | | /d/0703
            ${coord:current(-2)} | ${coord:current(0)} | /d/0710,/d/0709,/d/0708
            ${coord:current(-30)} | ${coord:current(-8)} | /d/0702,/d/0701
            ${coord:offset(-36, 'HOUR')} | | /d/0708
            ${coord:offset(-36, 'HOUR')} | ${coord:offset(36, 'HOUR')} | /d/0711,/d/0710,/d/0709
            ${coord:absolute('2024-07-09T00:00Z')} | ${coord:current(0)} | /d/0710,/d/0709
            ${coord:endOfWeeks(-1)} | ${coord:current(-2)} | /d/0708,/d/0707
            ${coord:endOfMonths(-1)} | ${coord:current(-8)} | /d/0702,/d/0701
            ${coord:endOfDays(-2)} | ${coord:current(0)} | /d/0710,/d/0709
            ${coord:dateOffset(coord:current(0), -1, 'DAY')} | ${coord:current(0)} | /d/0710,/d/0709
            ${coord:current(coord:hoursInDay(0) - 25)} | | /d/0709
            """)
    void instancesBecomePaths(String first, String last, String expected) {
        assertThat(value(occurrence(xml(input(instances(first, last)), "${coord:dataIn('in')}")), path -> true))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ${coord:latest(0)} | | /d/0715
            ${coord:latest(-2)} | ${coord:latest(-1)} | /d/0712,/d/0705
            ${coord:latest(-3)} | | input in has 3 of the 4 instances it needs, at /d/0720/_SUCCESS or earlier
            ${coord:future(0, 10)} | ${coord:future(1, 10)} | /d/0712,/d/0715
            ${coord:future(1, 4)} | | input in has 1 of the 2 instances it needs, at /d/0710/_SUCCESS or later
            ${coord:current(-5)} | ${coord:current(-4)} | input in lacks /d/0706/_SUCCESS
            ${coord:current(-6)} | ${coord:current(-3)} | input in lacks /d/0707/_SUCCESS, /d/0706/_SUCCESS, /d/0704/_SUCCESS
            """)
    void latestAndFutureCountWhatExists(String first, String last, String expected) {
        Set<String> files = Set.of("/d/0705/_SUCCESS", "/d/0712/_SUCCESS", "/d/0715/_SUCCESS", "/d/0725/_SUCCESS");
        assertThat(value(occurrence(xml(input(instances(first, last)), "${coord:dataIn('in')}")), files::contains))
                .isEqualTo(expected);
    }

    @Test
    void aSearchForTheLatestSaysWhereItGivesUp() {
        String minutely = input("<instance>${coord:latest(0)}</instance>")
                .replace("${coord:days(1)}", "1")
                .replace("2024-07-01", "2024-01-01");
        assertThat(value(occurrence(xml(minutely, "x")), any -> false))
                .endsWith("or in the 99999 before it, which is as far as Ladle looks");
    }

    @Test
    void everyInputThatIsMissingIsNamed() {
        String more =
                "<data-in name='b' dataset='d'><instance>${coord:latest(0)}</instance></data-in><data-in name='c' dataset='d'>"
                        + instances("${coord:current(0)}", "${coord:current(15)}") + "</data-in></input-events>";
        String inside = input("<instance>${now}</instance>").replace("</input-events>", more);
        assertThat(value(occurrence(xml(inside, "x")), any -> false))
                .startsWith("input in lacks /d/0710/_SUCCESS; input c lacks /d/0725/_SUCCESS, /d/0724/_SUCCESS, ")
                .endsWith("/d/0716/_SUCCESS and more; input b is searched for after that");
    }

    @Test
    void whatLatestFoundEarlierIsKept() {
        MaterializedCoordAction occurrence = occurrence(xml(input("<instance>${coord:latest(0)}</instance>"), "x"));
        var earlier = new InputDatasetAvailability.Ready(Map.of("in", List.of(time("2024-07-02T00:00Z"))), Map.of());
        assertThat(occurrence.inputs(earlier, Duration.ZERO, path -> true)).isEqualTo(earlier);
    }

    @ParameterizedTest
    @CsvSource({"<done-flag/>,/d/0710", "<done-flag> ready </done-flag>,/d/0710/ready"})
    void theDoneFlagSaysWhatToWaitFor(String flag, String path) {
        String inside = input("<instance>${now}</instance>").replace("</uri-template>", "</uri-template>" + flag);
        assertThat(value(occurrence(xml(inside, "x")), any -> false)).isEqualTo("input in lacks " + path);
    }

    /** OOZIE-1573 */
    @Test
    void tzOffsetFollowsDaylightSaving() {
        var series = new FixedIntervalSchedule(
                time("2024-01-01T00:00Z"), 1, CalendarUnit.DAY, ZoneId.of("America/Los_Angeles"));
        var functions = new DatasetInstanceElFunctions(
                        series, time("2024-07-10T00:00Z"), ZoneOffset.UTC, OozieProcessingTimeZone.UTC)
                .functions();
        assertThat(ExpressionEvaluator.of(Map.of()).with(functions).evaluate("${coord:tzOffset()}", Definitions.HERE))
                .isEqualTo("-420");
    }

    @Test
    void theWorkflowGetsTheCoordinatorsPropertiesAndTheActions() {
        MaterializedCoordAction occurrence = occurrence(
                xml(
                        "",
                        "${coord:formatTime(coord:dateOffset(coord:nominalTime(), -1, 'MONTH'), 'yyyyMMdd EEE')} "
                                + "${coord:actualTime()} ${coord:epochTime(coord:nominalTime(), 'false')} ${coord:actionId()} ${coord:name()} ${coord:user()} ${coord:conf('user.name')}"));
        assertThat(occurrence.launch(occurrence.assumedInputs()).properties())
                .containsEntry("v", "20240610 Mon 2024-07-20T12:00Z 1720591200 7-C@1 c etl etl")
                .containsEntry("user.name", "etl")
                .containsEntry(OozieJobPropertyRules.WORKFLOW_PATH, "/apps/w")
                .doesNotContainKey(OozieJobPropertyRules.COORDINATOR_PATH);
    }

    @Test
    void onlyOutputsWithoutNocleanupAreCleaned() {
        String out = "<data-out name='%s' dataset='d' %s><instance>${coord:current(%d)}</instance></data-out>";
        String inside = "<datasets>" + DATASET + "</datasets><output-events>" + out.formatted("a", "", 0)
                + out.formatted("b", "nocleanup='true'", 1) + "</output-events>";
        assertThat(occurrence(xml(inside, "${coord:dataOut('b')}")).urisToCleanUp())
                .containsExactly("/d/0710");
    }

    @Test
    void includesNestAndOwnDatasetsWin() {
        var files = Map.of(
                "a.xml", "<datasets><include>b.xml</include>" + DATASET.replace("${path}", "/included") + "</datasets>",
                "b.xml",
                        "<datasets><include>a.xml</include>"
                                + DATASET.replace("'d'", "'e'").replace("${path}", "/nested") + "</datasets>");
        String inside = input(
                        "<instance>${now}</instance></data-in><data-in name='other' dataset='e'><instance>${now}</instance>")
                .replace("<datasets>", "<datasets><include>a.xml</include>");
        Coordinator coordinator = Coordinator.of(
                element(xml(inside, "x")),
                PROPERTIES,
                CoordinatorTimeSettings.DEFAULT,
                (path, place) -> element(files.get(path)));
        var occurrence = new MaterializedCoordAction(coordinator, "", coordinator.start(), coordinator.start());
        assertThat(occurrence.inputUris(occurrence.assumedInputs()))
                .isEqualTo(Map.of("in", List.of("/d/0710"), "other", List.of("/nested")));
    }

    @Test
    void controlsHaveOoziesDefaultsAndBounds() {
        assertThat(occurrence(xml("", "x")).coordinator().controls())
                .isEqualTo(new CoordinatorControls(Duration.ofHours(2), 1, CoordinatorControls.Execution.FIFO, 12));
        String controls =
                "<controls><timeout>%s</timeout><concurrency>-1</concurrency><execution>lifo</execution><throttle>0</throttle></controls>";
        assertThat(occurrence(xml(controls.formatted("-1"), "x")).coordinator().controls())
                .isEqualTo(new CoordinatorControls(
                        Duration.ofDays(60), Integer.MAX_VALUE, CoordinatorControls.Execution.LIFO, 500));
        assertThat(occurrence(xml(controls.formatted("${coord:days(2)}"), "x"))
                        .coordinator()
                        .controls()
                        .timeout())
                .isEqualTo(Duration.ofDays(2));
    }

    @Test
    void aBackfillKeepsThePhaseBeforeTheStart() {
        assertThat(occurrence(xml("", "x"))
                        .coordinator()
                        .backfill(time("2024-06-01T00:00Z"), time("2024-06-03T00:00Z"))
                        .times())
                .containsExactly(time("2024-06-01T06:00Z"), time("2024-06-02T06:00Z"));
    }

    @Test
    void mistakesSurfaceAtSubmission() {
        assertThatThrownBy(() -> occurrence(xml("", "${coord:dataIn('in')}")))
                .hasMessageContaining("no <data-in> named in");
        assertThatThrownBy(() -> occurrence(xml("", "${unset}"))).hasMessageContainingAll("test.xml:4", "unset");
        assertThatThrownBy(() -> occurrence(xml(input(instances("${coord:current(1)}", "${now}")), "x")))
                .hasMessageContaining("is later than the last");
        assertThatThrownBy(() -> occurrence(xml(input(instances("${coord:latest(0)}", "${now}")), "x")))
                .hasMessageContaining("same function at both ends");
        assertThatThrownBy(() -> occurrence(xml(input(instances("${now}", "${coord:current(200000)}")), "x")))
                .hasMessageContaining("limit of 100000");
        assertThatThrownBy(() -> occurrence(xml(input(instances("${coord:current(2000000000)}", null)), "x")))
                .hasMessageContaining("1000 years");
    }

    @Test
    void checkingNeedsNoProperties() {
        String unknown = coordinatorXml(
                "${frequency}",
                "${start}",
                "${end}",
                "${zone}",
                "<controls><timeout>${t}</timeout></controls>" + input("<instance>${coord:latest(0)}</instance>"),
                "${coord:dataIn('in')}");
        assertThat(CoordinatorValidator.check(element(unknown), Map.of(), CoordinatorTimeSettings.DEFAULT))
                .isEmpty();
        String wrong = coordinatorXml(
                "${coord:days(0)}",
                "2024-02-30T00:00Z",
                "${end}",
                "Mars",
                "<controls><execution>ANY</execution></controls>"
                        + input("<instance>${coord:curent(0)}</instance>").replace("dataset='d'", "dataset='x'"),
                "${coord:current(0)}");
        assertThat(messages(CoordinatorValidator.check(element(wrong), Map.of(), CoordinatorTimeSettings.DEFAULT)))
                .zipSatisfy(
                        List.of(
                                "not a date",
                                "unknown time zone",
                                "at least 1",
                                "<execution> must",
                                "no function coord:curent",
                                "no <dataset> named x",
                                "no function coord:current"),
                        (message, part) -> assertThat(message).contains(part));
    }
}
