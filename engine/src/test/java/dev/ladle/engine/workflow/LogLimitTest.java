package dev.ladle.engine.workflow;

import static dev.ladle.engine.workflow.Rig.step;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.run.RunReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogLimitTest extends WithRig {
    private static final int PREFIX = "2024-01-01T00:00:00Z INFO ".length();

    @ParameterizedTest
    @CsvSource({"5000, 1000", "1, 5000000"})
    void aLongLogKeepsItsStartAndItsEndAndSaysWhatIsMissing(int count, int width) throws IOException {
        rig.behaviour.put("a", context -> {
            context.workplace().monitor().info("first");
            IntStream.range(0, count)
                    .forEach(line -> context.workplace().monitor().info("x".repeat(width)));
            context.workplace().monitor().info("last");
            return ActionResult.NONE;
        });

        RunReport report =
                rig.ladle.run(rig.workflow("app", "a", step("a", "end")), Map.of("ladle.log.max-megabytes", "1"));

        Path log = report.steps().stream()
                .flatMap(step -> rig.ladle.log(report, step).stream())
                .findFirst()
                .orElseThrow();
        assertThat(Files.size(log)).isBetween(1L << 18, 1L << 20);
        List<String> lines = Files.readAllLines(log);
        assertThat(lines.get(0)).endsWith("INFO first");
        assertThat(lines.get(lines.size() - 1)).endsWith("INFO last");
        List<String> notices =
                lines.stream().filter(line -> line.contains("WARN")).toList();
        assertThat(notices).singleElement().asString().contains("left out here", "ladle.log.max-megabytes");
        long omitted = Long.parseLong(notices.get(0).substring(PREFIX).split(" ", 2)[0]);
        long written = (count + 2L) * (PREFIX + 1) + (long) count * width + "firstlast".length();
        // A line that had to be cut gets a line end of its own.
        assertThat(Files.size(log) - notices.get(0).length() - 1 + omitted).isBetween(written, written + 1);
    }
}
