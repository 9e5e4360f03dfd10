package dev.ladle.schema.workflow;

import static dev.ladle.schema.Definitions.HERE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.schema.Definitions;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.time.OozieProcessingTimeZone;
import dev.ladle.schema.workflow.WfElFunctionBackend.NodeFacts;
import dev.ladle.schema.xml.Problem;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkflowElFunctionsTest {
    private static final Map<String, String> PROPERTIES = Map.of("user.name", "etl", "group.name", "ops");

    private record Run(String id, String name, String applicationPath, int run, Optional<String> lastErrorNode)
            implements WfElFunctionBackend {
        @Override
        public Optional<NodeFacts> node(String node) {
            var counters = Map.of(
                    "org.apache.hadoop.mapreduce.TaskCounter",
                    Map.of("MAP_OUTPUT_RECORDS", 42L),
                    WorkflowElFunctions.PIG_STATISTICS,
                    Map.of("RECORD_WRITTEN", 7L));
            return Optional.ofNullable(Map.of(
                            "load",
                            new NodeFacts(
                                    "next", "", "", Map.of("max", "9"), counters, "job_1", "SUCCEEDED", "rm:8032"),
                            "silent",
                            new NodeFacts("next", "", "", Map.of(), Map.of(), "job_2", "SUCCEEDED", ""),
                            "bad",
                            new NodeFacts("fail", "1", "no table", Map.of(), Map.of(), "", "", ""))
                    .get(node));
        }
    }

    private static final class Disk implements FsElFunctionBackend {
        @Override
        public boolean exists(String glob) {
            return glob.startsWith("/in");
        }

        @Override
        public boolean existsInHCatalog(String uri) {
            return uri.endsWith("/t");
        }

        @Override
        public boolean isDirectory(String path) throws IOException {
            throw new IOException("connection refused");
        }

        @Override
        public long directorySize(String path) {
            return 2048;
        }

        @Override
        public long fileSize(String path) {
            return -1;
        }

        @Override
        public long blockSize(String path) {
            return 512;
        }

        @Override
        public Optional<String> hadoopProperty(String cluster, String name) {
            return Optional.of(cluster + "/" + name);
        }
    }

    private final ExpressionEvaluator evaluator = WorkflowElFunctions.of(
            PROPERTIES,
            new Run("1-W", "nightly", "/apps/n", 2, Optional.of("bad")),
            new Disk(),
            Clock.fixed(Instant.parse("2024-05-06T07:08:09Z"), ZoneOffset.UTC),
            OozieProcessingTimeZone.UTC);

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            ${wf:id()} ${wf:name()} ${wf:appPath()} ${wf:run() + 1} => 1-W nightly /apps/n 3
            ${wf:user()}:${wf:group()} ${timestamp()} => etl:ops 2024-05-06T07:08Z
            ${wf:errorCode(wf:lastErrorNode())} ${wf:errorMessage(wf:lastErrorNode())} => 1 no table
            ${wf:errorCode('load') == null} ${firstNotNull(wf:conf('unset'), 'd')} => true d
            ${wf:transition('load')} ${wf:actionExternalId('load')} => next job_1
            ${wf:actionExternalStatus('load')} ${wf:actionTrackerUri('load')} => SUCCEEDED rm:8032
            ${wf:actionData('load')['max'] + 1} [${wf:actionData('never')['max']}] => 10 []
            ${hadoop:counters('load')[RECORDS][MAP_OUT]} => 42
            ${hadoop:counters('load')['RECORD_WRITTEN']} => 7
            ${hadoop:counters('load')['org.apache.hadoop.mapreduce.TaskCounter'][MAP_OUT] gt 40} => true
            ${fs:exists('/in/*')} ${fs:dirSize('/in') gt 1 * KB} ${fs:fileSize('/x')} ${fs:blockSize('/in')} => true true -1 512
            ${hcat:exists('hcat://h/db/t')} ${hcat:exists('hcat://h/db/u')} => true false
            ${hadoop:conf('nn:8020', 'k')} ${2 * HOURS} => nn:8020/k 120
            """)
    void functionsAskTheRun(String text, String expected) {
        assertThat(evaluator.evaluate(text, HERE)).isEqualTo(expected);
    }

    @Test
    void failuresNameTheirCause() {
        assertThatThrownBy(() -> evaluator.evaluate("${fs:isDir('/in')}", HERE))
                .hasMessageEndingWith("cannot read /in: connection refused");
        assertThatThrownBy(() -> evaluator.evaluate("${hadoop:counters('never')}", HERE))
                .hasMessageContaining("never has not run");
        assertThatThrownBy(() -> evaluator.evaluate("${hadoop:counters('silent')[RECORDS][MAP_OUT] gt 0}", HERE))
                .hasMessageContaining("counters of the action silent are not known");
    }

    @Test
    void beforeARunOnlyPropertiesHaveValues() {
        assertThat(WorkflowElFunctions.beforeRun(PROPERTIES)
                        .lenient()
                        .evaluate("${wf:user()} ${wf:id()} ${timestamp()}", HERE))
                .isEqualTo("etl ${wf:id()} ${timestamp()}");
    }

    @Test
    void functionsThatCannotRunHereAreValid() {
        assertThat(WorkflowElFunctions.check(Definitions.element("<a>${wf:callback('s')}</a>")))
                .hasSize(1)
                .noneMatch(Problem::isError);
    }
}
