package dev.ladle.engine.workflow;

import dev.ladle.engine.action.ActionType;
import dev.ladle.engine.action.Finding;
import dev.ladle.engine.files.DefinitionFiles;
import dev.ladle.engine.files.ScopedFiles;
import dev.ladle.engine.run.Submission;
import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.engine.workplace.Installation;
import dev.ladle.engine.workplace.UserJarLoaders;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.workflow.ForkJoinValidator;
import dev.ladle.schema.workflow.Workflow;
import dev.ladle.schema.workflow.WorkflowExpressions;
import dev.ladle.schema.workflow.WorkflowGraphValidator;
import dev.ladle.schema.workflow.WorkflowNode;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Problem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds what is wrong with a workflow on local disk, and what in it this installation cannot run. */
record WorkflowValidator(Installation installation, Submission submission) {
    List<Finding> findings(Element root) {
        Workflow graph = Workflow.of(root);
        Map<String, String> properties = properties(graph);
        List<Problem> problems = new ArrayList<>(WorkflowGraphValidator.check(graph));
        if (problems.isEmpty() && ForkJoinValidator.enabled(properties)) {
            problems.addAll(ForkJoinValidator.check(graph));
        }
        problems.addAll(WorkflowExpressions.check(root));
        List<Finding> findings =
                new ArrayList<>(problems.stream().map(Finding::of).toList());

        SecretMasker masker = new SecretMasker();
        masker.concealIn(properties);
        ExpressionEvaluator evaluator =
                WorkflowExpressions.beforeRun(properties).lenient();
        SharedActionElements global = graph.global()
                .map(evaluator::resolve)
                .map(SharedActionElements::in)
                .orElse(SharedActionElements.NONE);
        try (UserJarLoaders loaders = new UserJarLoaders()) {
            for (WorkflowNode node : WorkflowGraphValidator.reachable(graph)) {
                if (node instanceof WorkflowNode.Action action && !SubWorkflows.runs(action)) {
                    Element body = evaluator.resolve(action.body());
                    SharedActionElements shared = global.under(SharedActionElements.in(body));
                    ResolvedAction.conceal(body, shared, masker);
                    findings.addAll(
                            new WorkflowCredentials(graph, properties).findings(action, shared.configuration()));
                    findings.addAll(check(body, shared, loaders));
                }
            }
        }
        return findings.stream()
                .map(found -> new Finding(
                        found.severity(), found.place(), masker.mask(found.subject()), masker.mask(found.message())))
                .toList();
    }

    private List<Finding> check(Element body, SharedActionElements shared, UserJarLoaders loaders) {
        ActionType type = installation.actionTypes().get(body.name());
        if (type == null) {
            return List.of(Finding.unsupported(
                    body.place(), "action type " + body.name(), "<" + body.name() + "> actions cannot run here"));
        }
        return type.check(body, shared.configuration(), loaders.over(jars(body)));
    }

    private Map<String, String> properties(Workflow graph) {
        Path defaults = directory().resolve(StoredWorkflow.DEFAULTS);
        Map<String, String> fromFile =
                new DefinitionFiles(installation.files(submission.scope())).properties(ScopedFiles.of(defaults));
        return submission.knownProperties(
                graph.parameters(), fromFile, graph.place().file());
    }

    /** The jars of an action, as far as they lie on local disk. */
    List<Path> jars(Element body) {
        Stream<Path> named = Stream.concat(body.childTexts("file").stream(), body.childTexts("archive").stream())
                .flatMap(list -> ActionFiles.entries(list).stream())
                .map(entry -> entry.replaceFirst("#.*", "").strip())
                .filter(name -> name.endsWith(".jar"))
                .map(directory()::resolve)
                .filter(Files::isRegularFile);
        return Stream.of(named, Installation.jarsIn(directory().resolve("lib")).stream(), installation.jars().stream())
                .flatMap(Function.identity())
                .toList();
    }

    private Path directory() {
        return ScopedFiles.toLocal(submission.file().getParent());
    }
}
