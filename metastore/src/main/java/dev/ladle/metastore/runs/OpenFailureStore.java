package dev.ladle.metastore.runs;

import static dev.ladle.metastore.runs.JdbcColumnAccessors.time;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.utc;

import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.SqlStatements.RowMapper;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds and acknowledges the failures that still wait for an operator. A workflow that another run started counts as a
 * failure of that run. Each query names one status, so that H2 follows the index on status and end.
 */
public record OpenFailureStore(Metastore metastore) {

    /** Across all runs, the latest first. */
    public List<OpenFailure> latest(boolean killedOnRequest, Instant since, int most) {
        String ofWorkflows = "SELECT id, 1, ended AS earliest, ended AS latest FROM run WHERE "
                + workflows(killedOnRequest) + " AND ended >= ? ORDER BY status, ended DESC LIMIT ?";
        String ofInstances =
                "SELECT run_id, COUNT(*), MIN(ended) AS earliest, MAX(ended) AS latest FROM instance WHERE "
                        + instances(killedOnRequest) + " AND ended >= ? GROUP BY run_id";
        RowMapper<OpenFailure> mapper = row -> new OpenFailure(
                row.getString(1),
                killedOnRequest,
                row.getInt(2),
                time(row, "earliest").orElseThrow(),
                time(row, "latest").orElseThrow());
        Map<String, OpenFailure> byRun = statuses(killedOnRequest)
                .flatMap(status -> Stream.concat(
                        metastore.rows(mapper, ofWorkflows, status, utc(since), most).stream(),
                        metastore.rows(mapper, ofInstances, status, utc(since)).stream()))
                .collect(Collectors.toMap(OpenFailure::runId, failure -> failure, OpenFailure::plus));
        return byRun.values().stream()
                .sorted(Comparator.comparing(OpenFailure::latest).reversed().thenComparing(OpenFailure::runId))
                .limit(most)
                .toList();
    }

    /** The numbers of a coordinator's instances that make up a failure, highest first. */
    public List<Integer> instanceNumbers(OpenFailure failure, int most) {
        String sql = "SELECT number FROM instance WHERE run_id = ? AND " + instances(failure.killedOnRequest())
                + " AND ended BETWEEN ? AND ? ORDER BY run_id DESC, status DESC, number DESC LIMIT ?";
        return statuses(failure.killedOnRequest())
                .flatMap(status -> metastore
                        .values(
                                Integer.class,
                                sql,
                                failure.runId(),
                                status,
                                utc(failure.earliest()),
                                utc(failure.latest()),
                                most)
                        .stream())
                .sorted(Comparator.reverseOrder())
                .limit(most)
                .toList();
    }

    /** Leaves open whatever has failed since the failure was read. Returns how many workflows or instances it marked. */
    public int acknowledge(OpenFailure failure) {
        boolean killed = failure.killedOnRequest();
        String mark = " SET acknowledged = TRUE WHERE ended BETWEEN ? AND ? AND ";
        List<String> updates = List.of(
                "UPDATE run" + mark + "id = ? AND " + workflows(killed),
                "UPDATE instance" + mark + "run_id = ? AND " + instances(killed));
        return metastore.transaction(session -> statuses(killed)
                .flatMap(status -> updates.stream()
                        .map(sql -> session.execute(
                                sql, utc(failure.earliest()), utc(failure.latest()), failure.runId(), status)))
                .reduce(0, Integer::sum));
    }

    private static Stream<String> statuses(boolean killedOnRequest) {
        return killedOnRequest ? Stream.of("KILLED") : Stream.of("KILLED", "FAILED", "TIMEDOUT");
    }

    /** An equality on the kind or the parent could make H2 choose another index. */
    private static String workflows(boolean killedOnRequest) {
        return "status = ? AND kind <> 'COORDINATOR' AND kind <> 'BUNDLE' AND COALESCE(parent_id, '') = ''"
                + " AND NOT acknowledged AND " + ending("error", killedOnRequest);
    }

    /** An instance that was killed before it started is no failure of either kind. */
    private static String instances(boolean killedOnRequest) {
        return "status = ? AND NOT superseded AND (status <> 'KILLED' OR started IS NOT NULL) AND NOT acknowledged AND "
                + ending("message", killedOnRequest);
    }

    private static String ending(String column, boolean killedOnRequest) {
        return "COALESCE(" + column + ", '') " + (killedOnRequest ? "=" : "<>") + " '" + Run.KILLED_ON_REQUEST + "'";
    }
}
