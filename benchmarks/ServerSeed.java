import dev.ladle.engine.Engine;
import dev.ladle.engine.Ladle;
import dev.ladle.engine.application.Request;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.NodeAttemptStore;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.CoordinatorInstanceStatus;
import dev.ladle.metastore.schedules.CoordinatorInstanceStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Stores the coordinators and the history that {@code benchmarks/server} serves. */
public final class ServerSeed {
    /** One stored run in this many has failed. */
    private static final int FAILURE_RATE = 50;

    private static final int ROUNDS_PER_TRANSACTION = 20;

    private static final String WORKFLOW = """
            <workflow-app xmlns="uri:oozie:workflow:0.5" name="load-%d">
              <start to="mark"/>
              <action name="mark"><fs><touchz path="${out}/${due}"/></fs><ok to="end"/><error to="fail"/></action>
              <kill name="fail"><message>${wf:errorMessage(wf:lastErrorNode())}</message></kill>
              <end name="end"/>
            </workflow-app>
            """;
    private static final String COORDINATOR = """
            <coordinator-app xmlns="uri:oozie:coordinator:0.4" name="${name}" frequency="${every}" start="${start}"
                             end="2100-01-01T00:00Z" timezone="UTC">
              <action><workflow><app-path>workflow.xml</app-path><configuration>
                <property><name>due</name><value>${coord:epochTime(coord:nominalTime(), 'false')}</value></property>
              </configuration></workflow></action>
            </coordinator-app>
            """;

    private final Path directory;
    private final Engine ladle;
    private final Duration period;

    private record Coordinator(String id, Instant start) {}

    private ServerSeed(Path directory, Engine ladle, Duration period) {
        this.directory = directory;
        this.ladle = ladle;
        this.period = period;
    }

    public static void main(String[] arguments) throws IOException {
        Path directory = Path.of(arguments[0]);
        int count = Integer.parseInt(arguments[1]);
        try (Engine ladle = Engine.of(Ladle.open(directory.resolve("home")))) {
            new ServerSeed(directory, ladle, Duration.ofMinutes(Integer.parseInt(arguments[3])))
                    .store(count, Integer.parseInt(arguments[2]) / count);
        }
    }

    private void store(int count, int instances) throws IOException {
        Instant first = Instant.now().truncatedTo(ChronoUnit.MINUTES).minus(period.multipliedBy(instances + 2));
        List<Coordinator> coordinators = new ArrayList<>();
        for (int n = 0; n < count; n++) {
            coordinators.add(submit(n, first.plus(Duration.ofMinutes(n % period.toMinutes()))));
        }
        String original = ladle.api()
                .run(directory.resolve("apps/0/workflow.xml"), Map.of("out", "file://" + directory, "due", "0"))
                .id();
        String definition = ladle.runStore().definition(original);
        List<NodeAttempt> steps = new NodeAttemptStore(ladle.metastore()).of(original);
        for (int next = 1; next <= instances; next += ROUNDS_PER_TRANSACTION) {
            IntStream numbers = IntStream.rangeClosed(next, instances).limit(ROUNDS_PER_TRANSACTION);
            ladle.metastore()
                    .update(session -> numbers.forEach(number ->
                            coordinators.forEach(coordinator -> addCopy(coordinator, number, definition, steps))));
        }
    }

    /** Each coordinator has a workflow of its own. */
    private Coordinator submit(int n, Instant start) throws IOException {
        Path application = Files.createDirectories(directory.resolve("apps/" + n));
        Files.writeString(application.resolve("workflow.xml"), WORKFLOW.formatted(n));
        Path definition = Files.writeString(application.resolve("coordinator.xml"), COORDINATOR);
        Map<String, String> properties = Map.of(
                "name",
                "table-" + n,
                "every",
                Long.toString(period.toMinutes()),
                "start",
                start.toString().replace(":00Z", "Z"),
                "out",
                "file://" + directory.resolve("out/table-" + n));
        return new Coordinator(
                ladle.api().submit(Request.of(definition, properties)).id(), start);
    }

    /** Adds an instance whose workflow is a copy of a real run, which is quicker than running it. */
    private void addCopy(Coordinator coordinator, int number, String definition, List<NodeAttempt> steps) {
        RunStore runs = ladle.runStore();
        String id = runs.newId(RunKind.WORKFLOW);
        boolean failed = Math.floorMod(id.hashCode(), FAILURE_RATE) == 0;
        Optional<String> error = Optional.of("connection refused").filter(any -> failed);
        runs.create(id, RunKind.WORKFLOW, "load", "etl", Optional.of(coordinator.id()), definition);
        steps.forEach(step -> new NodeAttemptStore(ladle.metastore()).add(id, step));
        runs.end(id, failed ? RunStatus.KILLED : RunStatus.SUCCEEDED, error);
        Instant time = coordinator.start().plus(period.multipliedBy(number - 1));
        new CoordinatorInstanceStore(ladle.metastore(), coordinator.id())
                .add(CoordinatorInstance.first(number, time, time)
                        .running(id, time)
                        .endedAs(
                                failed ? CoordinatorInstanceStatus.FAILED : CoordinatorInstanceStatus.SUCCEEDED,
                                time,
                                error));
    }
}
