package dev.ladle.engine.workflow;

import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.action.ActionType;
import dev.ladle.engine.action.Origin;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.Failures;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.DefinitionFiles;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.files.ScopedFiles;
import dev.ladle.engine.run.RunFiles;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.Monitor;
import dev.ladle.engine.workplace.Installation;
import dev.ladle.engine.workplace.OpenWorkplace;
import dev.ladle.engine.workplace.WorkScope;
import dev.ladle.metastore.PrivateFiles;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.schema.workflow.WorkflowNode;
import dev.ladle.schema.xml.Element;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Sets up all that an action of one run needs, calls it, and cleans up after it. Any thread may use it. */
record ActionExecutor(Installation installation, String runId, LoadedWorkflow workflow) {
    ActionResult run(ResolvedAction action, AttemptHistory history, Monitor monitor, Cancellation cancellation) {
        ActionType type = installation.actionType(action.body());
        action.refuseWidenedDeletes(type, workflow);
        return with(action, type.needsFiles(), history, monitor, cancellation, type::run);
    }

    /** An action of a type that leaves no output is not even resolved: its files and values may be long gone. */
    boolean outputIntact(
            WorkflowNode.Action node, Supplier<ResolvedAction> action, AttemptHistory history, Monitor monitor) {
        ActionType type = installation.actionType(node.body());
        String pass = runId + "@" + history.attempts().size();
        return type.outputCheck()
                .map(check -> with(
                        action.get(),
                        type.needsFiles(),
                        history,
                        monitor,
                        new Cancellation(),
                        context -> check.test(context.inPass(pass))))
                .orElse(true);
    }

    /** Ends what an attempt whose process died has left running on a cluster. */
    void killLeftovers(ResolvedAction action, AttemptHistory history, Monitor monitor) {
        with(action, false, history, monitor, new Cancellation(), context -> {
            context.workplace().tasks().killLeftovers();
            return true;
        });
    }

    /** Names the node's work, the same through all attempts and reruns. */
    String step(String node) {
        return workflow.stored().lineage().step() + "/" + node;
    }

    private <T> T with(
            ResolvedAction action,
            boolean withFiles,
            AttemptHistory history,
            Monitor monitor,
            Cancellation cancellation,
            Function<ActionContext, T> call) {
        String node = action.node().name();
        Map<String, String> cluster = action.shared().cluster();
        Map<String, String> configuration = action.configuration(
                workflow, new DefinitionFiles(files(workflow.settings().with(cluster))));
        Settings settings = workflow.settings().with(configuration).with(cluster);
        Path directory = new RunFiles(installation.home()).workingDirectory(runId, node);
        try {
            ActionFiles fetched = new ActionFiles(files(settings), workflow.directory(), directory);
            PrivateFiles.createDirectories(directory);
            if (withFiles) {
                fetched.fetch(action.body(), workflow.properties());
            }
            WorkScope work = new WorkScope(
                    step(node), workflow.scope(), directory, fetched.files(), workflow.masker(), monitor, cancellation);
            try (OpenWorkplace workplace = new OpenWorkplace(installation, work, settings, fetched.jars())) {
                Runnable prepare = () -> prepare(action.body(), workplace);
                return call.apply(
                        new ActionContext(action.body(), configuration, origin(node, history), prepare, workplace));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            RunFiles.deleteTree(directory);
        }
    }

    private Origin origin(String node, AttemptHistory history) {
        long successes = history.at(node)
                .filter(attempt -> attempt.status() == AttemptStatus.OK)
                .count();
        return new Origin(runId, node, step(node), runId + "/" + node + "#" + (successes + 1));
    }

    private FileSystems files(Settings settings) {
        return installation.files(settings, workflow.scope());
    }

    /** Runs an action's {@code <prepare>}, in document order. */
    private static void prepare(Element body, Workplace workplace) {
        FileSystems files = workplace.files();
        for (Element step : body.child("prepare").map(Element::children).orElse(List.of())) {
            try {
                String path = step.requiredAttribute("path");
                var resolved = files.resolve(path);
                workplace.monitor().info("prepare: " + step.name() + " " + ScopedFiles.shown(resolved));
                if (step.name().equals("delete")) {
                    files.delete(path);
                } else if (!files.of(resolved).mkdirs(resolved)) {
                    throw new LadleException("cannot make the directory " + ScopedFiles.shown(resolved));
                }
            } catch (IOException | LadleException e) {
                throw new LadleException(step.place() + ": <" + step.name() + ">: " + Failures.message(e), e);
            }
        }
    }
}
