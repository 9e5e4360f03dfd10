import dev.ladle.engine.Ladle;
import dev.ladle.engine.application.Request;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.*;
import dev.ladle.engine.validation.Verdict;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunFilter;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.schema.xml.DefinitionException;
import java.nio.file.Path;
import java.time.*;
import java.util.*;

// From docs/embedding.md of 0.1.0: its program, and a call of each method in its table. Never edit it.
class Embedding {
    void program() {
        try (Ladle ladle = Ladle.open(Path.of("/var/lib/ladle"))) {
            RunReport report = ladle.run(Path.of("apps/orders"), Map.of("day", "2024-01-31"));
            if (!report.succeeded()) {
                report = ladle.rerun(report.id(), Rerun.FAILED, RunListener.SILENT);
            }
        }
    }

    void table(Path path, Map<String, String> properties) {
        RunListener listener = new RunListener() {
            public void stepEnded(String runId, Step step) {
                String status = step.status();
            }
        };
        try (Ladle ladle = Ladle.open(path, Map.of(), Clock.systemUTC(), List.of(new TouchAction()))) {
            Request request = Request.of(path, properties).rehearsedIn(path);
            RunReport report = ladle.run(request, listener);
            Run run = ladle.submit(request);
            report = ladle.backfill(request, "2024-01-01", "2024-02-01", listener);
            report = ladle.rerun(run.id(), Rerun.from("node").with(properties), listener);
            report = ladle.resume(ladle.suspend(run.id()).id(), listener);
            RunStatus status = ladle.show(ladle.kill(run.id()).id()).status();
            List<Run> runs = ladle.runs(RunFilter.newest(10));
            Optional<Path> log = ladle.log(report, report.steps().get(0));
            List<String> lines = ladle.plan(request);
            lines = ladle.planBackfill(request, "2024-01-01", "2024-02-01");
            List<Verdict> verdicts = ladle.validate(path, properties);
            int purged = ladle.purge(Instant.now()) + ladle.purgeLogs(Instant.now());
            ladle.stop();
        } catch (DefinitionException | LadleException | MetastoreException e) {
            System.err.println(e.getMessage());
        }
    }
}
