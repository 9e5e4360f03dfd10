package dev.ladle.engine.schedule;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.DefinitionFileReader;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.files.PathResolutionContext;
import dev.ladle.engine.files.RunScopedFileSystems;
import dev.ladle.engine.hcatalog.HCatalogClient;
import dev.ladle.engine.remap.Remap;
import dev.ladle.engine.remap.Replacement;
import dev.ladle.engine.run.ApplicationSubmission;
import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.workflow.WorkflowDriver;
import dev.ladle.engine.workplace.SharedInstallationServices;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.CoordinatorInstanceStatus;
import dev.ladle.schema.coordinator.Coordinator;
import dev.ladle.schema.coordinator.CoordinatorControls;
import dev.ladle.schema.coordinator.MaterializedCoordAction;
import dev.ladle.schema.text.HCatalogUri;
import dev.ladle.schema.xml.DefinitionException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;

/** A stored coordinator with all that follows from it: its model, settings and file systems. One thread uses it. */
final class LoadedCoordinator {
    /** With this execution order, an instance may start this late. */
    private static final Duration NONE_TOLERANCE = Duration.ofMinutes(1);

    private final String id;
    private final StoredCoordinator stored;
    private final Coordinator model;
    private final Settings settings;
    private final Supplier<FileSystems> files;
    private final Supplier<HCatalogClient> hCatalog;
    private final SecretMasker masker = new SecretMasker();
    private final Map<Variant, Coordinator> models = new HashMap<>();
    private final Map<Variant, Map<String, String>> markedProperties = new HashMap<>();

    /** What an instance runs with: a definition, as {@link DefinitionHistory#indexOf} counts them, and its reruns' properties. */
    private record Variant(int definition, Map<String, String> overrides) {}

    LoadedCoordinator(String id, StoredCoordinator stored, SharedInstallationServices installation) {
        this.id = id;
        this.stored = stored;
        stored.secrets().forEach(masker::conceal);
        this.model = model(new Variant(stored.history().frequencies().size(), Map.of()));
        this.settings = installation.settingsFor(stored.submission().file(), model.properties());
        // A dataset's relative URI was not written for the directory where the coordinator happens to be started.
        PathResolutionContext scope = stored.submission().scope().withImplicitDirectory();
        FileSystems fixed = installation.files(settings, scope);
        // A coordinator outlives changes to its remap file, and must find its inputs where its workflows do.
        this.files = () -> settings.text(Remap.SETTING).isPresent() ? installation.files(settings, scope) : fixed;
        this.hCatalog = () -> new HCatalogClient(installation, settings, scope, masker);
    }

    static LoadedCoordinator of(String id, RunStore runs, SharedInstallationServices installation) {
        return new LoadedCoordinator(id, StoredCoordinator.of(id, runs), installation);
    }

    String id() {
        return id;
    }

    StoredCoordinator stored() {
        return stored;
    }

    Coordinator model() {
        return model;
    }

    Settings settings() {
        return settings;
    }

    void conceal(Map<String, String> properties) {
        masker.concealIn(properties);
    }

    String mask(String text) {
        return masker.mask(text);
    }

    String format(Instant time) {
        return model.processing().format(time);
    }

    /** Names an instance, the same through all its reruns. */
    private String idOf(CoordinatorInstance instance) {
        return id + "@" + instance.number();
    }

    /** Prepares an instance's workflow, as a child of this coordinator. */
    Supplier<Run> prepare(CoordinatorInstance instance, ApplicationSubmission workflow, WorkflowDriver driver) {
        return driver.prepareChild(workflow, id, idOf(instance), stored.secrets());
    }

    MaterializedCoordAction occurrence(CoordinatorInstance instance) {
        Variant variant = variantOf(instance);
        return new MaterializedCoordAction(
                model(variant),
                idOf(instance),
                instance.nominalTime(),
                instance.actualTime(),
                markedProperties.computeIfAbsent(
                        variant, any -> definition(variant).markedProperties(variant.overrides())));
    }

    /** Whether an instance runs with a definition from before a change of frequency. */
    boolean keepsEarlierDefinition(CoordinatorInstance instance) {
        return variantOf(instance).definition() < stored.history().frequencies().size();
    }

    /** The nominal time that follows the last instance created. */
    Optional<Instant> timeAfter(Optional<CoordinatorInstance> last) {
        return stored.range().timeAfter(last.map(CoordinatorInstance::nominalTime), model);
    }

