package dev.ladle.engine.schedule;

import dev.ladle.engine.files.DefinitionFiles;
import dev.ladle.engine.files.ScopedFiles;
import dev.ladle.engine.run.Submission;
import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.workplace.Installation;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.schema.bundle.Bundle;
import dev.ladle.schema.properties.DeclaredParameter;
import dev.ladle.schema.properties.JobProperties;
import dev.ladle.schema.time.ProcessingZone;
import dev.ladle.schema.time.TimeSettings;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.DocumentKind;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.SchemaValidator;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/**
 * A bundle as read at submission.
 *
 * @param coordinators by the names that the bundle gives them, in its order
 */
record LoadedBundle(
        String name,
        StoredFile definition,
        Map<String, String> properties,
        Optional<Instant> kickOff,
        ProcessingZone zone,
        Map<String, StoredCoordinator> coordinators) {
    static final String DEFAULTS = "bundle-config-default.xml";

    /** Reads the bundle and all its coordinators, and throws the first fault in any. */
    static LoadedBundle read(
            Submission submission, Installation installation, SchemaValidator schemas, CoordinatorDriver driver) {
        Path file = new Path(submission.definition());
        String shown = ScopedFiles.shown(file);
        var anywhere = new DefinitionFiles(installation.files(submission.scope()));
        StoredFile stored = StoredFile.read(file, anywhere);
        Element root = schemas.read(stored.bytes(), shown, DocumentKind.BUNDLE);
        Map<String, String> own =
                Map.of(JobProperties.BUNDLE_PATH, file.getParent().toString());
        List<Map<String, String>> layers =
                List.of(own, anywhere.properties(new Path(file.getParent(), DEFAULTS)), submission.properties());
        Map<String, String> properties = JobProperties.resolve(DeclaredParameter.allIn(root), layers, shown);
        Map<String, String> marked = JobProperties.marked(DeclaredParameter.allIn(root), layers, Map.of(), shown);
        Settings settings = installation.settingsFor(file, properties);
        ProcessingZone zone = TimeSettings.of(settings::text).processing();
        Bundle bundle = Bundle.of(root, properties, marked, zone);
        var files = new DefinitionFiles(installation.files(settings, submission.scope()));
        Map<String, StoredCoordinator> coordinators = new LinkedHashMap<>();
        for (Bundle.Member member : bundle.members()) {
            Path definition =
                    files.definitionAt(files.resolve(file.getParent(), member.applicationPath()), "coordinator.xml");
            if (files.status(definition).isEmpty()) {
                throw new DefinitionException(
                        member.place(), "there is no coordinator at " + ScopedFiles.shown(definition));
            }
            var coordinator = new Submission(
                    RunKind.COORDINATOR,
                    definition.toString(),
                    member.properties(),
                    submission.scope(),
                    member.markedProperties());
            coordinators.put(
                    member.name(), driver.read(coordinator).with(MaterializationRange.kickedOffAt(bundle.kickOff())));
        }
        SecretMasker masker = new SecretMasker();
        masker.concealIn(properties);
        return new LoadedBundle(masker.mask(bundle.name()), stored, properties, bundle.kickOff(), zone, coordinators);
    }

    StoredBundle stored(List<StoredBundle.Member> members) {
        return new StoredBundle(members, definition, properties, kickOff.map(Instant::getEpochSecond));
    }

    @Override
    public String toString() {
        return name;
    }
}
