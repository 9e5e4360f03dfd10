package dev.ladle.engine.application;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.DefinitionFiles;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.files.PathScope;
import dev.ladle.engine.run.DryRun;
import dev.ladle.engine.run.RunDescription;
import dev.ladle.engine.run.RunSupervisor;
import dev.ladle.engine.run.Submission;
import dev.ladle.engine.workplace.Installation;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.schema.properties.JobProperties;
import dev.ladle.schema.properties.JobProperties.ApplicationPath;
import dev.ladle.schema.xml.Problem;
import dev.ladle.schema.xml.SchemaValidator;
import dev.ladle.schema.xml.XmlReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/** Finds, checks and shows applications, and runs none. */
public final class DefinitionService {
    private static final String SUBMITTED = "the submitted properties";

    private final Installation installation;
    private final PathScope scope;
    private final RunSupervisor supervisor;
    private final SchemaValidator schemas;

    public DefinitionService(
            Installation installation, PathScope scope, RunSupervisor supervisor, SchemaValidator schemas) {
        this.installation = installation;
        this.scope = scope;
        this.supervisor = supervisor;
        this.schemas = schemas;
    }

    public Submission locate(Request request) {
        return new ApplicationLocator(installation, scope).locate(request);
    }

    /** The application that properties name, as Oozie's clients submit them. No properties file is read. */
    public Submission namedBy(Map<String, String> given) {
        Map<String, String> properties =
                JobProperties.merge(List.of(new ApplicationLocator(installation, scope).supplied(), given));
        ApplicationPath path = JobProperties.applicationPath(JobProperties.substitute(properties, SUBMITTED), SUBMITTED)
                .orElseThrow(() ->
                        new LadleException("the properties name no application. Set " + JobProperties.WORKFLOW_PATH
                                + ", " + JobProperties.COORDINATOR_PATH + " or " + JobProperties.BUNDLE_PATH));
        PathScope runScope = new PathScope(
                        properties
                                .getOrDefault(JobProperties.USER, scope.user())
                                .strip(),
                        scope.directory(),
                        Optional.empty())
                .withImplicitDirectory();
        FileSystems fileSystems = installation.files(runScope);
        Path definition = new DefinitionFiles(fileSystems)
                .definitionAt(fileSystems.resolve(path.path()), ApplicationLocator.usualName(path.kind()));
        return new Submission(RunKind.valueOf(path.kind().name()), definition.toString(), properties, runScope);
    }

    /** Makes the checks that come before a run, and starts none. */
    public DryRun dryRun(Submission submission) {
        return supervisor.driver(submission.kind()).dryRun(submission);
    }

    /** The file at a path or URI. */
    public byte[] read(String path) {
        FileSystems files = installation.files(scope);
        return new DefinitionFiles(files).read(files.resolve(path));
    }

    /** Throws the first fault that Oozie's XSDs find in a definition. It opens no file. */
    public void checkSchema(byte[] xml, String name) {
        Problem.requireNoErrors(schemas.check(XmlReader.read(xml, name)));
    }

    public RunDescription describe(Run run) {
        return supervisor.driver(run.kind()).describe(run);
    }
}
