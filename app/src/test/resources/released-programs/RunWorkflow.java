import dev.ladle.engine.Ladle;
import dev.ladle.engine.run.RunReport;
import java.nio.file.Path;
import java.util.Map;

/**
 * Runs an application inside this JVM. In the folder of this project's pom.xml:
 *
 * <pre>
 * mvn -q compile dependency:copy-dependencies
 * java -cp 'target/classes:target/dependency/*' RunWorkflow target/home ../workflows/quickstart
 * </pre>
 */
public final class RunWorkflow {
    public static void main(String[] arguments) {
        try (Ladle ladle = Ladle.open(Path.of(arguments[0]))) {
            RunReport report = ladle.run(Path.of(arguments[1]), Map.of());
            report.steps()
                    .forEach(step -> step.rows().ifPresent(rows -> System.out.println(step.name() + ": " + rows)));
            System.out.println(report.status());
        }
    }
}
