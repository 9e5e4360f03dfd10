package dev.ladle.engine.workflow;

import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.files.PathResolutionContext;
import dev.ladle.engine.files.RunScopedFileSystems;
import dev.ladle.engine.remap.Remap;
import dev.ladle.engine.remap.Replacement;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.workplace.AttemptScopedResources;
import dev.ladle.engine.workplace.DefaultActionWorkplace;
import dev.ladle.engine.workplace.SharedInstallationServices;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.properties.OozieJobPropertyRules;
import dev.ladle.schema.workflow.FsElFunctionBackend;
import dev.ladle.schema.workflow.WorkflowElFunctions;
import dev.ladle.schema.workflow.WorkflowGraphValidator;
import dev.ladle.schema.workflow.WorkflowNode;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** Lists what {@code ladle.remap} would replace in a workflow, as lines of its plan. It contacts no host. */
record PlannedReplacements(SharedInstallationServices installation, LoadedWorkflow workflow) {
    /** The application's own path, its libraries, and the paths that its decisions test. */
    List<String> outsideActions() {
        if (workflow.files().remap().isEmpty()) {
            return List.of();
        }
        Stream<Replacement> application = workflow
                .files()
                .replacementOf(workflow.properties().getOrDefault(OozieJobPropertyRules.WORKFLOW_PATH, ""))
                .filter(found -> workflow.stored().submission().definition().startsWith(found.to()))
                .stream();
        Stream<String> libraries =
                ActionFileLocalizer.entries(workflow.properties().getOrDefault("oozie.libpath", "")).stream()
                        .filter(PlannedReplacements::isAbsolute);
        return lines(Stream.concat(application, of(Stream.concat(libraries, testedPaths()), workflow.files())));
    }

    List<String> in(Element body, GlobalActionElements shared, Settings settings, List<java.nio.file.Path> jars) {
        if (settings.text(Remap.SETTING).isEmpty()) {
            return List.of();
        }
        try (DefaultActionWorkplace workplace = workplace(settings, jars)) {
            Remap remap = workplace.files().remap();
            Stream<String> ofApplication = Stream.concat(
                            shared.jobXml().stream(),
                            Stream.of("file", "archive", "script", "app-path")
                                    .flatMap(name -> body.childTexts(name).stream()))
                    .flatMap(list -> ActionFileLocalizer.entries(list).stream())
                    .map(entry -> entry.replaceFirst("#.*", ""))
                    .filter(PlannedReplacements::isAbsolute);
            Stream<String> prepared = body.children("prepare").stream()
                    .flatMap(prepare -> prepare.children().stream())
                    .flatMap(step -> step.attribute("path").stream());
            return lines(Stream.of(
                            shared.nameNode().map(name -> new Replacement(name, remap.path(name))).stream(),
                            shared
                                    .resourceManager()
                                    .map(name -> new Replacement(name, remap.jobTracker(name)))
                                    .stream(),
                            of(Stream.concat(prepared, ofApplication), workplace.files()),
                            Stream.ofNullable(installation.actionTypes().get(body.name()))
                                    .flatMap(type ->
                                            type.replacements(body, shared.configuration(), workplace).stream()))
                    .flatMap(Function.identity()));
        }
    }

    /** Outside any sandbox, whose copy of the saved jobs a plan must not make. */
    private DefaultActionWorkplace workplace(Settings settings, List<java.nio.file.Path> jars) {
        PathResolutionContext scope = new PathResolutionContext(
                workflow.scope().user(), workflow.scope().directory(), Optional.empty());
        Path application = workflow.directory();
        java.nio.file.Path directory = RunScopedFileSystems.isLocal(application)
                ? RunScopedFileSystems.toLocal(application)
                : java.nio.file.Path.of(scope.directory());
        AttemptScopedResources work = AttemptScopedResources.forLookups(scope, directory, workflow.masker());
        return new DefaultActionWorkplace(installation, work, settings, jars);
    }

    private Stream<String> testedPaths() {
        PathRecorder recorder = new PathRecorder(new ArrayList<>());
        WfFunctionHistoryLookup atStart = new WfFunctionHistoryLookup(
                "${wf:id()}", "", 0, workflow, WorkflowAttemptHistory.EMPTY, installation.clock());
        ExpressionEvaluator evaluator = WorkflowElFunctions.of(
                        workflow.properties(), atStart, recorder, installation.clock(), workflow.zone())
                .lenient();
        for (WorkflowNode node : WorkflowGraphValidator.reachable(workflow.graph())) {
            if (node instanceof WorkflowNode.Decision decision) {
                for (WorkflowNode.Case branch : decision.cases()) {
                    try {
                        evaluator.evaluate(branch.predicate(), branch.place());
                    } catch (DefinitionException e) {
                        // The condition needs what only the run will know.
                    }
                }
            }
        }
        return recorder.paths().stream();
    }

    /** A relative name starts in the application's directory, and moves with it. */
    private static boolean isAbsolute(String path) {
        return path.matches("(?s)([A-Za-z][\\w+.-]*:)?/.*");
    }

    private static Stream<Replacement> of(Stream<String> paths, FileSystems files) {
        return paths.flatMap(path -> files.replacementOf(path).stream());
    }

    private static List<String> lines(Stream<Replacement> replacements) {
        return replacements
                .filter(Replacement::changes)
                .map(Replacement::line)
                .distinct()
                .toList();
    }

    /** Notes the paths that {@code fs:} functions ask for, and finds none of them. */
    private record PathRecorder(List<String> paths) implements FsElFunctionBackend {
        @Override
        public boolean exists(String glob) {
            paths.add(glob);
            return false;
        }

        @Override
        public boolean existsInHCatalog(String uri) {
            return false;
        }

        @Override
        public boolean isDirectory(String path) {
            return exists(path);
        }

        @Override
        public long fileSize(String path) {
            paths.add(path);
            return -1;
        }

        @Override
        public long directorySize(String path) {
            return fileSize(path);
        }

        @Override
        public long blockSize(String path) {
            return fileSize(path);
        }

        @Override
        public Optional<String> hadoopProperty(String cluster, String name) {
            return Optional.empty();
        }
    }
}
