package dev.ladle.app.console.overview;

import dev.ladle.app.console.overview.OverviewView.Period;
import dev.ladle.app.console.page.RequestParameters;
import dev.ladle.app.console.summary.RunLineFactory;
import dev.ladle.engine.RunInspector;
import dev.ladle.metastore.jobs.CommitStore;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunSearch;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.InstanceSearch;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gathers the front page. */
public final class OverviewPage {

    private static final int MOST_TROUBLES = 20;
    private static final int MOST_INSTANCES = 50;
    private static final int MOST_LIVE = 12;
    private static final int MOST_SUCCEEDED = 8;

    private final RunInspector inspector;
    private final RunLineFactory summaries;
    private final CommitStore commits;
    private final Clock clock;

    public OverviewPage(RunInspector inspector, RunLineFactory summaries, CommitStore commits, Clock clock) {
        this.inspector = inspector;
        this.summaries = summaries;
        this.commits = commits;
        this.clock = clock;
    }

    public OverviewView view(RequestParameters query) {
        Period period = query.choice("period", Period.class).orElse(Period.WEEK);
        Instant since = clock.instant().minus(period.length());
        RunSearch runs = inspector.runs();
        List<FailureSummary> troubles = Stream.concat(
                        runs.failedWorkflows(since, MOST_TROUBLES + 1).stream().map(this::ofWorkflow),
                        inspector.instances().failures(since).stream()
                                .limit(MOST_TROUBLES + 1)
                                .flatMap(failures -> ofCoordinator(failures, since).stream()))
                .sorted(Comparator.comparing(FailureSummary::when).reversed())
                .toList();
        List<Run> live = runs.liveWorkflows(MOST_LIVE + 1);
        return new OverviewView(
                period,
                troubles.stream().limit(MOST_TROUBLES).toList(),
                troubles.size() > MOST_TROUBLES,
                commits.unknown(),
                live.stream().limit(MOST_LIVE).map(summaries::of).toList(),
                live.size() > MOST_LIVE,
                runs.succeededWorkflows(MOST_SUCCEEDED),
                runs.any());
    }

    private FailureSummary ofWorkflow(Run run) {
        return new FailureSummary(run, run.ended().orElseThrow(), List.of(), 0, Optional.of(summaries.of(run)));
    }

    /** Empty if the instances were rerun, or the coordinator purged, since they were counted. */
    private Optional<FailureSummary> ofCoordinator(InstanceSearch.Failures failures, Instant since) {
        List<CoordinatorInstance> instances =
                inspector.instances().failed(failures.coordinatorId(), since, MOST_INSTANCES);
        return inspector
                .runs()
                .find(failures.coordinatorId())
                .filter(coordinator -> !instances.isEmpty())
                .map(coordinator -> new FailureSummary(
                        coordinator,
                        failures.latest(),
                        instances,
                        failures.count(),
                        instances
                                .get(0)
                                .workflowId()
                                .flatMap(inspector.runs()::find)
                                .map(summaries::of)));
    }
}
