package dev.ladle.engine.yarn;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.launch.ChildApplication;
import dev.ladle.engine.task.Monitor;
import dev.ladle.engine.task.TaskRunnerEnvironment;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;

/** Finds the applications that one attempt's program has submitted, and names each of them once in the log. */
final class YarnChildApplications {
    private final TaskRunnerEnvironment environment;
    private final Monitor monitor;
    private final YarnApplicationTags tags;
    private final Set<ApplicationId> announced = new HashSet<>();

    YarnChildApplications(TaskRunnerEnvironment environment, YarnApplicationTags tags) {
        this.environment = environment;
        this.monitor = environment.monitor();
        this.tags = tags;
    }

    List<ApplicationReport> find(YarnClusterClient cluster) throws IOException {
        List<ApplicationReport> children = cluster.tagged(tags.current()).stream()
                .filter(report -> !report.getApplicationTags().contains(tags.launcher()))
                .toList();
        for (ApplicationReport child : children) {
            if (announced.add(child.getApplicationId())) {
                monitor.info("the program submitted " + child.getApplicationId() + " (" + child.getApplicationType()
                        + ", " + child.getName() + ") to queue " + child.getQueue());
            }
        }
        return children;
    }

    /** The program's own outcome stands, even if the cluster does not answer. */
    List<ChildApplication> list() {
        try (YarnClusterClient cluster = YarnClusterClient.connect(environment)) {
            return find(cluster).stream().map(child -> describe(child, cluster)).toList();
        } catch (IOException | LadleException e) {
            monitor.warn("cannot look for the program's applications: " + e.getMessage());
            return List.of();
        }
    }

    void kill() {
        try (YarnClusterClient cluster = YarnClusterClient.connect(environment)) {
            List<ApplicationId> running = find(cluster).stream()
                    .filter(child -> !YarnClusterClient.ended(child))
                    .map(ApplicationReport::getApplicationId)
                    .toList();
            running.forEach(child -> monitor.info("killing " + child));
            cluster.killAll(running);
        } catch (IOException | LadleException e) {
            monitor.warn("the program's applications may still be running; `yarn application -list -appTags "
                    + tags.current() + "` shows them: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private ChildApplication describe(ApplicationReport child, YarnClusterClient cluster) {
        FinalApplicationStatus status = child.getFinalApplicationStatus();
        Optional<String> failure = switch (status) {
            case FAILED -> Optional.of("failed: " + YarnDiagnostics.of(child.getDiagnostics()));
            case KILLED -> Optional.of("was killed: " + YarnDiagnostics.of(child.getDiagnostics()));
            default -> Optional.empty();
        };
        boolean failedSpark = status == FinalApplicationStatus.FAILED
                && child.getApplicationType().equals("SPARK");
        return new ChildApplication(
                child.getApplicationId().toString(), failure, failedSpark ? driverOutput(child, cluster) : List.of());
    }

    private List<String> driverOutput(ApplicationReport child, YarnClusterClient cluster) {
        try {
            List<String> lines = new YarnMasterOutput(cluster, child).lastLines();
            if (!lines.isEmpty()) {
                monitor.detail("the output of the driver of " + child.getApplicationId() + " ends with:");
                lines.forEach(monitor::detail);
            }
            return lines;
        } catch (IOException e) {
            monitor.warn("cannot read the output of the driver of " + child.getApplicationId() + ": " + e.getMessage());
            return List.of();
        }
    }
}
