package dev.ladle.schema.workflow;

import static dev.ladle.schema.expression.BasicElFunctions.OLD_TASK_COUNTERS;

import dev.ladle.schema.expression.BasicElFunctions;
import dev.ladle.schema.expression.ElFunctionRegistry;
import dev.ladle.schema.expression.ElFunctionRegistry.FunctionArguments;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.expression.ExpressionException;
import dev.ladle.schema.expression.PropertyXmlInterpretation;
import dev.ladle.schema.time.OozieProcessingTimeZone;
import dev.ladle.schema.workflow.WfElFunctionBackend.NodeFacts;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Problem;
import java.io.IOException;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** The variables, constants and functions of a workflow. */
public final class WorkflowElFunctions {

    /** The group of a pig action's counters. Oozie serves them without a group, as if each were one. */
    public static final String PIG_STATISTICS = "org.apache.pig.tools.pigstats.PigStats";

    private static final String TASK_COUNTERS = "org.apache.hadoop.mapreduce.TaskCounter";

    private WorkflowElFunctions() {}

    /** For a run. Facts are asked for when an expression needs them, so one evaluator can serve the whole run. */
    public static ExpressionEvaluator of(
            Map<String, String> properties,
            WfElFunctionBackend run,
            FsElFunctionBackend files,
            Clock clock,
            OozieProcessingTimeZone zone) {
        return evaluator(properties, () -> run, () -> files, () -> zone.format(clock.instant()));
    }

    /**
     * For the time before a run exists: what depends on the run, the clock or a file has no value. Validation and
     * planning use its {@link ExpressionEvaluator#lenient} form.
     */
    public static ExpressionEvaluator beforeRun(Map<String, String> properties) {
        return evaluator(
                properties, WorkflowElFunctions::notYet, WorkflowElFunctions::notYet, WorkflowElFunctions::notYet);
    }

    /** Finds syntax errors and wrong calls in a {@code <workflow-app>}. */
    public static List<Problem> check(Element root) {
        // Defaults are properties, whose references are names and not expressions.
        return beforeRun(Map.of()).check(root.without("parameters"));
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // It never returns.
    private static <T> T notYet() {
        throw new ExpressionException("it has no value before the workflow runs");
    }

    private static ExpressionEvaluator evaluator(
            Map<String, String> properties,
            Supplier<WfElFunctionBackend> run,
            Supplier<FsElFunctionBackend> files,
            Supplier<String> now) {
        String group = properties.containsKey("oozie.job.acl") ? "oozie.job.acl" : "group.name";
        ElFunctionRegistry functions = ElFunctionRegistry.builder()
                .add("timestamp", 0, call -> now.get())
                .add("wf:conf", 1, BasicElFunctions.property(properties))
                .add("wf:user", 0, BasicElFunctions.user(properties))
                .add(
                        "wf:group",
                        0,
                        call -> PropertyXmlInterpretation.in(properties, group).orElse(null))
                .refuse("wf:callback", 1, "wf:callback is not supported, because actions do not report over HTTP")
                .build();
        return ExpressionEvaluator.of(properties)
                .withConstants(BasicElFunctions.SIZES)
                .withConstants(BasicElFunctions.DURATIONS)
                .withConstants(BasicElFunctions.COUNTER_NAMES)
                .with(BasicElFunctions.ALL.and(functions).and(runFunctions(run)).and(fileFunctions(files)));
    }

    private static ElFunctionRegistry runFunctions(Supplier<WfElFunctionBackend> run) {
        return ElFunctionRegistry.builder()
                .add("wf:id", 0, call -> run.get().id())
                .add("wf:name", 0, call -> run.get().name())
                .add("wf:appPath", 0, call -> run.get().applicationPath())
                .add("wf:run", 0, call -> run.get().run())
                .add("wf:lastErrorNode", 0, call -> run.get().lastErrorNode().orElse(null))
                .add("wf:transition", 1, nodeText(run, NodeFacts::transition))
                .add("wf:errorCode", 1, nodeText(run, NodeFacts::errorCode))
                .add("wf:errorMessage", 1, nodeText(run, NodeFacts::errorMessage))
                .add("wf:actionExternalId", 1, nodeText(run, NodeFacts::externalId))
                .add("wf:actionExternalStatus", 1, nodeText(run, NodeFacts::externalStatus))
                .add("wf:actionTrackerUri", 1, nodeText(run, NodeFacts::trackerUri))
                .add("wf:actionData", 1, call -> data(run.get(), call.text(0)))
                .add("hadoop:counters", 1, call -> counters(run.get(), call.text(0)))
                .build();
    }

    /** Null where there is none, which is what {@code firstNotNull} and {@code == null} look for. */
    private static ElFunctionRegistry.Body nodeText(
            Supplier<WfElFunctionBackend> run, Function<NodeFacts, String> field) {
        return call -> run.get()
                .node(call.text(0))
                .map(field)
                .filter(text -> !text.isEmpty())
                .orElse(null);
    }

    private static Map<String, String> data(WfElFunctionBackend run, String node) {
        return run.node(node).map(NodeFacts::data).orElse(Map.of());
    }

    private static Map<String, Object> counters(WfElFunctionBackend run, String node) {
        NodeFacts facts = run.node(node)
                .orElseThrow(
                        () -> new ExpressionException("the action " + node + " has not run, so it has no counters"));
        // A missing counter reads as 0, so a decision would take the wrong branch.
        if (facts.counters().isEmpty() && facts.errorCode().isEmpty()) {
            throw new ExpressionException("the counters of the action " + node
                    + " are not known. It keeps none, or the cluster's job history did not give them");
        }
        var groups = new HashMap<>(facts.counters());
        Map<String, Long> tasks = groups.getOrDefault(TASK_COUNTERS, groups.get(OLD_TASK_COUNTERS));
        if (tasks != null) {
            groups.putIfAbsent(TASK_COUNTERS, tasks);
            groups.putIfAbsent(OLD_TASK_COUNTERS, tasks);
        }
        Map<String, Object> served = new HashMap<>(groups);
        served.putAll(groups.getOrDefault(PIG_STATISTICS, Map.of()));
        return served;
    }

    private static ElFunctionRegistry fileFunctions(Supplier<FsElFunctionBackend> files) {
        return ElFunctionRegistry.builder()
                .add("fs:exists", 1, call -> ask(files, call, FsElFunctionBackend::exists))
                .add("hcat:exists", 1, call -> ask(files, call, FsElFunctionBackend::existsInHCatalog))
                .add("fs:isDir", 1, call -> ask(files, call, FsElFunctionBackend::isDirectory))
                .add("fs:dirSize", 1, call -> ask(files, call, FsElFunctionBackend::directorySize))
                .add("fs:fileSize", 1, call -> ask(files, call, FsElFunctionBackend::fileSize))
                .add("fs:blockSize", 1, call -> ask(files, call, FsElFunctionBackend::blockSize))
                .add(
                        "hadoop:conf",
                        2,
                        call -> files.get()
                                .hadoopProperty(call.text(0), call.text(1))
                                .orElse(""))
                .build();
    }

    private interface FileQuestion {
        Object ask(FsElFunctionBackend files, String path) throws IOException;
    }

    private static Object ask(Supplier<FsElFunctionBackend> files, FunctionArguments call, FileQuestion question) {
        String path = call.text(0).trim();
        if (path.isEmpty()) {
            throw new ExpressionException("the path is empty");
        }
        try {
            return question.ask(files.get(), path);
        } catch (IOException e) {
            throw new ExpressionException("cannot read " + path + ": " + e.getMessage());
        }
    }
}
