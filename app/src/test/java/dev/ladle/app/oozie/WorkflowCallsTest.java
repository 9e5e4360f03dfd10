package dev.ladle.app.oozie;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.ladle.engine.Engine;
import dev.ladle.engine.application.Request;
import dev.ladle.metastore.access.TokenRole;
import dev.ladle.metastore.runs.RunFilter;
import dev.ladle.metastore.runs.RunStatus;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.oozie.client.OozieClient;
import org.apache.oozie.client.OozieClient.SYSTEM_MODE;
import org.apache.oozie.client.WorkflowAction;
import org.apache.oozie.client.WorkflowJob;
import org.junit.jupiter.api.Test;

class WorkflowCallsTest extends WithClient {
    private Path twoSteps() {
        return apps.workflow("two", Probe.action("first", "a", "second") + Probe.action("second", "b", "end"));
    }

    @Test
    void aSubmittedWorkflowWaitsForItsStartAlsoThroughARestart() throws Exception {
        String id = oozie.submit(Apps.properties(twoSteps(), "colour", "<green & blue>"));
        server.close();
        start();
        assertThat(oozie.getJobInfo(id).getStatus()).isEqualTo(WorkflowJob.Status.PREP);
        assertThat(oozie.getJobInfo(id).getStartTime()).isNull();
        assertThat(probe.ran).isEmpty();

        oozie.start(id);
        await(id, "SUCCEEDED");
        oozie.pollJob(id, 1, 1, false);

        WorkflowJob job = oozie.getJobInfo(id);
        assertThat(job)
                .returns("two", WorkflowJob::getAppName)
                .returns("etl", WorkflowJob::getUser)
                .returns(twoSteps().toString(), WorkflowJob::getAppPath);
        assertThat(List.of(job.getCreatedTime(), job.getStartTime(), job.getEndTime()))
                .isSorted();
        assertThat(job.getConf()).contains("<name>colour</name>", "<value>&lt;green &amp; blue&gt;</value>");
        assertThat(job.getActions())
                .extracting(WorkflowAction::getName, WorkflowAction::getType, WorkflowAction::getTransition)
                .containsExactly(
                        tuple(":start:", ":START:", "first"),
                        tuple("first", "probe", "second"),
                        tuple("second", "probe", "end"),
                        tuple("end", ":END:", null));
        assertThat(oozie.getJobInfo(id, 2, 1).getActions())
                .extracting(WorkflowAction::getId)
                .containsExactly(id + "@first");
        assertThat(oozie.getWorkflowActionInfo(id + "@second").getData()).isEqualTo("text=b\n");
        assertThat(oozie.getJobDefinition(id))
                .isEqualTo(Files.readString(twoSteps().resolve("workflow.xml")));
        assertRefused(() -> oozie.start(id), "E0307", "does not wait to be started");
    }

    @Test
    void suspendsResumesAndKills() throws Exception {
        probe.hold("a");
        probe.hold("b");
        String id = oozie.run(Apps.properties(twoSteps()));
        probe.awaitStart("a");
        assertThat(server.services().background().rows(id, "first")).hasValue(7);

        oozie.suspend(id);
        probe.release("a");
        await(id + "@first", "OK");
        assertThat(oozie.getStatus(id)).isEqualTo("SUSPENDED");
        assertThat(probe.ran).containsExactly("a");

        oozie.resume(id);
        probe.awaitStart("b");
        assertThat(server.services().background().rows(id, "first")).isEmpty();
        assertRefused(() -> oozie.kill(id + "@second"), "E0303", "takes a job's id");
        oozie.kill(id);
        assertThat(oozie.getStatus(id)).isEqualTo("KILLED");
        assertRefused(() -> oozie.kill(id), "E0307", "has already ended");
        assertThat(printed(out -> oozie.getJobAuditLog(id, out)).lines().map(line -> line.split(" ", 2)[1]))
                .containsExactly("admin run " + id, "admin suspend " + id, "admin resume " + id, "admin kill " + id);

        String unstarted = oozie.submit(Apps.properties(twoSteps()));
        oozie.kill(unstarted);
        await(unstarted, "KILLED");
        assertThat(probe.ran).containsExactly("a", "b");
    }

