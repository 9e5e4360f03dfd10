package dev.ladle.basic.program;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.error.FailureMessages;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.RunScopedFileSystems;
import dev.ladle.engine.launch.ActionFile;
import dev.ladle.engine.launch.JobLauncher;
import dev.ladle.engine.task.TaskJob;
import dev.ladle.engine.yarn.ConfigurationRedaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Launches, watches and ends the program of one attempt at a {@link ProgramAction}. Its public methods tell the action
 * what it needs for the program's command line.
 */
public final class ProgramLauncher {
    private static final int HEAP_PERCENT = 65;

    /** Without {@code -D} the name must have a dot, because a password may hold an equals sign too. */
    private static final Pattern SETTING = Pattern.compile("(?s)(?:-D|(?=[\\w-]+\\.))([\\w.-]+)=(.*)");

    private final ActionContext context;
    private final LauncherSettings settings;
    private final JobLauncher jobs;
    private final List<Path> packedArchives = new ArrayList<>();

    ProgramLauncher(ActionContext context) {
        this.context = context;
        settings = LauncherSettings.of(context.workplace().settings());
        jobs = context.workplace().with(settings.jobSettings(), List.of()).launcher();
    }

    public ActionContext context() {
        return context;
    }

    /** The ids of the run and the action, under the names that Oozie gives a program. */
    public Map<String, String> ids() {
        return Map.of(ProgramConfiguration.JOB_ID, context.origin().runId(), ProgramConfiguration.ACTION_ID, jobName());
    }

    /** Whether the program runs on one of the cluster's nodes, and not on this machine. */
    public boolean inContainer() {
        return jobs.remote();
    }

    /** Whether the program can submit to YARN. If not, its site files make MapReduce run locally. */
    public boolean hasCluster() {
        return !jobs.childTags().isEmpty();
    }

    /** The tags that its applications must carry, with commas. Its site files set them for MapReduce and Tez. */
    public String childTags() {
        Optional<String> own = context.workplace().settings().text(ProgramConfiguration.MAPREDUCE_TAGS);
        return Stream.concat(own.stream(), jobs.childTags().stream()).collect(Collectors.joining(","));
    }

    /** The further tag by which a later process finds the program's main application, if it needs one. */
    public Optional<String> mainApplicationTag() {
        return jobs.mainApplicationTag();
    }

    /**
     * The names of the settings that hold a password, which a job must not show to the cluster's other users.
     *
     * @param words the options and arguments of a tool, which may give further settings as {@code NAME=VALUE}
     */
    public Set<String> secretNames(Map<String, String> settings, List<String> words) {
        List<Map.Entry<String, String>> all = new ArrayList<>(settings.entrySet());
        Stream.concat(javaOptions().stream(), words.stream())
                .map(SETTING::matcher)
                .filter(Matcher::matches)
                .forEach(setting -> all.add(Map.entry(setting.group(1), setting.group(2))));
        return ConfigurationRedaction.secretNames(all, context.workplace()::mask);
    }

    /** A text with what {@code ladle.remap} replaces. The parts of a {@link Program} are taken as they are given. */
    public String remapped(String text) {
        return context.workplace().files().remap().inText(text);
    }

    public List<String> remapped(List<String> words) {
        return words.stream().map(this::remapped).toList();
    }

    /** The heap that {@code <launcher>} or the container's size gives the program's JVM, such as {@code 1331m}. */
    public Optional<String> heapSize() {
        return javaOptions().stream()
                .filter(option -> option.startsWith("-Xmx"))
                .reduce((earlier, later) -> later)
                .map(option -> option.substring("-Xmx".length()))
                .or(() ->
                        inContainer() ? Optional.of(settings.memoryMb() * HEAP_PERCENT / 100 + "m") : Optional.empty());
    }

    /** The options that the program's JVM gets from {@code <launcher>}. */
    List<String> javaOptions() {
        List<String> options = new ArrayList<>();
        if (inContainer()) {
            // YARN kills a container that outgrows its memory, and the JVM would size its heap for the whole node.
            options.addAll(List.of("-XX:MaxRAM=" + settings.memoryMb() + "m", "-XX:MaxRAMPercentage=" + HEAP_PERCENT));
        }
        options.addAll(remapped(
                CommandWords.split(settings.javaOptions(), context.body().place())));
        return options;
    }

    /** The names of the jars in the program's directory, in the order of its class path. */
    public List<String> jars() {
        return jarNames().stream().distinct().toList();
    }

    /** The names of the other files there, from {@code <file>} and the library directories. */
    public List<String> files() {
        List<String> jars = jars();
        return context.workplace().actionFiles().stream()
                .filter(file -> !file.archive() && !jars.contains(file.name()))
                .map(ActionFile::name)
                .toList();
    }

    /** Each {@code <archive>} in its packed form, as {@code PATH#NAME}, for a job that the program submits. */
    public List<String> archives() {
        return context.workplace().actionFiles().stream()
                .filter(ActionFile::archive)
                .map(archive -> packed(archive) + "#" + archive.name())
                .toList();
    }

    /** A container cannot read this machine's disk, so an archive from there goes with the program. */
    private String packed(ActionFile archive) {
        if (!RunScopedFileSystems.isLocal(archive.source())) {
            return archive.source().toString();
        }
        String name =
                ".packed-" + packedArchives.size() + "-" + archive.source().getName();
        try {
            packedArchives.add(Files.createSymbolicLink(
                    context.workplace().workingDirectory().resolve(name),
                    RunScopedFileSystems.toLocal(archive.source())));
        } catch (IOException e) {
            throw new LadleException("cannot pass on " + archive.source() + ": " + FailureMessages.message(e), e);
        }
        return name;
    }

    Optional<byte[]> tokenFile() {
        return context.workplace().files().sandboxRoot().isPresent() ? Optional.empty() : jobs.tokenFile();
    }

    /** Runs {@code <prepare>} and then the program, without retries: a user's program may not be safe to repeat. */
    ActionResult run(ProgramAction action) {

        Program program = action.program(this);
        ProgramEnvironment environment = ProgramEnvironment.of(this, program, settings.variables());
        String input;
        try {
            input = ProgramTask.JSON.writeValueAsString(new ProgramTask.Input(program, environment, jarNames()));
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
        TaskJob job = new TaskJob(jobName(), ProgramTask.class, List.of(input), 1, false);
        return killingChildrenOnFailure(
                () -> result(action, jobs.launch(job, packedArchives, program.clusterUse(), context.prepare())));
    }

    Optional<ActionResult> attach(ProgramAction action) {
        return killingChildrenOnFailure(() -> jobs.attachToMainApplication(jobName())
                .map(ended -> action.result(ProgramResult.of(ended, jobs::children), context))
                .or(() -> jobs.attach(jobName()).map(json -> result(action, json))));
    }

    private ActionResult result(ProgramAction action, String json) {
        try {
            ProgramTask.Result ended = ProgramTask.JSON.readValue(json, ProgramTask.Result.class);
            return action.result(new ProgramResult(ended, Map.of(), jobs::children), context);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    /** As under Oozie, what a program that succeeded has left running on the cluster stays. */
    private <T> T killingChildrenOnFailure(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            jobs.killChildren();
            throw e;
        }
    }

    private String jobName() {
        return context.origin().runId() + "@" + context.origin().node();
    }

    private List<String> jarNames() {
        return context.workplace().jars().stream()
                .map(jar -> jar.getFileName().toString())
                .toList();
    }
}
