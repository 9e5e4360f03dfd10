package dev.ladle.engine.application;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.DefinitionFiles;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.files.PathScope;
import dev.ladle.engine.files.Sandbox;
import dev.ladle.engine.files.ScopedFiles;
import dev.ladle.engine.run.DryRun;
import dev.ladle.engine.run.RunDescription;
import dev.ladle.engine.run.RunSupervisor;
import dev.ladle.engine.run.Submission;
import dev.ladle.engine.workplace.Installation;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.schema.properties.JobProperties;
import dev.ladle.schema.properties.JobProperties.ApplicationPath;
import dev.ladle.schema.properties.PropertyFiles;
import dev.ladle.schema.xml.DocumentKind;
import dev.ladle.schema.xml.Problem;
import dev.ladle.schema.xml.SchemaValidator;
import dev.ladle.schema.xml.XmlReader;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/** Finds, checks and shows applications, and runs none. */
public record DefinitionService(
        Installation installation, PathScope scope, RunSupervisor supervisor, SchemaValidator schemas) {
    public static final String PROPERTIES_FILE = "job.properties";

    /** In order of choice when a directory holds several, since each would start the next. */
    private static final List<DocumentKind> KINDS =
            List.of(DocumentKind.BUNDLE, DocumentKind.COORDINATOR, DocumentKind.WORKFLOW);

    private static final String SUBMITTED = "the submitted properties";

    /** The application that properties name, as Oozie's clients submit them. No properties file is read. */
    public Submission namedBy(Map<String, String> given) {
        Map<String, String> properties = JobProperties.merge(List.of(supplied(), given));
        ApplicationPath path = JobProperties.applicationPath(JobProperties.substitute(properties, SUBMITTED), SUBMITTED)
                .orElseThrow(() ->
                        new LadleException("the properties name no application. Set " + JobProperties.WORKFLOW_PATH
                                + ", " + JobProperties.COORDINATOR_PATH + " or " + JobProperties.BUNDLE_PATH));
        PathScope runScope = scopeOf(properties, Optional.empty()).withImplicitDirectory();
        FileSystems fileSystems = installation.files(runScope);
        Path definition =
                new DefinitionFiles(fileSystems).definitionAt(fileSystems.resolve(path.path()), usualName(path.kind()));
        return new Submission(RunKind.valueOf(path.kind().name()), definition.toString(), properties, runScope);
    }

    /** Makes the checks that come before a run, and starts none. */
    public DryRun dryRun(Submission submission) {
        return supervisor.driver(submission.kind()).dryRun(submission);
    }

    /** The file at a path or URI. */
    public byte[] read(String path) {
        return files().read(installation.files(scope).resolve(path));
    }

    /** Throws the first fault that Oozie's XSDs find in a definition. It opens no file. */
    public void checkSchema(byte[] xml, String name) {
        Problem.requireNoErrors(schemas.check(XmlReader.read(xml, name)));
    }

    public RunDescription describe(Run run) {
        return supervisor.driver(run.kind()).describe(run);
    }

    /** Turns what a user names into a submission. */
    public Submission locate(Request request) {
        Path named = request.application().matches("[A-Za-z][\\w+.-]*:/.*")
                ? installation.files(scope).resolve(request.application())
                : ScopedFiles.of(java.nio.file.Path.of(scope.directory()).resolve(request.application()));
        boolean directory = files().status(named)
                .orElseThrow(() -> new LadleException(ScopedFiles.shown(named) + ": no such file or directory"))
                .isDirectory();
        Path folder = directory ? named : named.getParent();
        boolean namesProperties = !directory && holdsProperties(named);

        Map<String, String> properties = new HashMap<>(supplied());
        Path source = request.config()
                .map(ScopedFiles::of)
                .orElse(namesProperties ? named : new Path(folder, PROPERTIES_FILE));
        if (namesProperties || request.config().isEmpty()) {
            properties.putAll(files().properties(namesProperties ? named : source));
        }
        if (request.config().isPresent()) {
            properties.putAll(PropertyFiles.read(files().read(source), ScopedFiles.shown(source)));
        }
        properties.putAll(request.properties());
        Optional<ApplicationPath> declared = JobProperties.applicationPath(
                JobProperties.substitute(JobProperties.merge(List.of(properties)), ScopedFiles.shown(source)),
                ScopedFiles.shown(source));

        PathScope runScope =
                scopeOf(properties, request.localRoot().map(root -> sandbox(root, folder, declared, request.live())));
        Path definition;
        if (declared.isPresent()
                && ((namesProperties && request.localRoot().isEmpty())
                        || ((directory || namesProperties) && liesIn(folder, declared.get())))) {
            definition = files().definitionAt(
                            folder,
                            declared.get().path(),
                            usualName(declared.get().kind()));
        } else {
            definition = directory || namesProperties ? definitionIn(folder, declared) : named;
        }
        return new Submission(kindOf(definition), definition.toString(), properties, runScope);
    }

    /** The properties that every run has without setting them. */
    public Map<String, String> supplied() {
        return Map.of(
                JobProperties.USER,
                scope.user(),
                "ladle.home",
                installation.home().toString());
    }

    public static boolean namesProperties(String file) {
        return file.toLowerCase(Locale.ROOT).endsWith(".properties");
    }

    private PathScope scopeOf(Map<String, String> properties, Optional<Sandbox> sandbox) {
        return new PathScope(
                properties.getOrDefault(JobProperties.USER, scope.user()).strip(), scope.directory(), sandbox);
    }

    /** Whether the path is relative, and exists below the folder. */
    private boolean liesIn(Path folder, ApplicationPath declared) {
        return declared.path().matches("[^/:][^:]*")
                && files().status(files().resolve(folder, declared.path())).isPresent();
    }

    private boolean holdsProperties(Path file) {
        return namesProperties(file.getName()) || documentKind(file) == DocumentKind.CONFIGURATION;
    }

    private Path definitionIn(Path folder, Optional<ApplicationPath> declared) {
        List<String> names = declared.map(path -> List.of(
                        namesFile(path)
                                ? path.path().substring(path.path().lastIndexOf('/') + 1)
                                : usualName(path.kind())))
                .orElse(KINDS.stream().map(DefinitionService::usualName).toList());
        return names.stream()
                .map(name -> new Path(folder, name))
                .filter(file -> files().status(file).isPresent())
                .findFirst()
                .orElseThrow(() -> new LadleException(ScopedFiles.shown(folder) + " holds no "
                        + String.join(" or ", names) + ". Name the XML file itself"));
    }

    private RunKind kindOf(Path definition) {
        DocumentKind kind = documentKind(definition);
        if (!kind.isApplication()) {
            throw new LadleException(ScopedFiles.shown(definition) + " is not a workflow, coordinator or bundle");
        }
        return RunKind.valueOf(kind.name());
    }

    private DocumentKind documentKind(Path file) {
        return DocumentKind.of(XmlReader.read(files().read(file), ScopedFiles.shown(file)));
    }

    private static Sandbox sandbox(
            java.nio.file.Path root, Path folder, Optional<ApplicationPath> declared, boolean live) {
        if (!ScopedFiles.isLocal(folder)) {
            throw new LadleException("--local-root needs the application on local disk, not at " + folder);
        }
        String local = ScopedFiles.toLocal(folder).toString();
        // Not parsed as a URI: the name node before the path may be a variable that has no value here.
        String standsFor = declared.map(
                        path -> namesFile(path) ? path.path().replaceFirst("/?[^/]*$", "") : path.path())
                .map(path -> path.replaceFirst("^[A-Za-z][\\w+.-]*:(//[^/]*)?", ""))
                .filter(path -> path.matches("/+[^/].*"))
                .orElse(local);
        return new Sandbox(
                root.toAbsolutePath().normalize().toString(),
                java.nio.file.Path.of(standsFor).normalize().toString(),
                local,
                live);
    }

    private static boolean namesFile(ApplicationPath path) {
        return path.path().endsWith(".xml");
    }

    private static String usualName(DocumentKind kind) {
        return kind.name().toLowerCase(Locale.ROOT) + ".xml";
    }

    private DefinitionFiles files() {
        return new DefinitionFiles(installation.files(scope));
    }
}
