package dev.ladle.engine.workflow;

import dev.ladle.engine.action.ActionType;
import dev.ladle.engine.action.Finding;
import dev.ladle.engine.files.DefinitionFileReader;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.files.RunScopedFileSystems;
import dev.ladle.engine.remap.Remap;
import dev.ladle.engine.run.ApplicationSubmission;
import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.workplace.SharedInstallationServices;
import dev.ladle.engine.workplace.UserJarLoaders;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.workflow.ForkJoinValidator;
import dev.ladle.schema.workflow.Workflow;
import dev.ladle.schema.workflow.WorkflowElFunctions;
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
record WorkflowValidator(SharedInstallationServices installation, ApplicationSubmission submission) {
    List<Finding> findings(Element root) {
        Workflow graph = Workflow.of(root);
        Map<String, String> properties = properties(graph);
        List<Problem> problems = new ArrayList<>(WorkflowGraphValidator.check(graph));
        if (problems.isEmpty() && ForkJoinValidator.enabled(properties)) {
            problems.addAll(ForkJoinValidator.check(graph));
        }
        problems.addAll(WorkflowElFunctions.check(root));
        List<Finding> findings =
                new ArrayList<>(problems.stream().map(Finding::of).toList());

        SecretMasker masker = new SecretMasker();
        masker.concealIn(properties);
        Settings settings = installation.settingsFor(submission.file(), properties);
        installation.files(settings, submission.scope()).remap().concealPasswords(masker);
        ExpressionEvaluator evaluator =
                WorkflowElFunctions.beforeRun(properties).lenient();
        GlobalActionElements global = graph.global()
                .map(evaluator::resolve)
                .map(GlobalActionElements::in)
                .orElse(GlobalActionElements.NONE);
        try (UserJarLoaders loaders = new UserJarLoaders()) {
            for (WorkflowNode node : WorkflowGraphValidator.reachable(graph)) {
                if (node instanceof WorkflowNode.Action action && !SubWorkflowRunner.runs(action)) {
                    Element body = evaluator.resolve(action.body());
                    GlobalActionElements shared = global.under(GlobalActionElements.in(body));
                    ResolvedAction.conceal(body, shared, masker);
                    findings.addAll(
                            new WorkflowCredentials(graph, properties).findings(action, shared.configuration()));
                    findings.addAll(check(body, shared, settings, loaders));
                }
            }
        }
        return findings.stream()
                .map(found -> new Finding(
                        found.severity(), found.place(), masker.mask(found.subject()), masker.mask(found.message())))
                .toList();
    }

    private List<Finding> check(Element body, GlobalActionElements shared, Settings settings, UserJarLoaders loaders) {
        ActionType type = installation.actionTypes().get(body.name());
        if (type == null) {
            return List.of(Finding.unsupported(
                    body.place(), "action type " + body.name(), "<" + body.name() + "> actions cannot run here"));
        }
        FileSystems systems = installation.files(settings.with(shared.cluster()), submission.scope());
        ActionFileCheck files =
                ActionFileCheck.of(body, submission.file().getParent(), new DefinitionFileReader(systems));
        return Stream.of(
                        CustomLauncherClass.check(body, shared.configuration()),
                        type.check(
                                withUrlsReplaced(body, systems.remap()),
                                shared.configuration(),
                                loaders.over(jars(body))),
                        files.findings(),
                        type.checkPrograms(
                                body, files.files(), installation.environment(), settings.with(shared.configuration())))
                .flatMap(List::stream)
                .toList();
    }

    /** The driver that is needed is that of a database's new URL. */
    private static Element withUrlsReplaced(Element element, Remap remap) {
        return new Element(
                element.namespace(),
                element.name(),
                element.attributes(),
                element.text().contains("jdbc:") ? remap.inText(element.text()) : element.text(),
                element.children().stream()
                        .map(child -> withUrlsReplaced(child, remap))
                        .toList(),
                element.place());
    }

    private Map<String, String> properties(Workflow graph) {
        Path defaults = directory().resolve(StoredWorkflow.DEFAULTS);
        Map<String, String> fromFile = new DefinitionFileReader(installation.files(submission.scope()))
                .properties(RunScopedFileSystems.of(defaults));
        return submission.knownProperties(
                graph.parameters(), fromFile, graph.place().file());
    }

    /** The jars of an action, as far as they lie on local disk. */
    List<Path> jars(Element body) {
        Stream<Path> named = Stream.concat(body.childTexts("file").stream(), body.childTexts("archive").stream())
                .flatMap(list -> ActionFileLocalizer.entries(list).stream())
                .map(entry -> entry.replaceFirst("#.*", "").strip())
                .filter(name -> name.endsWith(".jar"))
                .map(directory()::resolve)
                .filter(Files::isRegularFile);
        return Stream.of(
                        named,
                        SharedInstallationServices.jarsIn(directory().resolve("lib")).stream(),
                        installation.jars().stream())
                .flatMap(Function.identity())
                .toList();
    }

    private Path directory() {
        return RunScopedFileSystems.toLocal(submission.file().getParent());
    }
}
