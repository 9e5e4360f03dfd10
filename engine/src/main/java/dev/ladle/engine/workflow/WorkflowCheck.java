package dev.ladle.engine.workflow;

import dev.ladle.engine.action.ActionType;
import dev.ladle.engine.action.Finding;
import dev.ladle.engine.files.DefinitionFiles;
import dev.ladle.engine.files.ScopedFiles;
import dev.ladle.engine.run.Submission;
import dev.ladle.engine.secrets.Masker;
import dev.ladle.engine.workplace.Installation;
import dev.ladle.engine.workplace.JarLoaders;
import dev.ladle.schema.expression.Evaluator;
import dev.ladle.schema.properties.JobProperties;
import dev.ladle.schema.workflow.ForkJoins;
import dev.ladle.schema.workflow.Node;
import dev.ladle.schema.workflow.Workflow;
import dev.ladle.schema.workflow.WorkflowExpressions;
import dev.ladle.schema.workflow.WorkflowGraph;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Problem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds what is wrong with a workflow on local disk, and what in it this installation cannot run. */
record WorkflowCheck(Installation installation, Submission submission) {
    List<Finding> findings(Element root) {
        Workflow graph = Workflow.of(root);
        Map<String, String> properties = properties(graph);
        List<Problem> problems = new ArrayList<>(WorkflowGraph.check(graph));
        if (problems.isEmpty() && ForkJoins.enabled(properties)) {
            problems.addAll(ForkJoins.check(graph));
        }
        problems.addAll(WorkflowExpressions.check(root));
        List<Finding> findings =
                new ArrayList<>(problems.stream().map(Finding::of).toList());

        Masker masker = new Masker();
        masker.concealIn(properties);
        Evaluator evaluator = WorkflowExpressions.beforeRun(properties).lenient();
        Shared global = graph.global().map(evaluator::resolve).map(Shared::in).orElse(Shared.NONE);
        try (JarLoaders loaders = new JarLoaders()) {
            for (Node node : WorkflowGraph.reachable(graph)) {
                if (node instanceof Node.Action action && !SubWorkflows.runs(action)) {
                    Element body = evaluator.resolve(action.body());
                    Shared shared = global.under(Shared.in(body));
                    ResolvedAction.conceal(body, shared, masker);
                    findings.addAll(new Credentials(graph, properties).findings(action, shared.configuration()));
                    findings.addAll(check(body, shared, loaders));
                }
            }
        }
        return findings.stream()
                .map(found -> new Finding(
                        found.severity(), found.place(), masker.mask(found.subject()), masker.mask(found.message())))
                .toList();
    }

    private List<Finding> check(Element body, Shared shared, JarLoaders loaders) {
        ActionType type = installation.actionTypes().get(body.name());
        if (type == null) {
            return List.of(Finding.unsupported(
                    body.place(), "action type " + body.name(), "<" + body.name() + "> actions cannot run here"));
        }
        return type.check(body, shared.configuration(), loaders.over(jars(body)));
    }

    /** Parameters without a value are left out: they may come with the command that runs the workflow. */
    private Map<String, String> properties(Workflow graph) {
        Path defaults = directory().resolve(StoredWorkflow.DEFAULTS);
        return JobProperties.resolve(
                graph.parameters().stream()
                        .filter(parameter -> parameter.defaultValue().isPresent())
                        .toList(),
                List.of(
                        new DefinitionFiles(installation.files(submission.scope()))
                                .properties(ScopedFiles.of(defaults)),
                        submission.properties()),
                graph.place().file());
    }

    private List<Path> jars(Element body) {
        Stream<Path> named = Stream.concat(body.childTexts("file").stream(), body.childTexts("archive").stream())
                .flatMap(list -> Arrays.stream(list.split(",", -1)))
                .map(entry -> entry.replaceFirst("#.*", "").strip())
                .filter(name -> name.endsWith(".jar"))
                .map(directory()::resolve)
                .filter(Files::isRegularFile);
        return Stream.of(named, Installation.jarsIn(directory().resolve("lib")).stream(), installation.jars().stream())
                .flatMap(Function.identity())
                .toList();
    }

    private Path directory() {
        return ScopedFiles.toLocal(new org.apache.hadoop.fs.Path(submission.definition()).getParent());
    }
}
