package dev.ladle.engine.workflow;

import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.action.ActionType;
import dev.ladle.engine.action.Origin;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.alerts.AlertSettings;
import dev.ladle.engine.error.FailureMessages;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.DefinitionFileReader;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.files.RunScopedFileSystems;
import dev.ladle.engine.hcatalog.HCatalogClient;
import dev.ladle.engine.launch.LaunchAttempt;
import dev.ladle.engine.run.RunLogAndWorkDirs;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.Monitor;
import dev.ladle.engine.workplace.AttemptScopedResources;
import dev.ladle.engine.workplace.DefaultActionWorkplace;
import dev.ladle.engine.workplace.SharedInstallationServices;
import dev.ladle.metastore.OwnerOnlyFiles;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.Run;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.text.HCatalogUri;
import dev.ladle.schema.workflow.WorkflowNode;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** Sets up all that an action of one run needs, calls it, and cleans up after it. Any thread may use it. */
record ActionExecutor(SharedInstallationServices installation, Run run, LoadedWorkflow workflow) {
    ActionResult run(ResolvedAction action, WorkflowAttemptHistory history, Execution execution) {
        ActionType type = installation.actionType(action.body());
        action.refuseWidenedDeletes(type, workflow);
        return with(action, configuration(action), type.needsFiles(), history, execution, context -> {
            CustomLauncherClass.refuse(action.body(), context.configuration());
            return type.run(context);
        });
    }

    boolean launchesJob(WorkflowNode.Action node) {
        ActionType type = installation.actionTypes().get(node.body().name());
        return type != null && type.launchesJob();
    }

    /**
     * Finishes an attempt that another process began. Empty if its job never started, or ended with that process. The
     * job has its files and values, so what has been removed or cannot be evaluated since must not fail it.
     */
    Optional<ActionResult> attach(ResolvedAction action, WorkflowAttemptHistory history, Execution execution) {
        Map<String, String> configuration;
        try {
            configuration = configuration(action);
        } catch (LadleException | DefinitionException | UncheckedIOException e) {
            execution.monitor().warn("going on without <job-xml>: " + FailureMessages.message(e));
            configuration = action.shared().configuration();
        }
        return with(action, configuration, false, history, execution, installation.actionType(action.body())::attach);
    }

    /** Resolves an action for {@link #attach}. */
    ResolvedAction resolveAgain(WorkflowNode.Action node, WorkflowAttemptHistory history) {
        return ResolvedAction.of(node, workflow, evaluator(history).lenient());
    }

    /** An action of a type that leaves no output is not even resolved: its files and values may be long gone. */
    boolean outputIntact(WorkflowNode.Action node, WorkflowAttemptHistory history, Monitor monitor) {
        ActionType type = installation.actionType(node.body());
        String pass = run.id() + "@" + history.attempts().size();
        return type.outputCheck()
                .map(check -> {
                    Function<ActionContext, Boolean> intact = context -> check.test(context.inPass(pass));
                    return with(node, type.needsFiles(), history, Execution.unrecorded(monitor), intact);
                })
                .orElse(true);
    }

    /**
     * Gives other work the files, jars and settings that an action had. It gets a directory of its own, as the run may be active.
     * Its messages and failures are masked.
     */
    <T> T borrow(
            WorkflowNode.Action node,
            WorkflowAttemptHistory history,
            Workplace caller,
            Function<ActionContext, T> work) {
        String owner = UUID.randomUUID().toString();
        Monitor monitor = caller.monitor().masked(workflow.masker()::mask);
        try {
            return with(
                    node,
                    true,
                    history,
                    new Execution(monitor, caller.cancellation(), LaunchAttempt.unrecorded(), Optional.of(owner)),
                    work);
        } catch (RuntimeException e) {
            // The cause is left out, because a driver's own message may hold the password.
            throw new LadleException(workflow.masker()
                    .mask(FailureMessages.expected(e) ? FailureMessages.message(e) : FailureMessages.trace(e)));
        } finally {
            new RunLogAndWorkDirs(installation.home()).deleteWork(owner);
        }
    }

