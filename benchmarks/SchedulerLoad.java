import dev.ladle.engine.Engine;
import dev.ladle.engine.Ladle;
import dev.ladle.engine.run.RunReport;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.SingleThreadMetastore;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.NodeAttemptStore;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.runs.RunStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** The body of {@code benchmarks/scheduler}. */
public final class SchedulerLoad {
    private static final int AT_ONCE = 8;
    private static final int BATCH = 500;
    private static final int REPEATS = 5;
    private static final String WORKFLOW = """
            <workflow-app xmlns="uri:oozie:workflow:0.5" name="load">
              <start to="a"/>
              <action name="a"><fs><mkdir path="${out}"/></fs><ok to="b"/><error to="fail"/></action>
              <action name="b"><fs><touchz path="${out}/done"/></fs><ok to="end"/><error to="fail"/></action>
              <kill name="fail"><message>${wf:errorMessage(wf:lastErrorNode())}</message></kill>
              <end name="end"/>
            </workflow-app>
            """;

    public static void main(String[] arguments) throws Exception {
        String launcher = arguments[0];
        Path scratch = Path.of(arguments[1]);
        int workflows = Integer.parseInt(arguments[2]);
        int history = Integer.parseInt(arguments[3]);
        Path home = scratch.resolve("home");

        long start = System.nanoTime();
        try (Ladle ladle = Ladle.open(home)) {
            String id = runWorkflows(ladle, scratch, workflows);
            double seconds = secondsSince(start);
            System.out.printf("%,d workflows: %.1f s, %,.0f a minute%n", workflows, seconds, workflows * 60 / seconds);
            copy(id, history - workflows, Engine.of(ladle).metastore());
        }
        System.out.printf(
                "%,d runs stored: %,d MB%n", history, Files.size(home.resolve("metastore/ladle.mv.db")) >> 20);
        time(REPEATS, home, launcher, "runs");
        time(REPEATS, home, launcher, "runs", "--status", "failed");
        time(REPEATS, home, launcher, "show", Integer.toString(history / 2));
        time(1, home, launcher, "purge", "--older-than", "0");
    }

    private static String runWorkflows(Ladle ladle, Path scratch, int count) throws Exception {
        Path app = Files.writeString(scratch.resolve("workflow.xml"), WORKFLOW);
        List<Callable<RunReport>> work = IntStream.range(0, count)
                .<Callable<RunReport>>mapToObj(
                        n -> () -> ladle.run(app, Map.of("out", "file://" + scratch + "/out/" + n)))
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
        List<Future<RunReport>> reports = threads.invokeAll(work);
        threads.shutdown();
        for (int n = 0; n < count; n++) {
            if (!reports.get(n).get().succeeded() || !Files.exists(scratch.resolve("out/" + n + "/done"))) {
                throw new IllegalStateException(
                        "did not do its work: " + reports.get(n).get());
            }
        }
        return reports.get(0).get().id();
    }

    /** Stores copies of a real run, which is quicker than running them all. */
    private static void copy(String original, int count, SingleThreadMetastore metastore) {
        RunStore runs = new RunStore(metastore, Clock.systemUTC(), ProcessId.current());
        NodeAttemptStore attempts = new NodeAttemptStore(metastore);
        String definition = runs.definition(original);
        List<NodeAttempt> steps = attempts.of(original);
        for (int done = 0; done < count; done += BATCH) {
            int size = Math.min(BATCH, count - done);
            metastore.update(session -> IntStream.range(0, size).forEach(n -> {
                String id = runs.newId(RunKind.WORKFLOW);
                runs.create(id, RunKind.WORKFLOW, "load", "etl", Optional.empty(), definition);
                steps.forEach(step -> attempts.add(id, step));
                runs.end(id, RunStatus.SUCCEEDED, Optional.empty());
            }));
        }
    }

    private static void time(int repeats, Path home, String... command) throws Exception {
        List<Double> times = new ArrayList<>();
        for (int n = 0; n < repeats; n++) {
            ProcessBuilder process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD);
            process.environment().put("LADLE_HOME", home.toString());
            long start = System.nanoTime();
            if (process.start().waitFor() != 0) {
                throw new IllegalStateException("failed: " + Arrays.toString(command));
            }
            times.add(secondsSince(start));
        }
        times.sort(null);
        System.out.printf(
                "ladle %s: %.2f s%n",
                String.join(" ", List.of(command).subList(1, command.length)), times.get(repeats / 2));
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }
}
