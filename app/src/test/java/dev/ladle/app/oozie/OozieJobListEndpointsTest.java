package dev.ladle.app.oozie;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.metastore.runs.PagedRunListing;
import dev.ladle.metastore.runs.ResultPage;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.oozie.client.CoordinatorJob;
import org.apache.oozie.client.WorkflowJob;
import org.junit.jupiter.api.Test;

class OozieJobListEndpointsTest extends WithClient {
    private String submit(String name, String user) throws Exception {
        return oozie.submit(
                Apps.properties(apps.workflow(name, Probe.action("first", name, "end")), "user.name", user));
    }

    @Test
    void filtersAndPagesNewestFirst() throws Exception {
        String first = submit("orders", "etl");
        String second = submit("orders-eu", "o'dd%");
        String third = submit("stock", "etl");
        oozie.start(first);
        await(first, "SUCCEEDED");

        assertThat(ids("")).containsExactly(third, second, first);
        assertThat(oozie.getJobsInfo("", 2, 1)).extracting(WorkflowJob::getId).containsExactly(second);
        assertThat(oozie.getJobsInfo("", 4, 1)).isEmpty();
        assertThat(ids("name=orders;name=stock")).containsExactly(third, first);
        assertThat(ids("user=etl;status=PREP")).containsExactly(third);
        assertThat(ids("user=o'dd%")).containsExactly(second);
        assertThat(ids("text=%")).containsExactly(second);
        assertThat(ids("text=der")).containsExactly(second, first);
        assertThat(ids("text=" + third)).containsExactly(third);
        assertThat(ids("id=" + second)).containsExactly(second);
        assertThat(ids("status=RUNNINGWITHERROR")).isEmpty();
        assertThat(ids("sortby=lastModifiedTime")).containsExactly(first, third, second);
        assertThat(ids("startcreatedtime=-1d;endcreatedtime=2099-01-01T00:00Z")).hasSize(3);
        assertThat(ids("endcreatedtime=-1d")).isEmpty();
        assertThat(ids("startcreatedtime=2099-01-01T00:00Z")).isEmpty();
        assertRefused(() -> ids("status=FINE"), "E0420", "the status FINE is none of");
        assertRefused(() -> ids("name=a\0b"), "E0303", "holds a NUL character");
        assertRefused(() -> ids("name!=orders"), "E0420", "only be compared with =");
    }

    @Test
    void aRangeOfCreationTimesIncludesBothEnds() throws Exception {
        List<Run> runs = new ArrayList<>();
        for (int n = 0; n < 5; n++) {
            runs.add(server.ladle().runStore().get(submit("orders", "etl")));
        }
        var criteria = new PagedRunListing.Criteria(
                RunKind.WORKFLOW,
                Set.of(),
                Set.of(),
                Set.of(),
                Set.of(),
                Optional.empty(),
                Optional.of(runs.get(1).created()),
                Optional.of(runs.get(3).created()),
                false);

        assertThat(new PagedRunListing(
                                server.ladle().metastore(), server.ladle().runStore())
                        .page(criteria, 1, 9))
                .isEqualTo(new ResultPage<>(List.of(runs.get(2), runs.get(1)), 3));
    }

    @Test
    void changesInBulkOnlyWhatAFilterNames() throws Exception {
        probe.hold("orders");
        String orders = submit("orders", "etl");
        String unstarted = submit("orders", "etl");
        String stock = submit("stock", "etl");
        oozie.start(orders);

        assertRefused(() -> oozie.killJobs("", "wf", 1, 50), "E0420", "give a filter");
        assertRefused(() -> oozie.killJobs("text=", "wf", 1, 50), "E0420", "text has no value");
        assertThat(oozie.suspendJobs("name=orders", "wf", 1, 50).get("total")).isEqualTo(1L);
        assertThat(ids("status=SUSPENDED")).containsExactly(orders);
        assertThat(oozie.resumeJobs("user=etl", "wf", 1, 50).get("total")).isEqualTo(1L);
        assertThat(oozie.killJobs("name=orders", "wf", 1, 50).get("total")).isEqualTo(2L);
        assertThat(ids("status=KILLED")).containsExactly(unstarted, orders);
        assertThat(oozie.getStatus(stock)).isEqualTo("PREP");
    }

    @Test
    void findsCoordinatorsByFrequency() throws Exception {
        Path app = apps.coordinator("daily", apps.workflow("load", Probe.action("first", "a", "end")), "");
        String daily = oozie.run(Apps.properties(app, "end", "2020-01-01T00:01Z"));
        Path file = app.resolve("coordinator.xml");
        Files.writeString(file, Files.readString(file).replace("${coord:days(1)}", "${every}"));
        String hourly = oozie.run(Apps.properties(app, "end", "2020-01-01T00:01Z", "every", "60"));
        String cron = oozie.run(Apps.properties(app, "end", "2020-01-01T00:01Z", "every", "0 0 * * *"));

        assertThat(oozie.getCoordJobsInfo("frequency=1;unit=days", 1, 9))
                .extracting(CoordinatorJob::getId)
                .containsExactly(daily);
        assertThat(oozie.getCoordJobsInfo("frequency=1;unit=hours", 1, 9))
                .extracting(CoordinatorJob::getId)
                .containsExactly(hourly);
        assertThat(oozie.getCoordJobsInfo("frequency=1", 1, 9)).isEmpty();
        assertThat(oozie.getCoordJobsInfo("", 1, 1))
                .singleElement()
                .returns(cron, CoordinatorJob::getId)
                .returns("0 0 * * *", CoordinatorJob::getFrequency)
                .returns(CoordinatorJob.Timeunit.CRON, CoordinatorJob::getTimeUnit);
    }

    private List<String> ids(String filter) throws Exception {
        return oozie.getJobsInfo(filter).stream().map(WorkflowJob::getId).toList();
    }
}
