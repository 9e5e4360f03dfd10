package dev.ladle.engine.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.Engine;
import dev.ladle.engine.files.PathResolutionContext;
import dev.ladle.engine.run.ApplicationSubmission;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunChangeAuditEntry;
import dev.ladle.engine.run.RunListener;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.testing.Eventually;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputCleanupTest extends WithBench {
    @ParameterizedTest
    @CsvSource({"${YEAR}, 2024", "./${YEAR}/${MONTH}, 2024/01", "${YEAR}${MONTH}${DAY}T${HOUR}, 20240101T00"})
    void aDatasetThatOnlyFormatsADateDeletesNothing(String template, String directory) throws Exception {
        Path kept = bench.file("start/" + directory + "/part-0", "mine");

        assertThat(bench.rerun(runWithOutput(template), Rerun.ALL).succeeded()).isTrue();

        assertThat(kept).exists();
    }

    @Test
    void aRelativeOutputIsDeletedIfAJobWroteIt() throws Exception {
        Path written = bench.file("start/out/2024/part-m-00000", "rows");

        assertThat(bench.rerun(runWithOutput("out/${YEAR}"), Rerun.ALL).succeeded())
                .isTrue();

        assertThat(written).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(quoteCharacter = '`', textBlock = """
            photos/${YEAR},                  start/photos/2024/cat.png, does not look like a job's output
            @/data/${coord:conf('unset')},   data/other/part-0,         whose value is empty
            @/data/${YEAR}/..,               data/other/part-0,         ends in '..'
            @/c,                             c/notes,                   holds the coordinator's definition
            """)
    void aRerunThatWouldDeleteWhatWasNotNamedIsRefused(String template, String file, String reason) throws Exception {
        Path kept = bench.file(file, "mine");
        String id = runWithOutput(template.replace("@", bench.directory.toString()));

        assertThatThrownBy(() -> bench.rerun(id, Rerun.ALL)).hasMessageContaining(reason);

        assertThat(kept).exists();
        assertThat(bench.rerun(id, Bench.choosing(true, null, false, true)).succeeded())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(quoteCharacter = '`', textBlock = """
            ${YEAR},                @/data/${coord:conf('unset')}
            ${coord:conf('unset')}, ${coord:dataOut('out')}
            ${YEAR},                ${fromBundle}
            """)
    void anEmptyExpressionAboveAWorkflowDoesNotWidenWhatItDeletes(String template, String passed) throws Exception {
        Path kept = bench.file("data/other/part-0", "mine");
        bench.daily("c", 1, bench.output(template), passed.replace("@", bench.directory.toString()));
        Path workflow = bench.directory.resolve("w/workflow.xml");
        Files.writeString(
                workflow, Files.readString(workflow).replace("${v}", "<prepare><delete path='${v}'/></prepare>"));
        Path bundle = bench.file("b/bundle.xml", """
                <bundle-app xmlns='uri:oozie:bundle:0.2' name='b'><coordinator name='c'><app-path>../c</app-path>
                <configuration><property><name>fromBundle</name><value>%s/data/${bundle:conf('unset')}</value>
                </property></configuration></coordinator></bundle-app>""".formatted(bench.directory));

        bench.run(bundle.getParent());

        assertThat(kept).exists();
        assertThat(bench.ladle.show("3").run().error().orElseThrow()).contains("whose value is empty");
    }

    /** Runs a coordinator as if it had been started in the directory {@code start}. */
    private String runWithOutput(String template) throws Exception {
        Path app = bench.daily(1, bench.output("@").replace(bench.directory + "/data/@", template));
        PathResolutionContext scope = new PathResolutionContext(
                "etl", bench.directory.resolve("start").toString(), Optional.empty());
        ApplicationSubmission submission = new ApplicationSubmission(
                RunKind.COORDINATOR, "file:" + app.resolve("coordinator.xml"), Map.of(), scope);
        String id = Engine.of(bench.ladle)
                .background(RunListener.SILENT)
                .run(
                        submission,
                        new RunChangeAuditEntry(
                                Engine.of(bench.ladle).metastore(), Clock.systemUTC(), "test", "run", ""))
                .id();
        bench.awaitStatuses(id, "SUCCEEDED");
        Eventually.holds("the coordinator ends", () -> bench.ladle.show(id).succeeded());
        return id;
    }
}
