package dev.ladle.engine.workplace;

import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.alerts.AlertSettings;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.files.SandboxPermission;
import dev.ladle.engine.kerberos.Kerberos;
import dev.ladle.engine.launch.ActionFile;
import dev.ladle.engine.launch.JobLauncher;
import dev.ladle.engine.settings.SavedJobStoreFactory;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.InProcessTaskRunner;
import dev.ladle.engine.task.Monitor;
import dev.ladle.engine.task.TaskRunner;
import dev.ladle.engine.task.TaskRunnerEnvironment;
import dev.ladle.engine.yarn.LocalJobLauncher;
import dev.ladle.engine.yarn.YarnJobLauncher;
import dev.ladle.engine.yarn.YarnTaskRunner;
import dev.ladle.metastore.access.AuditEntry;
import dev.ladle.metastore.access.AuditStore;
import dev.ladle.metastore.jobs.JobStore;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The workplace of one attempt or command. Close it when the work is done. */
public record DefaultActionWorkplace(
        SharedInstallationServices installation,
        AttemptScopedResources workScope,
        Settings settings,
        List<Path> jars,
        UserJarLoaders loaders,
        FileSystems files)
        implements Workplace, AutoCloseable {
    public DefaultActionWorkplace {
        workScope.masker().concealIn(settings.asMap());
        files.remap().concealPasswords(workScope.masker());
    }

    /** The given jars come before the installation's. */
    public DefaultActionWorkplace(
            SharedInstallationServices installation,
            AttemptScopedResources workScope,
            Settings settings,
            List<Path> jars) {
        this(
                installation,
                workScope,
                settings,
                joined(jars, installation.jars()),
                new UserJarLoaders(),
                installation.files(settings, workScope.scope()));
    }

    @Override
    public String user() {
        return workScope.scope().user();
    }

    @Override
    public Map<String, String> environment() {
        return installation.environment();
    }

    @Override
    public Path workingDirectory() {
        return workScope.workingDirectory();
    }

    @Override
    public ClassLoader classLoader() {
        return loaders.over(jars);
    }

    @Override
    public Kerberos kerberos() {
        return installation.cluster().kerberos();
    }

    @Override
    public TaskRunner tasks() {
        return runsOnYarn() ? new YarnTaskRunner(taskEnvironment()) : new InProcessTaskRunner(taskEnvironment());
    }

    @Override
    public JobLauncher launcher() {
        return runsOnYarn()
                ? new YarnJobLauncher(taskEnvironment(), workScope.attempt(), installation.metastore())
                : new LocalJobLauncher(
                        taskEnvironment(),
                        workScope.attempt(),
                        installation.cluster().reachesYarn(settings, workScope.scope(), files.remap()));
    }

    @Override
    public List<ActionFile> actionFiles() {
        return workScope.files();
    }

    private boolean runsOnYarn() {
        return installation.cluster().runsOnYarn(settings, workScope.scope(), files.remap());
    }

    private TaskRunnerEnvironment taskEnvironment() {
        List<Path> entries = workScope.files().stream()
                .map(file -> workingDirectory().resolve(Path.of(file.name()).getName(0)))
                .toList();
        return new TaskRunnerEnvironment(
                workScope.owner(),
                workingDirectory(),
                entries,
                jars,
                classLoader(),
                files::hadoop,
                this::mask,
                monitor(),
                cancellation());
    }

    @Override
    public JobStore jobs() {
        SavedJobStoreFactory.requireSame(installation.settings(), settings);
        return workScope.scope().sandbox().map(installation.sandboxes()::of).orElse(installation.jobs());
    }

    @Override
    public Monitor monitor() {
        return workScope.monitor();
    }

    @Override
    public Cancellation cancellation() {
        return workScope.cancellation();
    }

    @Override
    public Clock clock() {
        return installation.clock();
    }

    @Override
    public Optional<String> secret(String alias) {
        Optional<String> secret = installation.secrets().apply(alias);
        secret.ifPresent(this::conceal);
        return secret;
    }

    @Override
    public String mask(String text) {
        return workScope.masker().mask(text);
    }

    @Override
    public void audit(String action, String subject, String detail) {
        if (workScope.scope().sandbox().isEmpty()) {
            new AuditStore(installation.metastore())
                    .add(AuditEntry.local(clock().instant(), action, subject, mask(detail)));
        }
    }

    @Override
    public void conceal(String secret) {
        workScope.masker().conceal(secret);
    }

    @Override
    public boolean sandboxed() {
        return workScope.scope().sandbox().isPresent();
    }

    @Override
    public void requireLive(String effect) {
        if (workScope.scope().sandbox().filter(sandbox -> !sandbox.live()).isPresent()) {
            throw new LadleException("a sandbox run does not " + effect + ". Add --live to allow it");
        }
    }

    @Override
    public void requireAllowed(SandboxPermission permission, String effect) {
        if (!workScope.scope().allows(permission)) {
            throw new LadleException("a sandbox run does not " + effect + ". Add --allow " + permission
                    + " or --live to allow it, or --skip ACTION to pass over the action");
        }
    }

    @Override
    public Workplace with(Map<String, String> moreSettings, List<Path> moreJars) {
        AlertSettings.requireUnchanged(settings, moreSettings);
        Settings merged = settings.with(moreSettings);
        return new DefaultActionWorkplace(
                installation,
                workScope,
                merged,
                joined(moreJars, jars),
                loaders,
                installation.files(merged, workScope.scope()));
    }

    @Override
    public void close() {
        loaders.close();
    }

    private static List<Path> joined(List<Path> first, List<Path> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}
