package dev.ladle.engine.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.web.URLConnectionFactory;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.client.AuthenticationException;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptReport;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.LogAggregationStatus;
import org.apache.hadoop.yarn.logaggregation.ContainerLogsRequest;
import org.apache.hadoop.yarn.logaggregation.filecontroller.LogAggregationFileControllerFactory;
import org.apache.hadoop.yarn.webapp.util.WebAppUtils;

/**
 * Reads the end of what an ended application's master printed. Spark's driver runs there in cluster mode, and a Python
 * error is recorded nowhere else.
 */
record YarnMasterOutput(YarnClusterClient cluster, ApplicationReport application) {
    private static final String FILE = "stdout";
    private static final int MOST_BYTES = 1 << 16;
    private static final Duration POLL = Duration.ofMillis(500);
    private static final Set<LogAggregationStatus> UNFINISHED = Set.of(
            LogAggregationStatus.NOT_START, LogAggregationStatus.RUNNING, LogAggregationStatus.RUNNING_WITH_FAILURE);

    List<String> lastLines() throws IOException {
        byte[] tail = YarnClusterClient.callWithin(cluster.timeout(), () -> {
            LogAggregationStatus status =
                    Objects.requireNonNullElse(application.getLogAggregationStatus(), LogAggregationStatus.DISABLED);
            return status == LogAggregationStatus.DISABLED ? fromNode() : fromAggregatedLogs();
        });
        return printedLines(new String(tail, UTF_8), tail.length >= MOST_BYTES);
    }

    /**
     * Leaves out the header and footer that YARN puts around a log.
     *
     * @param cut whether the first line may have lost its start. The rest of a password there would not be masked
     */
    private static List<String> printedLines(String log, boolean cut) {
        return log.replaceFirst("(?s)\\A.*?\\bLogContents:\\R", "")
                .lines()
                .skip(cut ? 1 : 0)
                .takeWhile(line -> !line.startsWith("End of LogType:" + FILE))
                .filter(line -> !line.isBlank())
                .toList();
    }

    /** Only the resource manager's web service still knows the node of a master that failed before it registered. */
    private byte[] fromNode() throws Exception {
        byte[] described = WebAppUtils.execOnActiveRM(
                hadoop(),
                (address, id) -> get(URI.create(address + "/ws/v1/cluster/apps/" + id), ""),
                application.getApplicationId());
        URI logs = URI.create(new ObjectMapper()
                .readTree(described)
                .at("/app/amContainerLogs")
                .asText());
        return get(logs.resolve("/ws/v1/node/containerlogs/" + container() + "/" + FILE), "&size=-" + MOST_BYTES);
    }

    /** A node moves an application's logs to the cluster's file system a few seconds after its end. */
    private byte[] fromAggregatedLogs() throws Exception {
        ApplicationId id = application.getApplicationId();
        ContainerLogsRequest request = new ContainerLogsRequest();
        request.setAppId(id);
        request.setAppOwner(application.getUser());
        request.setAppFinished(true);
        request.setContainerId(container());
        request.setLogTypes(Set.of(FILE));
        request.setBytes(-MOST_BYTES);
        while (cluster.report(id)
                .map(ApplicationReport::getLogAggregationStatus)
                .filter(UNFINISHED::contains)
                .isPresent()) {
            Thread.sleep(POLL.toMillis());
        }
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        new LogAggregationFileControllerFactory(hadoop())
                .getFileControllerForRead(id, application.getUser())
                .readAggregatedLogs(request, log);
        return log.toByteArray();
    }

    private String container() throws Exception {
        ApplicationAttemptReport attempt =
                cluster.yarn().getApplicationAttemptReport(application.getCurrentApplicationAttemptId());
        if (attempt.getAMContainerId() == null) {
            throw new IOException("its master never started");
        }
        return attempt.getAMContainerId().toString();
    }

    /** Hadoop's factory applies {@code ssl-client.xml}, and logs in with Kerberos where the server asks for it. */
    private byte[] get(URI page, String moreParameters) throws IOException, AuthenticationException {
        String user = URLEncoder.encode(UserGroupInformation.getCurrentUser().getShortUserName(), UTF_8);
        URLConnectionFactory connections = URLConnectionFactory.newDefaultURLConnectionFactory(hadoop());
        try (InputStream in = connections
                .openConnection(
                        URI.create(page + "?user.name=" + user + moreParameters).toURL(),
                        UserGroupInformation.isSecurityEnabled())
                .getInputStream()) {
            return in.readNBytes(2 * MOST_BYTES);
        } finally {
            connections.destroy();
        }
    }

    private Configuration hadoop() {
        return cluster.yarn().getConfig();
    }
}