    @Test
    void rerunsWhatFailedWhatIsNotSkippedOrEverything() throws Exception {
        probe.failing.add("b");
        String id = oozie.run(Apps.properties(twoSteps()));
        await(id, "KILLED");
        assertThat(oozie.getWorkflowActionInfo(id + "@second"))
                .returns(WorkflowAction.Status.ERROR, WorkflowAction::getStatus)
                .returns("b broke", WorkflowAction::getErrorMessage);
        assertThat(oozie.getJobLog(id))
                .containsSubsequence("first, attempt 1: OK", "doing a", "doing b", "ERROR b broke");
        assertThat(printed(out -> oozie.getJobErrorLog(id, out)))
                .contains("ERROR b broke")
                .doesNotContain("doing", "first");
        assertThat(printed(out -> oozie.getJobLog(id, null, null, "text=doing;limit=1;recent=1h", out)))
                .contains("doing a")
                .doesNotContain("doing b");

        probe.failing.clear();
        assertThat(rerun(id, Apps.properties(twoSteps(), "oozie.wf.rerun.failnodes", "true", "user.name", "other")))
                .containsExactly("b");
        assertThat(rerun(id, Apps.of("oozie.wf.rerun.skip.nodes", "second"))).containsExactly("a");
        assertThat(rerun(id, Apps.of())).containsExactly("a", "b");

        assertThat(oozie.getJobInfo(id).getRun()).isEqualTo(3);
        assertThat(oozie.getJobInfo(id).getConf()).doesNotContain("other");
        assertThat(oozie.getWorkflowActionRetriesInfo(id + "@second"))
                .extracting(retry -> retry.get("attempt"))
                .containsExactly("1", "2", "3");
        assertRefused(
                () -> oozie.reRun(id, Apps.properties(apps.workflow("another", Probe.action("first", "c", "end")))),
                "E0303",
                "a rerun reads the workflow from");
    }

    @Test
    void aRerunWithTheShownPropertiesKeepsThePasswords() throws Exception {
        Path app = apps.workflow("login", Probe.action("first", "${db_password} ${url}", "end"));
        String id =
                oozie.run(Apps.properties(app, "db_password", "open-sesame", "url", "jdbc:x://a?password=hidden-1"));
        await(id, "SUCCEEDED");
        Properties shown = Apps.shown(oozie.getJobInfo(id).getConf());
        assertThat(shown).containsEntry("db_password", "****");

        assertThat(rerun(id, shown)).containsExactly("open-sesame jdbc:x://a?password=hidden-1");
        assertRefused(() -> oozie.reRun(id, Apps.of("url", "jdbc:x://b?password=****")), "E0303", "url was changed");
        assertThat(rerun(id, Apps.of("db_password", "another-word")))
                .containsExactly("another-word jdbc:x://a?password=hidden-1");
    }

    @Test
    void aSubWorkflowDoesNotShowThePasswordOfItsCaller() throws Exception {
        Path parent = apps.workflow(
                "parent",
                Probe.action("first", "--password ${opener}", "second")
                        + Apps.action(
                                "second",
                                "<sub-workflow><app-path>" + twoSteps()
                                        + "</app-path><propagate-configuration/></sub-workflow>",
                                "end"));
        String id = oozie.run(Apps.properties(parent, "opener", "open-sesame"));
        await(id, "SUCCEEDED");

        String child = oozie.getWorkflowActionInfo(id + "@second").getExternalId();

        assertThat(Apps.shown(oozie.getJobInfo(child).getConf())).containsEntry("opener", "****");
    }

    @Test
    void aRerunThatCannotBeHandedToTheServerChangesNothing() throws Exception {
        String id = oozie.run(Apps.properties(twoSteps()));
        await(id, "SUCCEEDED");
        server.ladle().metastore().update(session -> session.execute("ALTER TABLE served_run ADD CHECK (run_id = '')"));

        assertRefused(() -> oozie.reRun(id, Apps.of()), "E0002", "cannot use the metastore");

        assertThat(oozie.getStatus(id)).isEqualTo("SUCCEEDED");
    }

    @Test
    void stoppingTheServerLeavesWorkflowsAndTheirChildrenToTheNext() throws Exception {
        probe.hold("b");
        Path parent = apps.workflow(
                "parent",
                Apps.action("first", "<sub-workflow><app-path>" + twoSteps() + "</app-path></sub-workflow>", "end"));
        String id = oozie.run(Apps.properties(parent));
        probe.awaitStart("b");

        server.ladle().stop();
        assertThat(server.ladle().api().runs(RunFilter.newest(9)))
                .hasSize(2)
                .allMatch(run -> run.status() == RunStatus.RUNNING && run.abandoned() && !run.killRequested());
        server.close();
        probe.release("b");
        start();

        await(id, "SUCCEEDED");
        assertThat(probe.ran).containsExactly("a", "b", "b");
        assertThat(server.ladle().api().runs(RunFilter.newest(9))).hasSize(2).allMatch(run -> run.reruns() == 0);
    }