    /** When the execution order skips an instance that has not started. A rerun is never skipped. */
    Optional<Instant> skipTime(CoordinatorInstance instance) {
        if (instance.attempt() > 1) {
            return Optional.empty();
        }
        return switch (model.controls().execution()) {
            case LAST_ONLY -> model.timeAfter(instance.nominalTime());
            case NONE -> Optional.of(instance.nominalTime().plus(NONE_TOLERANCE));
            case FIFO, LIFO -> Optional.empty();
        };
    }

    /** The instance, ended because its {@link #skipTime} has come. */
    CoordinatorInstance skipped(CoordinatorInstance instance, Instant now) {
        CoordinatorControls.Execution order = model.controls().execution();
        String cause = order == CoordinatorControls.Execution.NONE
                ? "it had not started a minute after its nominal time"
                : "the next instance fell due before it started";
        return instance.endedAs(
                CoordinatorInstanceStatus.SKIPPED,
                now,
                Optional.of("skipped under <execution> " + order + ": " + cause
                        + instance.message().map("; "::concat).orElse("")));
    }

    ApplicationSubmission workflow(CoordinatorInstance instance, MaterializedCoordAction.Launch launch) {
        conceal(launch.properties());
        var definitions = new DefinitionFileReader(files.get());
        Path directory = definitions.afterMove(
                definition(variantOf(instance)).submission().file().getParent());
        Path definition = definitions.definitionAt(directory, launch.applicationPath(), "workflow.xml");
        if (definitions.status(definition).isEmpty()) {
            throw new DefinitionException(
                    launch.place(), mask("there is no workflow at " + RunScopedFileSystems.shown(definition)));
        }
        PathResolutionContext scope = stored.submission().scope();
        return new ApplicationSubmission(
                RunKind.WORKFLOW, definition.toString(), launch.properties(), scope, launch.markedProperties());
    }

    /** The workflow that an instance would start if all its inputs were there. */
    ApplicationSubmission assumedWorkflow(CoordinatorInstance instance) {
        MaterializedCoordAction occurrence = occurrence(instance);
        return workflow(instance, occurrence.launch(occurrence.assumedInputs()));
    }

    Optional<Replacement> replacementOf(String uri) {
        return files.get().replacementOf(uri);
    }

    /** A client for one round of questions, which connects only if it is asked any. */
    HCatalogClient hCatalog() {
        return hCatalog.get();
    }

    boolean exists(String uri, HCatalogClient hive) {
        if (HCatalogUri.hasScheme(uri)) {
            return hive.exists(uri);
        }
        return new DefinitionFileReader(files.get())
                .status(files.get().resolveForReading(uri))
                .isPresent();
    }

    /** Throws what {@link #deleteOutput} would refuse, and deletes nothing. */
    void requireDeletableOutput(String uri) throws IOException {
        if (HCatalogUri.hasScheme(uri)) {
            try (HCatalogClient hive = hCatalog()) {
                hive.requireConfigured();
            }
            return;
        }
        if ((directory() + "/").startsWith(files.get().resolve(uri) + "/")) {
            throw new LadleException("refusing to delete '" + uri + "', which holds the coordinator's definition");
        }
        files.get().requireReplaceable(uri, true);
    }

    /** Deletes a dataset's directory, whose name is never a glob, or drops its partitions. */
    void deleteOutput(String uri, HCatalogClient hive) throws IOException {
        if (HCatalogUri.hasScheme(uri)) {
            hive.drop(uri);
            return;
        }
        requireDeletableOutput(uri);
        files.get().delete(uri.replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0"));
    }

    private Path directory() {
        return new DefinitionFileReader(files.get())
                .afterMove(stored.submission().file().getParent());
    }

    private Variant variantOf(CoordinatorInstance instance) {
        CoordinatorInstanceDetails details = CoordinatorInstanceDetails.of(instance);
        return new Variant(
                stored.history().indexOf(instance.number(), details.passedFrequencies()), details.overrides());
    }

    private StoredCoordinator definition(Variant variant) {
        List<DefinitionHistory.EarlierFrequency> earlier = stored.history().frequencies();
        return variant.definition() < earlier.size()
                ? earlier.get(variant.definition()).definition()
                : stored;
    }

    private Coordinator model(Variant variant) {
        return models.computeIfAbsent(variant, any -> {
            Coordinator coordinator = definition(variant).coordinator(variant.overrides());
            masker.concealIn(coordinator.properties());
            return coordinator;
        });
    }
}
