package dev.ladle.metastore.schedules;

import static dev.ladle.metastore.runs.JdbcColumnAccessors.utc;

import dev.ladle.metastore.Metastore;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the latest attempts at instances among many. H2 follows an index's order only if ORDER BY names its leading
 * columns too.
 */
public record CoordinatorInstanceSearch(Metastore metastore) {

    public static final Set<CoordinatorInstanceStatus> ANY_STATUS = Set.of(CoordinatorInstanceStatus.values());

    /** An instance that was killed before it started does not count as failed. */
    private static final String FAILED_SINCE =
            "status = ? AND ended >= ? AND NOT superseded AND (status <> 'KILLED' OR started IS NOT NULL)";

    /** How many of a coordinator's instances have each status that any has. */
    public Map<CoordinatorInstanceStatus, Integer> counts(String coordinatorId) {
        return new CoordinatorInstanceStore(metastore, coordinatorId).counts();
    }

    /** The instances with the highest numbers, in ascending order. */
    public List<CoordinatorInstance> newest(String coordinatorId, Set<CoordinatorInstanceStatus> statuses, int most) {
        return below(coordinatorId, statuses, Integer.MAX_VALUE, most);
    }

    /** The instances just below a number, in ascending order. */
    public List<CoordinatorInstance> below(
            String coordinatorId, Set<CoordinatorInstanceStatus> statuses, int number, int most) {
        List<CoordinatorInstance> found = nearest(coordinatorId, statuses, number, most, "<", "DESC");
        return found.subList(Math.max(0, found.size() - most), found.size());
    }

    /** The instances just above a number, in ascending order. */
    public List<CoordinatorInstance> above(
            String coordinatorId, Set<CoordinatorInstanceStatus> statuses, int number, int most) {
        return nearest(coordinatorId, statuses, number, most, ">", "ASC").stream()
                .limit(most)
                .toList();
    }

    /** The first instance whose nominal time is not before a time. */
    public Optional<CoordinatorInstance> firstFrom(String coordinatorId, Instant time) {
        return new CoordinatorInstanceStore(metastore, coordinatorId)
                .first("AND nominal_time >= ? AND NOT superseded ORDER BY run_id, nominal_time LIMIT 1", utc(time));
    }

    /** The instance that a workflow runs for, unless a rerun has given the instance another. */
    public Optional<CoordinatorInstance> running(String coordinatorId, String workflowId) {
        return new CoordinatorInstanceStore(metastore, coordinatorId)
                .first("AND workflow_id = ? AND NOT superseded", workflowId);
    }

    /** The instances that did not succeed and have not been rerun, highest number first. */
    public List<CoordinatorInstance> failed(String coordinatorId, Instant since, int most) {
        CoordinatorInstanceStore store = new CoordinatorInstanceStore(metastore, coordinatorId);
        String rest = "AND " + FAILED_SINCE + " ORDER BY run_id DESC, status DESC, number DESC LIMIT ?";
        return unsuccessful()
                .flatMap(status -> store.select(rest, status.name(), utc(since), most).stream())
                .sorted(Comparator.comparingInt(CoordinatorInstance::number).reversed())
                .limit(most)
                .toList();
    }

    /** The numbers of all instances that a plain rerun takes, in ascending order. */
    public List<Integer> unsuccessfulNumbers(String coordinatorId) {
        String sql = "SELECT number FROM instance WHERE run_id = ? AND status = ? AND NOT superseded";
        return unsuccessful()
                .flatMap(status -> metastore.values(Integer.class, sql, coordinatorId, status.name()).stream())
                .sorted()
                .distinct()
                .toList();
    }

    /**
     * The newest instances, unless all of those still wait, or one before them runs. Then the instances around the one
     * that runs or ended last, which is where a coordinator that catches up stands.
     */
    public List<CoordinatorInstance> current(String coordinatorId, int most) {
        List<CoordinatorInstance> newest = newest(coordinatorId, ANY_STATUS, most);
        Set<CoordinatorInstanceStatus> ended =
                ANY_STATUS.stream().filter(CoordinatorInstanceStatus::ended).collect(Collectors.toSet());
        if (newest.size() < most) {
            return newest;
        }
        return newest(coordinatorId, Set.of(CoordinatorInstanceStatus.RUNNING), 1).stream()
                .findFirst()
                .or(() -> newest.get(0).status().ended()
                        ? Optional.empty()
                        : newest(coordinatorId, ended, 1).stream().findFirst())
                .filter(latest -> latest.number() < newest.get(0).number())
                .map(latest -> above(coordinatorId, ANY_STATUS, latest.number() - most / 2, most))
                .orElse(newest);
    }

    private List<CoordinatorInstance> nearest(
            String coordinatorId,
            Set<CoordinatorInstanceStatus> statuses,
            int number,
            int most,
            String side,
            String order) {
        CoordinatorInstanceStore store = new CoordinatorInstanceStore(metastore, coordinatorId);
        String bound = "AND number " + side + " ? AND NOT superseded ORDER BY run_id " + order;
        String last = ", number " + order + " LIMIT ?";
        String ofStatus = "AND status = ? " + bound + ", status " + order + last;
        // One transaction, or an instance that changes its status could be found twice.
        List<CoordinatorInstance> found = metastore.transaction(session -> statuses.equals(ANY_STATUS)
                ? store.select(bound + last, number, most)
                : statuses.stream()
                        .flatMap(status -> store.select(ofStatus, status.name(), number, most).stream())
                        .toList());
        return found.stream()
                .sorted(Comparator.comparingInt(CoordinatorInstance::number))
                .toList();
    }

    private static Stream<CoordinatorInstanceStatus> unsuccessful() {
        return ANY_STATUS.stream().filter(CoordinatorInstanceStatus::unsuccessful);
    }
}
