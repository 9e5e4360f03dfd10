import dev.ladle.engine.Engine;
import dev.ladle.engine.Ladle;
import dev.ladle.engine.run.RunReport;
import dev.ladle.engine.schedule.EffectiveSchedule;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunFilter;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.CoordinatorInstanceStatus;
import dev.ladle.metastore.schedules.CoordinatorInstanceStore;
import dev.ladle.schema.time.NominalTimeSchedule;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Runs a server on the store that {@code ServerSeed} made, and times it. */
public final class ServerLoad {
    private static final Duration START_UP = Duration.ofSeconds(30);
    private static final Duration LAST_WAIT = Duration.ofSeconds(15);
    private static final Duration BETWEEN_REQUESTS = Duration.ofMillis(100);

    private final Path scratch;
    private final Path home;
    private final Instant from;
    private final Instant last;
    private final List<Coordinator> coordinators = new ArrayList<>();
    private String someWorkflow = "";

    /** With the number of the last instance that the server finds, and the nominal times that it has to run. */
    private record Coordinator(Run run, int lastNumber, List<Instant> due) {}

    private ServerLoad(Path scratch, int minutes) {
        this.scratch = scratch;
        this.home = scratch.resolve("home");
        this.from = Instant.now().plus(START_UP).truncatedTo(ChronoUnit.MINUTES).plus(Duration.ofMinutes(1));
        this.last = from.plus(Duration.ofMinutes(minutes - 1));
    }

    public static void main(String[] arguments) throws Exception {
        ServerLoad load = new ServerLoad(Path.of(arguments[1]), Integer.parseInt(arguments[3]));
        System.out.println("the first instances are due at " + load.from);
        load.skipToFirstMinute();
        load.serve(arguments[0]);
        load.reportLateness(Path.of(arguments[2]));
        System.out.printf(
                "load average %.1f on %d processors%n",
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage(),
                Runtime.getRuntime().availableProcessors());
    }

    /** A coordinator goes on from its last instance, so a skipped one leaves it nothing to catch up on. */
    private void skipToFirstMinute() {
        try (Engine ladle = Engine.of(Ladle.open(home))) {
            List<Run> running =
                    ladle.api().runs(new RunFilter(Optional.of(RunStatus.RUNNING), Optional.empty(), 100_000));
            ladle.metastore()
                    .update(session -> running.forEach(run -> {
                        NominalTimeSchedule schedule = EffectiveSchedule.of(run, ladle.runStore(), ladle.installation())
                                .model()
                                .schedule();
                        CoordinatorInstanceStore instances = new CoordinatorInstanceStore(ladle.metastore(), run.id());
                        CoordinatorInstance stored = instances.last().orElseThrow();
                        List<Instant> times = Stream.iterate(
                                        stored.nominalTime(),
                                        time -> !time.isAfter(last),
                                        time -> schedule.after(time).orElseThrow())
                                .toList();
                        List<Instant> due = times.stream()
                                .filter(time -> !time.isBefore(from))
                                .toList();
                        instances.add(CoordinatorInstance.first(
                                        stored.number() + 1, times.get(times.size() - due.size() - 1), from)
                                .endedAs(CoordinatorInstanceStatus.SKIPPED, from, Optional.empty()));
                        coordinators.add(new Coordinator(run, stored.number() + 1, due));
                        someWorkflow = stored.workflowId().orElseThrow();
                    }));
        }
    }

