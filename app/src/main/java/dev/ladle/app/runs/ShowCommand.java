package dev.ladle.app.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.engine.run.RunReport;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.JobTables;
import dev.ladle.metastore.jobs.SavedJobExecution;
import dev.ladle.metastore.jobs.SavedJobName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        description = "Show a run's steps, errors and what it waits for, or a saved job's tables.",
        footer = {"  ladle show 12", "  ladle show 12 --all", "  ladle show shop"})
public final class ShowCommand extends RunReportingCommand implements Runnable {
    @Parameters(index = "0", paramLabel = "ID", description = ExistingRunCommand.ID + " Or a saved job's name.")
    private String id = "";

    @Option(names = "--all", description = "Also show control nodes and earlier attempts.")
    private boolean everyStep;

    @Override
    public void run() {
        Optional<String> job = id.matches("\\d+|\\d{7}-.*") ? Optional.empty() : jobNamed();
        if (job.isPresent()) {
            showJob(job.get());
        } else {
            showRun(ladle().api().show(id));
        }
    }

    private Optional<String> jobNamed() {
        List<String> saved = jobs().all().stream().map(SavedJobName::key).toList();
        return Stream.of(id, new SavedJobName("", id).key())
                .filter(key -> saved.contains(key)
                        || (!key.isEmpty() && jobs().tables().find(key).isPresent()))
                .findFirst();
    }

    private void showJob(String key) {
        Optional<SavedJobExecution> last =
                jobs().executions().of(key, 1).stream().findFirst();
        Optional<JobTablesReport> tables = jobs().tables().find(key).map(ShowCommand::report);
        if (wantsJson()) {
            ObjectNode object = JsonNodeFactory.instance.objectNode().put("job", key);
            last.ifPresent(execution -> {
                ObjectNode run = object.putObject("lastRun")
                        .put("started", execution.started().toString())
                        .put("ended", execution.ended().toString())
                        .put("succeeded", execution.succeeded());
                execution.error().ifPresent(error -> run.put("error", error));
            });
            tables.ifPresent(found -> found.addTo(object));
            invocation().print(object);
            return;
        }
        println(key
                + last.map(execution -> ": its last run " + (execution.succeeded() ? "succeeded" : "failed") + " at "
                                + TerminalFormat.time(execution.ended()))
                        .orElse(tables.isPresent() ? "" : ": it has not run yet"));
        tables.ifPresent(found -> found.print(invocation().out()));
        // The error of a run whose tables failed only lists those again.
        last.flatMap(SavedJobExecution::error)
                .filter(any ->
                        tables.filter(found -> found.job().failures() > 0).isEmpty())
                .ifPresent(this::println);
    }

    private void showRun(RunReport report) {
        List<JobTables> ofActions = tablesOf(report);
        if (wantsJson()) {
            ObjectNode run = RunJson.of(report, ReportedCauses.of(report, ladle().inspector()));
            for (JsonNode step : run.path("steps")) {
                ofActions.stream()
                        .filter(job ->
                                job.node().equals(Optional.of(step.path("name").asText())))
                        .forEach(job -> report(job).addTo(((ObjectNode) step).put("job", job.job())));
            }
            invocation().print(run);
            return;
        }
        print(report, everyStep);
        for (JobTables job : ofActions) {
            println("\nThe tables of " + job.node().orElse("") + " (" + job.job() + "):");
            report(job).print(invocation().out());
        }
    }

    /** Of the jobs whose latest run this is. The run itself is shown also while a job store in Cassandra is down. */
    private List<JobTables> tablesOf(RunReport report) {
        if (report.steps().stream().noneMatch(step -> step.type().equals("sqoop"))) {
            return List.of();
        }
        try {
            return jobs().tables().all().stream()
                    .filter(job -> job.run().equals(Optional.of(report.run().id())))
                    .toList();
        } catch (MetastoreException e) {
            remark("The status of its tables cannot be read: " + e.getMessage());
            return List.of();
        }
    }

    private static JobTablesReport report(JobTables job) {
        return new JobTablesReport(job, Instant.now());
    }

    private JobStore jobs() {
        return ladle().installation().jobs();
    }
}
