package dev.ladle.engine.workplace;

import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.kerberos.Kerberos;
import dev.ladle.engine.settings.JobStoreFactory;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.LocalRunner;
import dev.ladle.engine.task.Monitor;
import dev.ladle.engine.task.TaskEnvironment;
import dev.ladle.engine.task.TaskRunner;
import dev.ladle.engine.yarn.YarnRunner;
import dev.ladle.metastore.jobs.JobStore;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The workplace of one attempt or command. Close it when the work is done. */
public final class OpenWorkplace implements Workplace, AutoCloseable {
    private final Installation installation;
    private final WorkScope assignment;
    private final Settings settings;
    private final List<Path> jars;
    private final UserJarLoaders loaders;
    private final FileSystems files;

    /** The given jars come before the installation's. */
    public OpenWorkplace(Installation installation, WorkScope assignment, Settings settings, List<Path> jars) {
        this(installation, assignment, settings, joined(jars, installation.jars()), new UserJarLoaders());
    }

    private OpenWorkplace(
            Installation installation,
            WorkScope assignment,
            Settings settings,
            List<Path> jars,
            UserJarLoaders loaders) {
        this.installation = installation;
        this.assignment = assignment;
        this.settings = settings;
        this.jars = jars;
        this.loaders = loaders;
        this.files = installation.files(settings, assignment.scope());
        assignment.masker().concealIn(settings.asMap());
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public String user() {
        return assignment.scope().user();
    }

    @Override
    public Map<String, String> environment() {
        return installation.environment();
    }

    @Override
    public Path workingDirectory() {
        return assignment.workingDirectory();
    }

    @Override
    public List<Path> jars() {
        return jars;
    }

    @Override
    public ClassLoader classLoader() {
        return loaders.over(jars);
    }

    @Override
    public FileSystems files() {
        return files;
    }

    @Override
    public Kerberos kerberos() {
        return installation.cluster().kerberos();
    }

    @Override
    public TaskRunner tasks() {
        TaskEnvironment site = new TaskEnvironment(
                assignment.owner(),
                workingDirectory(),
                assignment.files(),
                jars,
                classLoader(),
                files::hadoop,
                monitor(),
                cancellation());
        return TaskRunnerFactory.onYarn(settings, installation.cluster(), assignment.scope())
                ? new YarnRunner(site)
                : new LocalRunner(site);
    }

    @Override
    public JobStore jobs() {
        JobStoreFactory.requireSame(installation.settings(), settings);
        return assignment.scope().rehearsal().map(installation.rehearsals()::of).orElse(installation.jobs());
    }

    @Override
    public Monitor monitor() {
        return assignment.monitor();
    }

    @Override
    public Cancellation cancellation() {
        return assignment.cancellation();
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
    public void conceal(String secret) {
        assignment.masker().conceal(secret);
    }

    @Override
    public void requireLive(String effect) {
        if (assignment
                .scope()
                .rehearsal()
                .filter(rehearsal -> !rehearsal.live())
                .isPresent()) {
            throw new LadleException("a rehearsal does not " + effect + ". Add --live to allow it");
        }
    }

    @Override
    public Workplace with(Map<String, String> moreSettings, List<Path> moreJars) {
        return new OpenWorkplace(
                installation, assignment, settings.with(moreSettings), joined(moreJars, jars), loaders);
    }

    @Override
    public void close() {
        loaders.close();
    }

    private static List<Path> joined(List<Path> first, List<Path> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}