    private void serve(String launcher) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(launcher, "server", "--port", "0")
                .redirectError(scratch.resolve("server.log").toFile());
        builder.environment().put("LADLE_HOME", home.toString());
        long start = System.nanoTime();
        Process server = builder.start();
        try (BufferedReader out = server.inputReader()) {
            String line = out.readLine();
            if (line == null) {
                throw new IllegalStateException(
                        "the server did not start: " + Files.readString(scratch.resolve("server.log")));
            }
            System.out.printf("start-up: %.1f s%n", millisSince(start) / 1000);
            timePages(line.replace("Listening on ", ""));
            System.out.printf(
                    "the server's CPU time: %d s%n",
                    server.info().totalCpuDuration().orElseThrow().toSeconds());
        } finally {
            long stop = System.nanoTime();
            server.destroy();
            server.waitFor();
            System.out.printf("stop: %.1f s%n", millisSince(stop) / 1000);
        }
    }

    /** Asks for one page after another, from the server's first moment on and also while instances start. */
    private void timePages(String address) throws Exception {
        String token = Files.readString(home.resolve("admin-token")).strip();
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        // This client's own first request is slow.
        time(client, address + "/health", token);
        Map<String, List<Double>> times = new LinkedHashMap<>();
        while (Instant.now().isBefore(last.plus(LAST_WAIT))) {
            for (String page : pages()) {
                times.computeIfAbsent(page.replaceAll("\\d+-\\d+-ladle-", "ID-"), any -> new ArrayList<>())
                        .add(time(client, address + page, token));
                Thread.sleep(BETWEEN_REQUESTS.toMillis());
            }
        }
        times.forEach((page, all) -> System.out.printf(
                "%-50s first %,5.0f ms, then %s%n", page, all.get(0), summary(all.subList(1, all.size()))));
    }

    private List<String> pages() {
        String coordinator = coordinators.get(0).run().id();
        return List.of(
                "/",
                "/runs",
                "/schedules",
                "/runs/" + coordinator,
                "/runs/" + someWorkflow,
                "/metrics",
                "/oozie/v2/jobs",
                "/oozie/v2/jobs?filter=status%3DKILLED",
                "/oozie/v2/jobs?filter=user%3Detl&offset=50000",
                "/oozie/v2/jobs?jobtype=coord",
                "/oozie/v2/job/" + coordinator,
                "/oozie/v2/job/" + someWorkflow);
    }

    private static double time(HttpClient client, String url, String token) throws Exception {
        long start = System.nanoTime();
        HttpResponse<String> reply = client.send(
                HttpRequest.newBuilder(URI.create(url))
                        .header("Authorization", "Bearer " + token)
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() != 200) {
            throw new IllegalStateException(url + " answered " + reply.statusCode() + ": " + reply.body());
        }
        return millisSince(start);
    }

    /** The times at which each workflow was stored and began its action, and of the file that the action made. */
    private void reportLateness(Path out) throws IOException {
        Map<String, List<Double>> late = new TreeMap<>();
        try (Engine ladle = Engine.of(Ladle.open(home))) {
            for (Coordinator coordinator : coordinators) {
                CoordinatorInstanceStore instances = new CoordinatorInstanceStore(
                        ladle.metastore(), coordinator.run().id());
                List<CoordinatorInstance> ran = instances.current(coordinator.lastNumber() + 1, Integer.MAX_VALUE);
                if (!ran.stream().map(CoordinatorInstance::nominalTime).toList().equals(coordinator.due())
                        || !ran.stream()
                                .allMatch(instance -> instance.status() == CoordinatorInstanceStatus.SUCCEEDED)) {
                    throw new IllegalStateException("due at " + coordinator.due() + ", but the server left " + ran);
                }
                for (CoordinatorInstance instance : ran) {
                    Instant due = instance.nominalTime();
                    RunReport workflow = ladle.api().show(instance.workflowId().orElseThrow());
                    Path made = out.resolve(coordinator.run().name()).resolve(Long.toString(due.getEpochSecond()));
                    String minute = "minute " + (Duration.between(from, due).toMinutes() + 1) + ": from due to ";
                    Map.of(
                                    "1. instance started", workflow.run().started(),
                                    "2. first action begun",
                                            workflow.steps().get(1).started().orElseThrow(),
                                    "3. first action done",
                                            Files.getLastModifiedTime(made).toInstant())
                            .forEach((what, time) -> late.computeIfAbsent(minute + what, any -> new ArrayList<>())
                                    .add((double) Duration.between(due, time).toMillis()));
                }
            }
        }
        late.forEach((what, all) -> System.out.printf("%-71s %s%n", what, summary(all)));
    }

    private static String summary(List<Double> millis) {
        List<Double> sorted = millis.stream().sorted().toList();
        return "median %,5.0f ms, 95%% %,5.0f ms, most %,5.0f ms (%d)"
                .formatted(
                        sorted.get(sorted.size() / 2),
                        sorted.get(sorted.size() * 95 / 100),
                        sorted.get(sorted.size() - 1),
                        sorted.size());
    }

    private static double millisSince(long start) {
        return (System.nanoTime() - start) / 1e6;
    }
}