    @Test
    void takesOverOnlyWhatWasHandedToAServer() throws Exception {
        Engine ladle = server.ladle();
        String handed = ladle.api().submit(Request.of(twoSteps(), Map.of())).id();
        await(handed, "SUCCEEDED");
        // As a process leaves it that dies in 'ladle rerun'.
        ladle.metastore().update(session -> {
            ladle.runStore().reopen(handed);
            ladle.runStore().release(handed);
        });

        await(ladle.api().submit(Request.of(twoSteps(), Map.of())).id(), "SUCCEEDED");

        assertThat(ladle.runStore().get(handed).abandoned()).isTrue();
        oozie.resume(handed);
        await(handed, "SUCCEEDED");
    }

    @Test
    void checksWithoutStoringAnything() throws Exception {
        Path file = twoSteps().resolve("workflow.xml");
        Path broken = apps.write(
                "broken.xml",
                "<workflow-app xmlns='uri:oozie:workflow:0.5' name='x'>\n<end name='end'/></workflow-app>");
        String readOnly = server.services().tokens().create("viewer", TokenRole.READER);
        OozieClient reader = client(readOnly);

        assertThat(oozie.dryrun(Apps.properties(twoSteps()))).isEqualTo("OK");
        assertThat(reader.validateXML(file.toString())).isEqualTo("Valid workflow-app");
        assertRefused(() -> reader.validateXML(broken.toString()), "E0701", "broken.xml:2");
        assertThat(validateByName(file, server.adminToken()).body()).contains("Valid workflow-app");
        assertThat(validateByName(file, readOnly).statusCode()).isEqualTo(403);
        assertRefused(() -> reader.dryrun(Apps.properties(twoSteps())), "E0508", "read-only");
        assertRefused(
                () -> oozie.dryrun(Apps.properties(apps.workflow("loop", Probe.action("first", "a", "first")))),
                "E0701",
                "workflow.xml:");
        assertRefused(() -> oozie.run(Apps.of("a", "b")), "E0307", "name no application");
        assertThat(oozie.getJobsInfo("")).isEmpty();
    }

    @Test
    void errorsReachTheClientAsOneLineOfText() {
        assertRefused(() -> oozie.getJobInfo("0000009-200101000000000-ladle-W"), "E0604", "there is no job 0000009");
        assertRefused(
                () -> oozie.getJobsInfo("größe\r\nSet-Cookie: a=1"),
                "E0420",
                "'gr\\u00f6\\u00dfe  Set-Cookie: a=1' is not NAME=VALUE");
        assertRefused(() -> oozie.getQueueDump(), "E0301", "does not serve GET /oozie/v2/admin/queue-dump");
        assertRefused(() -> client("wrong").getJobsInfo(""), "E0508", "log in with a token");
    }

    @Test
    void safeModeRefusesChangesAndStillAnswers() throws Exception {
        String id = oozie.submit(Apps.properties(twoSteps()));
        oozie.setSystemMode(SYSTEM_MODE.SAFEMODE);

        assertThat(oozie.getSystemMode()).isEqualTo(SYSTEM_MODE.SAFEMODE);
        assertRefused(() -> oozie.start(id), "E0002", "safe mode");
        assertRefused(() -> oozie.run(Apps.properties(twoSteps())), "E0002", "safe mode");
        assertThat(oozie.getStatus(id)).isEqualTo("PREP");
        assertThat(oozie.getServerBuildVersion()).contains("Ladle");

        oozie.setSystemMode(SYSTEM_MODE.NORMAL);
        oozie.start(id);
        await(id, "SUCCEEDED");
    }

    private List<String> rerun(String id, Properties properties) throws Exception {
        probe.ran.clear();
        oozie.reRun(id, properties);
        await(id, "SUCCEEDED");
        return List.copyOf(probe.ran);
    }

    /** As the client asks about a file on a cluster: by its URI, with no body. */
    private HttpResponse<String> validateByName(Path file, String token) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(
                        server.address().resolve("/oozie/v2/validate?file=" + file.toUri()))
                .header("Authorization", "Bearer " + token)
                .POST(HttpRequest.BodyPublishers.noBody())
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    }
}