    /** Ends what an attempt whose process died has left running on a cluster. */
    void killLeftovers(WorkflowNode.Action node, WorkflowAttemptHistory history, Monitor monitor) {
        with(node, false, history, Execution.unrecorded(monitor), context -> {
            context.workplace().tasks().killLeftovers();
            return true;
        });
    }

    /** Names the node's work, the same through all attempts and reruns. */
    String step(String node) {
        return workflow.stored().lineage().step() + "/" + node;
    }

    ExpressionEvaluator evaluator(WorkflowAttemptHistory history) {
        return new WfFunctionHistoryLookup(
                        run.id(), workflow.stored().name(), run.reruns(), workflow, history, installation.clock())
                .evaluator();
    }

    private Map<String, String> configuration(ResolvedAction action) {
        Settings settings = workflow.settings().with(action.shared().cluster());
        return action.configuration(workflow, new DefinitionFileReader(files(settings)));
    }

    private <T> T with(
            WorkflowNode.Action node,
            boolean withFiles,
            WorkflowAttemptHistory history,
            Execution execution,
            Function<ActionContext, T> call) {
        ResolvedAction action = ResolvedAction.of(node, workflow, evaluator(history));
        return with(action, configuration(action), withFiles, history, execution, call);
    }

    private <T> T with(
            ResolvedAction action,
            Map<String, String> configuration,
            boolean withFiles,
            WorkflowAttemptHistory history,
            Execution execution,
            Function<ActionContext, T> call) {
        String node = action.node().name();
        Map<String, String> cluster = action.shared().cluster();
        AlertSettings.requireUnchanged(workflow.settings(), configuration);
        Settings settings = workflow.settings().with(configuration).with(cluster);
        Path directory = new RunLogAndWorkDirs(installation.home())
                .workingDirectory(execution.borrower().orElse(run.id()), node);
        try {
            ActionFileLocalizer fetched = new ActionFileLocalizer(files(settings), workflow.directory(), directory);
            OwnerOnlyFiles.createDirectories(directory);
            if (withFiles) {
                fetched.fetch(action.body(), workflow.properties());
            }
            AttemptScopedResources work = new AttemptScopedResources(
                    execution.borrower().orElse(step(node)),
                    execution.attempt(),
                    workflow.scope(),
                    directory,
                    fetched.files(),
                    workflow.masker(),
                    execution.monitor(),
                    execution.cancellation());
            try (DefaultActionWorkplace workplace =
                    new DefaultActionWorkplace(installation, work, settings, fetched.jars())) {
                Runnable prepare = () -> prepare(action.body(), workplace);
                return call.apply(
                        new ActionContext(action.body(), configuration, origin(node, history), prepare, workplace));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            RunLogAndWorkDirs.deleteTree(directory);
        }
    }

    private Origin origin(String node, WorkflowAttemptHistory history) {
        long successes = history.at(node)
                .filter(attempt -> attempt.status() == AttemptStatus.OK)
                .count();
        return new Origin(run.id(), node, step(node), run.id() + "/" + node + "#" + (successes + 1));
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
                if (step.name().equals("delete") && HCatalogUri.hasScheme(path)) {
                    workplace.monitor().info("prepare: delete " + path);
                    HCatalogClient.drop(path, workplace);
                    continue;
                }
                var resolved = files.resolve(path);
                workplace.monitor().info("prepare: " + step.name() + " " + RunScopedFileSystems.shown(resolved));
                if (step.name().equals("delete")) {
                    files.delete(path);
                } else if (!files.of(resolved).mkdirs(resolved)) {
                    throw new LadleException("cannot make the directory " + RunScopedFileSystems.shown(resolved));
                }
            } catch (IOException | LadleException e) {
                throw new LadleException(step.place() + ": <" + step.name() + ">: " + FailureMessages.message(e), e);
            }
        }
    }

    /**
     * Who watches and stops one call of an action.
     *
     * @param borrower names the working directory and the cluster's applications, if the work is not the run's own
     */
    record Execution(Monitor monitor, Cancellation cancellation, LaunchAttempt attempt, Optional<String> borrower) {
        static Execution unrecorded(Monitor monitor) {
            return new Execution(monitor, new Cancellation(), LaunchAttempt.unrecorded(), Optional.empty());
        }
    }
}
